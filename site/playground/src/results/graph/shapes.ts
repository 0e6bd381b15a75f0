// Places spread as the zoom grows, while dots and text stay about the same size: zooming in makes room.

import type { Dot, Link, Place } from "./items";
import { pairKey } from "./layout";

/** How near to an edge a click must be, in pixels. */
export const EDGE_REACH = 5;
const ARROW = { length: 7, halfWidth: 3 };
/** Between parallel edges, and the most that a bundle of them spreads over. */
const BEND = { step: 22, most: 130 };
/** Each further loop is higher and wider, and past `roomFor` of them they crowd together. */
const LOOP = { height: 34, moreHeight: 120, halfAngle: 0.4, moreAngle: 0.6, roomFor: 4 };

export interface Disc extends Place {
  dot: Dot;
  radius: number;
}

export interface Curve {
  link: Link;
  line: string;
  arrow: string;
  middle: Place;
  /** The slope of its caption, in degrees, and the length that there is for one. */
  slope: number;
  room: number;
}

export function shapesOf(dots: Dot[], links: Link[], zoom: number): { discs: Disc[]; curves: Curve[] } {
  const scale = Math.max(0.45, Math.min(zoom, 1.25));
  const discs = new Map<Dot, Disc>();
  for (const dot of dots) {
    const radius = scale * Math.min(17, 9 + 1.4 * Math.sqrt(dot.links.length));
    discs.set(dot, { dot, x: dot.x * zoom, y: dot.y * zoom, radius });
  }
  const bundles = new Map<string, Link[]>();
  for (const link of links) {
    const bundle = bundles.get(pairKey(link)) ?? [];
    bundles.set(pairKey(link), bundle);
    bundle.push(link);
  }
  const curves = [...bundles.values()].flatMap((bundle) =>
    bundle.map((link, n) => {
      const [from, to] = [discs.get(link.source) as Disc, discs.get(link.target) as Disc];
      if (from === to) return loop(link, from, n / Math.max(bundle.length, LOOP.roomFor), scale);
      const side = link.source === bundle[0]?.source ? 1 : -1;
      const bend = (n - (bundle.length - 1) / 2) * Math.min(BEND.step, BEND.most / bundle.length);
      return arc(link, from, to, side * bend * scale, scale);
    }),
  );
  return { discs: [...discs.values()], curves };
}

/** The curve that passes nearest to a point, if any is within reach. */
export function curveAt(curves: Curve[], { x, y }: Place): Curve | undefined {
  const pen = new OffscreenCanvas(1, 1).getContext("2d") as OffscreenCanvasRenderingContext2D;
  let near = curves;
  for (let reach = EDGE_REACH; reach > 0; reach--) {
    pen.lineWidth = 2 * reach;
    const nearer = near.filter(({ line }) => pen.isPointInStroke(new Path2D(line), x, y));
    if (nearer.length === 0) break;
    near = nearer;
  }
  return near === curves ? undefined : near[0];
}

/** `bend` is how far its middle is from the straight line. */
function arc(link: Link, from: Disc, to: Disc, bend: number, scale: number): Curve {
  const angle = direction(from, to);
  const halfway = { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 };
  const control = step(halfway, angle + Math.PI / 2, 2 * bend);
  const start = step(from, direction(from, control), from.radius);
  const { arrow, base } = arrowInto(to, direction(to, control), scale);
  const degrees = (angle * 180) / Math.PI;
  return {
    link,
    line: `M${at(start)}Q${at(control)} ${at(base)}`,
    arrow,
    middle: { x: (start.x + 2 * control.x + base.x) / 4, y: (start.y + 2 * control.y + base.y) / 4 },
    slope: Math.abs(degrees) > 90 ? degrees + 180 : degrees,
    room: Math.hypot(base.x - start.x, base.y - start.y),
  };
}

/** Loops nest above their vertex. `outward` is from 0, the innermost, to 1. */
function loop(link: Link, disc: Disc, outward: number, scale: number): Curve {
  const halfAngle = LOOP.halfAngle + outward * LOOP.moreAngle;
  const height = scale * (LOOP.height + outward * LOOP.moreHeight);
  const [out, back] = [-Math.PI / 2 - halfAngle, -Math.PI / 2 + halfAngle];
  const reach = disc.radius + 1.4 * height;
  const [start, first, second] = [
    step(disc, out, disc.radius),
    step(disc, out, reach),
    step(disc, back, reach),
  ];
  const { arrow, base } = arrowInto(disc, back, scale);
  const middle = { x: disc.x, y: (start.y + 3 * first.y + 3 * second.y + base.y) / 8 };
  return {
    link,
    line: `M${at(start)}C${at(first)} ${at(second)} ${at(base)}`,
    arrow,
    middle,
    slope: 0,
    room: Infinity,
  };
}

/** An arrowhead that touches a disc from the given side. */
function arrowInto(disc: Disc, side: number, scale: number): { arrow: string; base: Place } {
  const size = Math.max(0.7, scale);
  const tip = step(disc, side, disc.radius + 1);
  const base = step(tip, side, ARROW.length * size);
  const [left, right] = [1, -1].map((sign) =>
    at(step(base, side + Math.PI / 2, sign * ARROW.halfWidth * size)),
  );
  return { arrow: `M${at(tip)}L${left} ${right}Z`, base };
}

function direction(from: Place, to: Place): number {
  return Math.atan2(to.y - from.y, to.x - from.x);
}

function step({ x, y }: Place, angle: number, length: number): Place {
  return { x: x + length * Math.cos(angle), y: y + length * Math.sin(angle) };
}

function at({ x, y }: Place): string {
  return `${x.toFixed(1)},${y.toFixed(1)}`;
}
