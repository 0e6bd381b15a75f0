import type { Size } from "../../ui/size";
import { type Camera, isInFrame, onScreen, scaleAt } from "./camera";
import { Captions, FEW_EDGES } from "./captions";
import type { Focus } from "./focus";
import type { Dot } from "./items";
import type { Picture } from "./picture";

/** So many vertices at most have an element, which is what a caption or a screen reader needs. */
const MOST_MARKED = 300;
/** A pin's head, in pixels. */
const PIN = 3;

interface Props {
  picture: Picture;
  focus: Focus;
  camera: Camera;
  size: Size;
  /** The one that is chosen, and the one that is pointed at. */
  current: Dot | undefined;
  hovered: Dot | undefined;
}

export function elementId({ id }: Dot): string {
  return `vertex-${id}`;
}

/** What lies over the canvas: the captions, and an option for each of the foremost vertices in view. */
export function Overlay({ picture, focus, camera, size, current, hovered }: Props) {
  const isInView = (dot: Dot) => isInFrame(camera, dot, size);
  const discOf = (dot: Dot) => ({
    ...onScreen(camera, dot, size),
    radius: picture.radiusOf(dot) * scaleAt(camera.zoom),
  });
  const inView = picture.bySize.filter(isInView);
  // Among many, only those in focus are named: the faded ones' captions would hide them.
  const isMany = inView.length > MOST_MARKED;
  const others = isMany && focus.dots.size > 0 ? [] : inView.slice(0, MOST_MARKED);
  const foremost = inView.filter((dot) => dot.pinned || focus.dots.has(dot)).slice(0, MOST_MARKED);
  const marked = [...new Set([current, ...foremost, ...others])].filter((dot) => dot !== undefined);
  const named = hovered ? [...new Set([hovered, ...marked])] : marked;

  const near = isMany
    ? []
    : picture.links.filter(({ source, target }) => isInView(source) && isInView(target));
  const links = [near, [...focus.links]].find(({ length }) => length > 0 && length <= FEW_EDGES) ?? [];
  return (
    <svg role="none" {...size}>
      {marked
        .toSorted((a, b) => a.index - b.index)
        .map((dot) => {
          const { x, y, radius } = discOf(dot);
          return (
            <circle
              key={dot}
              id={elementId(dot)}
              class="vertex"
              role="option"
              aria-selected={dot === current}
              aria-label={picture.nameOf(dot)}
              data-hollow={!dot.entity}
              cx={x.toFixed(1)}
              cy={y.toFixed(1)}
              r={radius.toFixed(1)}
            />
          );
        })}
      {marked
        .filter(({ pinned }) => pinned)
        .map(discOf)
        .map(({ x, y, radius }) => (
          <circle class="pin" cx={x + 0.7 * radius} cy={y - 0.7 * radius} r={PIN} />
        ))}
      <Captions {...{ picture, focus, links, discOf }} dots={named} />
    </svg>
  );
}
