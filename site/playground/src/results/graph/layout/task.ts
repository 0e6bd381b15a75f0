import type { Place } from "../../../ui/geometry";

/** Turns coordinates into places. It is kept, so that vertices which come later join the same map. */
export interface Projection {
  origin: Place;
  scale: Place;
}

/** What the worker is given. Vertices are numbered from zero. */
export interface LayoutTask {
  kind: "force" | "hierarchy" | "coordinates";
  /** Where each vertex must stay, or undefined for one that is to be placed. */
  held: (Place | undefined)[];
  /** Whether the others are joining a drawing, and not making one afresh around a few pins. */
  growing: boolean;
  /** The two ends of each edge in turn, with no loops and no parallel edges. */
  ends: Uint32Array;
  /** The frame's width over its height. */
  aspect: number;
  /** NaN where a vertex has none. */
  coordinates?: Place[];
  /** What the coordinates measure: the globe, a plane, or two things that have nothing in common. */
  units?: "degrees" | "same" | "unrelated";
  projection?: Projection;
}

export interface Layout {
  places: Place[];
  projection?: Projection;
}

/** The distance that a layout aims to keep between neighbours, in pixels at full scale. */
export const SPACING = 90;

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** The nth of some places that fill a disc evenly from its middle. */
export function spiral({ x, y }: Place, n: number, step: number): Place {
  const radius = step * Math.sqrt(n);
  return { x: x + radius * Math.cos(n * GOLDEN_ANGLE), y: y + radius * Math.sin(n * GOLDEN_ANGLE) };
}

/** For each vertex, those that its edges lead to, and those that they come from. */
export function adjacency({ held, ends }: LayoutTask): { outgoing: number[][]; incoming: number[][] } {
  const [outgoing, incoming] = [held.map((): number[] => []), held.map((): number[] => [])];
  for (let i = 0; i < ends.length; i += 2) {
    const [source, target] = [ends[i] as number, ends[i + 1] as number];
    outgoing[source]?.push(target);
    incoming[target]?.push(source);
  }
  return { outgoing, incoming };
}

export function neighbourLists(task: LayoutTask): number[][] {
  const { outgoing, incoming } = adjacency(task);
  return outgoing.map((targets, vertex) => targets.concat(incoming[vertex] ?? []));
}

/** The middle of some places. Undefined if none of them is known. */
export function meanOf(places: (Place | undefined)[]): Place | undefined {
  const known = places.filter((place) => place !== undefined);
  const mean = (axis: keyof Place) => known.reduce((sum, place) => sum + place[axis], 0) / known.length;
  return known.length > 0 ? { x: mean("x"), y: mean("y") } : undefined;
}
