import type { Edge, Vertex } from "ebbgraph";
import type { Place } from "../../ui/geometry";

/** A vertex in the drawing. */
export interface Dot extends Place {
  id: string;
  /** Counts the scene's vertices, from zero. */
  index: number;
  /** Absent for the end of an edge that the result gave without it. */
  entity: Vertex | undefined;
  links: Link[];
  /** Whether a layout has given it its `x` and `y`. */
  placed: boolean;
  /** No layout moves a pinned vertex. */
  pinned: boolean;
  hidden: boolean;
}

/** An edge in the drawing. */
export interface Link {
  id: string;
  entity: Edge;
  source: Dot;
  target: Dot;
  /** All the edges between the same two vertices, whichever way they point, and its place among them. */
  parallels: Link[];
  rank: number;
}

export type Item = Dot | Link;

export function isLink(item: Item): item is Link {
  return "source" in item;
}

export function isLoop({ source, target }: Link): boolean {
  return source === target;
}
