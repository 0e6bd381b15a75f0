// The shapes of edges. Sigma draws by these figures, and captions and saved images follow the same curves.

import { between, distanceBetween, type Place } from "../../ui/geometry";
import { isLoop, type Link } from "./items";

/** Between parallel edges, and the most that they spread over, as shares of their length. */
const BEND = { step: 0.3, most: 1.6 };
/** Loops nest above their vertex. Heights are in its radii, and `spread` is the angle between a loop's ends. */
export const LOOP = { height: 3.4, step: 1.7, most: 7, spread: 1.2 };

/** A vertex on the screen. */
export interface Disc extends Place {
  radius: number;
}

/** A cubic Bézier curve, from one vertex's middle to another's. */
export type Curve = [Place, Place, Place, Place];

/** How far to its left an edge's control point is. */
export function bendOf({ parallels, rank, source }: Link): number {
  const side = source === parallels[0]?.source ? 1 : -1;
  return side * (rank - (parallels.length - 1) / 2) * Math.min(BEND.step, BEND.most / parallels.length);
}

export function loopHeightOf({ parallels, rank }: Link): number {
  return LOOP.height + rank * Math.min(LOOP.step, LOOP.most / parallels.length);
}

export function curveOf(link: Link, from: Disc, to: Disc): Curve {
  if (isLoop(link)) {
    const rise = (loopHeightOf(link) * from.radius) / 0.75;
    const reach = rise * Math.tan(LOOP.spread / 2);
    return [from, { x: from.x + reach, y: from.y - rise }, { x: from.x - reach, y: from.y - rise }, from];
  }
  const bend = bendOf(link);
  const middle = between(from, to, 0.5);
  const control = { x: middle.x + bend * (to.y - from.y), y: middle.y - bend * (to.x - from.x) };
  return [from, between(from, control, 2 / 3), between(to, control, 2 / 3), to];
}

/** `t` goes from 0 at the curve's start to 1 at its end. */
export function pointOn([a, b, c, d]: Curve, t: number): Place {
  const middle = between(b, c, t);
  return between(between(between(a, b, t), middle, t), between(middle, between(c, d, t), t), t);
}

/** Where a curve comes within some distance of its end. */
export function pointBeforeEnd(curve: Curve, distance: number): Place {
  let [outside, inside] = [0.5, 1];
  while (inside - outside > 0.0002) {
    const t = (outside + inside) / 2;
    if (distanceBetween(pointOn(curve, t), curve[3]) > distance) outside = t;
    else inside = t;
  }
  return pointOn(curve, outside);
}
