// What a vertex's colour, size or caption can be taken from.
import { Point, type Value } from "ebbgraph";
import { isFiniteNumber, isScalar } from "../../values/types";
import type { Finding } from "./analyses";
import type { Dot } from "./items";

export interface Source {
  /** As a style names it. */
  id: string;
  title: string;
  /** "groups" are numbers that only tell vertices apart. */
  kind: "text" | "numbers" | "groups";
  valueOf(dot: Dot): Value;
}

/** A graph may have thousands of keys, and a menu cannot. */
const MOST_KEYS = 200;
const NAMING_KEYS = ["name", "title", "label", "code", "id"];

export const LABEL: Source = {
  id: "label",
  title: "Label",
  kind: "text",
  valueOf: ({ entity }) => entity?.labels[0] ?? null,
};

export const EDGES: Source = {
  id: "edges",
  title: "Edges drawn",
  kind: "numbers",
  valueOf: ({ links }) => links.length,
};

export function propertyOf({ entity }: Dot, key: string): Value {
  return entity && Object.hasOwn(entity.properties, key) ? (entity.properties[key] as Value) : null;
}

/** What a key holds, if any vertex has a number or a point under it. */
export type KeyKind = "number" | "point" | "other";

/** The keys that these vertices have, in order. */
export function keysOf(dots: Dot[]): Map<string, KeyKind> {
  const keys = new Map<string, KeyKind>();
  for (const { entity } of dots) {
    for (const key in entity?.properties) {
      const known = keys.get(key);
      if (known ? known !== "other" : keys.size === MOST_KEYS) continue;
      const value = entity.properties[key] as Value;
      keys.set(key, value instanceof Point ? "point" : isFiniteNumber(value) ? "number" : "other");
    }
  }
  return new Map([...keys].sort(([a], [b]) => a.localeCompare(b, "en")));
}

export function propertySource(key: string, holds: KeyKind): Source {
  const kind = holds === "number" ? "numbers" : "text";
  return { id: `property:${key}`, title: key, kind, valueOf: (dot) => propertyOf(dot, key) };
}

export function findingSource({ analysis: { name, title, kind }, values }: Finding): Source {
  return {
    id: `analysis:${name}`,
    title,
    kind: kind === "community" ? "groups" : "numbers",
    valueOf: ({ id }) => values.get(id) ?? null,
  };
}

/** The property that most looks like a vertex's name, or else its label. */
export function nameOf({ entity }: Dot): string {
  if (!entity) return "";
  const scalars = Object.entries(entity.properties).filter(([, value]) => isScalar(value));
  const named = NAMING_KEYS.flatMap((wanted) => scalars.filter(([key]) => key.toLowerCase() === wanted));
  const [, value] = named[0] ?? scalars.find(([, value]) => typeof value === "string") ?? scalars[0] ?? [];
  return String(value ?? entity.labels[0] ?? "");
}
