import type { Size } from "./size";

export interface Place {
  x: number;
  y: number;
}

/** `x` and `y` are its middle. */
export type Box = Place & Size;

export function distanceBetween(a: Place, b: Place): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/** The place that is some share of the way from one to another. */
export function between(from: Place, to: Place, share: number): Place {
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

/** A place as an SVG path writes it. */
export function svgPoint({ x, y }: Place): string {
  return `${x.toFixed(1)},${y.toFixed(1)}`;
}
