import type { Entity } from "../../values/types";

export interface Place {
  x: number;
  y: number;
}

/** A vertex in the drawing. */
export interface Dot extends Place {
  id: string;
  /** Absent for the end of an edge that the result gave without it. */
  entity: Entity | undefined;
  links: Link[];
}

/** An edge in the drawing. */
export interface Link {
  id: string;
  entity: Entity;
  source: Dot;
  target: Dot;
}

export type Item = Dot | Link;

export function isLink(item: Item): item is Link {
  return "source" in item;
}
