import type { Place } from "../../ui/geometry";
import type { Size } from "../../ui/size";
import { type Dot, isLoop } from "./items";

/** `x` and `y` are the place in the scene that is at the middle of the frame. */
export interface Camera extends Place {
  zoom: number;
}

export const ZOOM = { least: 0.0001, mostToFit: 1.4, most: 16, step: 1.4 };
/** Pixels around the outermost vertices, for their captions. */
const MARGIN = { x: 48, y: 32 };
/** What a vertex's loops rise above it. */
const LOOP_ROOM = 70;

export function boundsOf(dots: Dot[]): Place & Size {
  const xs = dots.map(({ x }) => x);
  const ys = dots.flatMap(({ y, links }) => (links.some(isLoop) ? [y, y - LOOP_ROOM] : y));
  if (xs.length === 0) return { x: 0, y: 0, width: 0, height: 0 };
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
}

export function fitting(dots: Dot[], frame: Size): Camera {
  const { x, y, width, height } = boundsOf(dots);
  const fit = Math.min(
    (frame.width - 2 * MARGIN.x) / (width || 1),
    (frame.height - 2 * MARGIN.y) / (height || 1),
    ZOOM.mostToFit,
  );
  const zoom = Math.max(fit, ZOOM.least);
  return { x: x + width / 2, y: y + height / 2, zoom };
}

export function onScreen({ x, y, zoom }: Camera, place: Place, frame: Size): Place {
  return { x: frame.width / 2 + (place.x - x) * zoom, y: frame.height / 2 + (place.y - y) * zoom };
}

export function isInFrame({ x, y, zoom }: Camera, place: Place, frame: Size): boolean {
  return 2 * zoom * Math.abs(place.x - x) <= frame.width && 2 * zoom * Math.abs(place.y - y) <= frame.height;
}

/** What sizes are multiplied by. They grow more slowly than distances, so zooming in makes room. */
export function scaleAt(zoom: number): number {
  return Math.max(0.09, Math.min(zoom ** 0.7, 1.25));
}

/** Zooms about a place in the scene, which stays where it is on the screen. */
export function zoomed(camera: Camera, factor: number, about: Place = camera): Camera {
  const zoom = Math.max(ZOOM.least, Math.min(camera.zoom * factor, ZOOM.most));
  const keep = camera.zoom / zoom;
  return { x: about.x + (camera.x - about.x) * keep, y: about.y + (camera.y - about.y) * keep, zoom };
}

/** Moves as little as brings a place into the frame. */
export function showing(camera: Camera, place: Place, frame: Size): Camera {
  const follow = (axis: keyof Place, length: number) => {
    const reach = Math.max(0, length / 2 - MARGIN[axis]) / camera.zoom;
    return Math.max(place[axis] - reach, Math.min(camera[axis], place[axis] + reach));
  };
  return { x: follow("x", frame.width), y: follow("y", frame.height), zoom: camera.zoom };
}
