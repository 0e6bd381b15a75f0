import type { RefObject } from "preact";
import { useMemo, useRef } from "preact/hooks";
import type { Size } from "../../ui/size";
import { theme } from "../../ui/theme";
import { type Camera, showing, zoomed } from "./camera";
import { Drawing, elementId } from "./drawing";
import { type Dot, type Item, isLink, type Place } from "./items";
import type { Scene } from "./scene";
import { curveAt, shapesOf } from "./shapes";

export const ZOOM_STEP = 1.4;
/** A pointer that moves less than this many pixels is clicking. */
const SLOP = { touch: 10, other: 4 };
/** A tap chooses the nearest vertex within this many pixels, so that however small it is drawn, its target is 48 across. */
const FINGER_REACH = 24;
const HEADINGS: Record<string, Place> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

interface Props {
  scene: Scene;
  size: Size;
  camera: Camera;
  /** Whether the whole scene is in view, so that a finger may as well scroll the page. */
  fitted: boolean;
  selected: Item | undefined;
  stage: RefObject<HTMLDivElement | null>;
  /** Undefined fits the scene to the frame. */
  onCamera(camera: Camera | undefined): void;
  onSelect(item: Item | undefined): void;
  onExpand(dot: Dot): void;
}

/** The drawing, and what the pointer and the keyboard do to it. */
export function Stage({ scene, size, camera, fitted, selected, stage, onCamera, onSelect, onExpand }: Props) {
  const { zoom } = camera;
  const drawing = useMemo(
    () => <Drawing {...{ scene, zoom, selected }} />,
    [scene, scene.version, zoom, selected, theme.scheme],
  );
  const drag = useRef<{ item: Item | undefined; from: Place; origin: Place; moved: boolean }>(null);

  const placeOf = ({ currentTarget, clientX, clientY }: MouseEvent): Place => {
    const { left, top } = (currentTarget as Element).getBoundingClientRect();
    return {
      x: camera.x + (clientX - left - size.width / 2) / zoom,
      y: camera.y + (clientY - top - size.height / 2) / zoom,
    };
  };
  const itemUnder = (event: MouseEvent): Item | undefined => {
    const target = event.target as Element;
    if (!target.closest(".edges")) return scene.dots.find((dot) => elementId(dot) === target.id);
    const { x, y } = placeOf(event);
    return curveAt(shapesOf(scene.dots, scene.links, zoom).curves, { x: x * zoom, y: y * zoom })?.link;
  };
  const onPointerDown = (event: PointerEvent) => {
    const { currentTarget, pointerId, button, clientX: x, clientY: y } = event;
    if (button !== 0) return;
    const item = itemUnder(event);
    const origin = item && !isLink(item) ? item : camera;
    drag.current = { item, from: { x, y }, origin: { x: origin.x, y: origin.y }, moved: false };
    (currentTarget as Element).setPointerCapture(pointerId);
  };
  const onPointerMove = ({ clientX, clientY, pointerType }: PointerEvent) => {
    if (!drag.current) return;
    const { item, from, origin } = drag.current;
    const [right, down] = [clientX - from.x, clientY - from.y];
    drag.current.moved ||= Math.hypot(right, down) > (pointerType === "touch" ? SLOP.touch : SLOP.other);
    if (!drag.current.moved) return;
    if (item && !isLink(item)) {
      onCamera(camera);
      scene.move(item, { x: origin.x + right / zoom, y: origin.y + down / zoom });
    } else {
      onCamera({ x: origin.x - right / zoom, y: origin.y - down / zoom, zoom });
    }
  };
  const onPointerUp = (event: PointerEvent) => {
    const near =
      event.pointerType === "touch" ? dotNear(scene.dots, placeOf(event), FINGER_REACH / zoom) : undefined;
    if (drag.current?.moved === false) onSelect(near ?? drag.current.item);
    drag.current = null;
  };
  const onDblClick = () => {
    if (selected && !isLink(selected)) onExpand(selected);
  };
  const onWheel = (event: WheelEvent) => {
    // Where the page itself scrolls, the wheel is for that.
    if (!event.ctrlKey && !event.metaKey && document.documentElement.scrollHeight > innerHeight) return;
    event.preventDefault();
    onCamera(zoomed(camera, Math.exp(-Math.max(-30, Math.min(event.deltaY, 30)) / 150), placeOf(event)));
  };

  const current = selected && isLink(selected) ? selected.source : selected;
  const visit = (dot: Dot | undefined) => {
    if (!dot) return;
    onSelect(dot);
    if (!fitted) onCamera(showing(camera, dot, size));
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const { dots } = scene;
    const heading = HEADINGS[event.key];
    const actions: Record<string, () => void> = {
      PageDown: () => visit(dots[current ? (dots.indexOf(current) + 1) % dots.length : 0]),
      PageUp: () => visit(dots.at(current ? dots.indexOf(current) - 1 : -1)),
      Enter: () => (current ? onExpand(current) : visit(dots[0])),
      Escape: () => onSelect(undefined),
      "+": () => onCamera(zoomed(camera, ZOOM_STEP, current)),
      "=": () => onCamera(zoomed(camera, ZOOM_STEP, current)),
      "-": () => onCamera(zoomed(camera, 1 / ZOOM_STEP, current)),
      0: () => onCamera(undefined),
    };
    const action = heading
      ? () => visit(current ? nearest(dots, current, heading) : dots[0])
      : actions[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  };

  return (
    <div
      class="stage"
      ref={stage}
      role="listbox"
      tabIndex={0}
      aria-label="Vertices. The arrow keys choose one, and Enter expands it."
      aria-activedescendant={current && elementId(current)}
      data-fitted={fitted}
      onPointerCancel={() => {
        drag.current = null;
      }}
      {...{ onPointerDown, onPointerMove, onPointerUp, onDblClick, onWheel, onKeyDown }}
    >
      <svg role="none" {...size}>
        <g transform={`translate(${size.width / 2 - camera.x * zoom} ${size.height / 2 - camera.y * zoom})`}>
          {drawing}
        </g>
      </svg>
    </div>
  );
}

function dotNear(dots: Dot[], { x, y }: Place, reach: number): Dot | undefined {
  const distance = (dot: Dot) => Math.hypot(dot.x - x, dot.y - y);
  return dots.filter((dot) => distance(dot) <= reach).sort((a, b) => distance(a) - distance(b))[0];
}

/** The next dot along a heading, where straying to the side counts double. */
function nearest(dots: Dot[], from: Dot, heading: Place): Dot | undefined {
  const ahead = ({ x, y }: Dot) => (x - from.x) * heading.x + (y - from.y) * heading.y;
  const aside = ({ x, y }: Dot) => Math.abs((x - from.x) * heading.y - (y - from.y) * heading.x);
  const cost = (dot: Dot) => ahead(dot) + 2 * aside(dot);
  return dots.filter((dot) => ahead(dot) > 0).sort((a, b) => cost(a) - cost(b))[0];
}
