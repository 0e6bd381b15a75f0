import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { distanceBetween, type Place } from "../../ui/geometry";
import type { Size } from "../../ui/size";
import { theme } from "../../ui/theme";
import { type Camera, isInFrame, onScreen, showing, ZOOM, zoomed } from "./camera";
import { detailedLinks } from "./detail";
import type { Focus } from "./focus";
import { type Dot, type Item, isLink, type Link } from "./items";
import { elementId, Overlay } from "./overlay";
import type { Picture } from "./picture";
import type { Renderer } from "./renderer";
import type { Scene } from "./scene";

/** A click that misses takes the nearest vertex within so many pixels, however small that is drawn. */
const REACH = { touch: 24, mouse: 8 };
/** The view must rest this long before other edges are drawn in full. */
const REST_MS = 250;
const HEADINGS: Record<string, Place> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

interface Props {
  renderer: Renderer;
  scene: Scene;
  picture: Picture;
  focus: Focus;
  size: Size;
  camera: Camera;
  /** Whether the whole scene is in view, so that a finger may as well scroll the page. */
  fitted: boolean;
  selected: Item | undefined;
  stage: RefObject<HTMLDivElement | null>;
  /** Undefined fits the scene to the frame. */
  onCamera(camera: Camera | undefined): void;
  /** The keyboard selects as it moves, and the pointer picks. */
  onSelect(item: Item | undefined): void;
  onPick(item: Item | undefined): void;
  /** A double click, or Enter. */
  onActivate(dot: Dot): void;
}

/** The drawing, and what the pointer and the keyboard do to it. */
export function Stage(props: Props) {
  const { renderer, scene, picture, focus, size, camera, fitted, selected, stage } = props;
  const { onCamera, onSelect, onPick, onActivate } = props;
  const [hovered, setHovered] = useState<Dot>();
  const canvas = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    canvas.current?.append(renderer.element);
    return () => {
      renderer.gestures = undefined;
      renderer.clear();
      renderer.element.remove();
    };
  }, []);
  useLayoutEffect(() => renderer.aim(camera), [camera, size]);
  useLayoutEffect(() => {
    // Where the page itself scrolls, the wheel and one finger are for that, until the visitor zooms in.
    renderer.shareGestures(fitted && document.documentElement.scrollHeight > innerHeight);
  }, [fitted, size]);
  useDrawing(props);

  renderer.gestures = {
    onCamera,
    onHover: setHovered,
    onDrag(dot, to) {
      onCamera(camera);
      scene.move(dot, to);
    },
    onPick(item, at, isTouch) {
      const distance = (dot: Dot) => distanceBetween(onScreen(camera, dot, size), at);
      const near = picture.dots.filter((dot) => distance(dot) <= REACH[isTouch ? "touch" : "mouse"]);
      stage.current?.focus({ preventScroll: true });
      onPick(item && !isLink(item) ? item : (leastBy(near, distance) ?? item));
    },
  };

  const current = selected && isLink(selected) ? selected.source : selected;
  const visit = (dot: Dot | undefined) => {
    if (!dot) return;
    onSelect(dot);
    if (!fitted) onCamera(showing(camera, dot, size));
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const { dots } = picture;
    const heading = HEADINGS[event.key];
    const actions: Record<string, () => unknown> = {
      PageDown: () => visit(dots[current ? (dots.indexOf(current) + 1) % dots.length : 0]),
      PageUp: () => visit(dots.at(current ? dots.indexOf(current) - 1 : -1)),
      Enter: () => (current ? onActivate(current) : visit(dots[0])),
      Escape: () => onPick(undefined),
      Delete: () => current === selected && current && scene.hide([current], true),
      p: () => current && scene.pin(current, !current.pinned),
      "+": () => onCamera(zoomed(camera, ZOOM.step, current)),
      "=": () => onCamera(zoomed(camera, ZOOM.step, current)),
      "-": () => onCamera(zoomed(camera, 1 / ZOOM.step, current)),
      0: () => onCamera(undefined),
    };
    const action = heading
      ? () => visit(current ? nearest(dots, current, heading) : dots[0])
      : actions[event.key === "Backspace" ? "Delete" : event.key];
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
      onDblClick={() => current === selected && current && onActivate(current)}
      onKeyDown={onKeyDown}
    >
      <div class="canvas" ref={canvas} aria-hidden="true" />
      <Overlay
        {...{ picture, focus, camera, size, current }}
        hovered={hovered?.hidden ? undefined : hovered}
      />
    </div>
  );
}

/** Draws again when the picture changes, or when the view comes to rest on other edges. */
function useDrawing({ renderer, picture, focus, camera, size }: Props): void {
  const drawn = useRef<Link[]>([]);
  const detailed = () => detailedLinks(picture, focus, (dot) => isInFrame(camera, dot, size));
  const draw = (links: Link[]) => {
    drawn.current = links;
    void renderer.draw(picture, focus, links);
  };
  useLayoutEffect(() => draw(detailed()), [picture, focus, theme.scheme]);
  useEffect(() => {
    const timer = setTimeout(() => {
      const [before, links] = [drawn.current, detailed()];
      if (links.length !== before.length || links.some((link, i) => link !== before[i])) draw(links);
    }, REST_MS);
    return () => clearTimeout(timer);
  }, [picture, focus, camera, size]);
}

function leastBy(dots: Dot[], cost: (dot: Dot) => number): Dot | undefined {
  return dots.reduce<Dot | undefined>(
    (best, dot) => (best && cost(best) <= cost(dot) ? best : dot),
    undefined,
  );
}

/** The next dot along a heading, where straying to the side counts double. */
function nearest(dots: Dot[], from: Dot, heading: Place): Dot | undefined {
  const ahead = ({ x, y }: Dot) => (x - from.x) * heading.x + (y - from.y) * heading.y;
  const aside = ({ x, y }: Dot) => Math.abs((x - from.x) * heading.y - (y - from.y) * heading.x);
  return leastBy(
    dots.filter((dot) => ahead(dot) > 0),
    (dot) => ahead(dot) + 2 * aside(dot),
  );
}
