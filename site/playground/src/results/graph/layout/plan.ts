import { Point } from "ebbgraph";
import type { Place } from "../../../ui/geometry";
import { numberOf } from "../../../values/types";
import type { Dot } from "../items";
import { type KeyKind, propertyOf } from "../sources";
import type { GraphStyle } from "../style";
import type { LayoutTask } from "./task";

/** The keys of the coordinates. A key that holds points may give both. */
type Axes = { x: string; y: string };

export type Plan = { kind: "force" | "hierarchy" } | ({ kind: "coordinates" } & Axes);

const LONGITUDE = /^(lon|lng|long|longitude)$/i;
const LATITUDE = /^(lat|latitude)$/i;
/** Unless a layout is chosen, vertices make a map if this share of them have a place of their own on the globe. */
const MAPPED = { share: 0.9, fewest: 3 };

/** The layout that a style asks for, if these vertices can have it. */
export function planOf({ layout, x, y }: GraphStyle, dots: Dot[], kinds: ReadonlyMap<string, KeyKind>): Plan {
  if (layout === "force" || layout === "hierarchy") return { kind: layout };
  const keys = [...kinds.keys()].filter((key) => kinds.get(key) !== "other");
  const axes = x !== undefined && y !== undefined ? { x, y } : likelyAxes(keys, kinds);
  const isUsable = axes && keys.includes(axes.x) && keys.includes(axes.y);
  return isUsable && (layout === "coordinates" || makesMap(dots, axes))
    ? { kind: "coordinates", ...axes }
    : { kind: "force" };
}

function likelyAxes(keys: string[], kinds: ReadonlyMap<string, KeyKind>): Axes | undefined {
  const named = (name: RegExp) => keys.find((key) => name.test(key));
  const point = keys.find((key) => kinds.get(key) === "point");
  const pairs = [
    { x: named(LONGITUDE), y: named(LATITUDE) },
    { x: point, y: point },
    { x: named(/^x$/i), y: named(/^y$/i) },
    { x: keys[0], y: keys[1] ?? keys[0] },
  ];
  return pairs.find((pair): pair is Axes => pair.x !== undefined && pair.y !== undefined);
}

function makesMap(dots: Dot[], axes: Axes): boolean {
  if (unitsOf(dots, axes) !== "degrees") return false;
  const known = coordinatesOf(dots, axes).filter(({ x, y }) => Math.abs(x) <= 360 && Math.abs(y) <= 90);
  const { size } = new Set(known.map(({ x, y }) => `${x},${y}`));
  return size >= Math.max(MAPPED.fewest, MAPPED.share * dots.length);
}

export function coordinatesOf(dots: Dot[], axes: Axes): Place[] {
  const coordinate = (dot: Dot, axis: keyof Axes) => {
    const value = propertyOf(dot, axes[axis]);
    return value instanceof Point ? value[axis] : numberOf(value);
  };
  return dots.map((dot) => ({ x: coordinate(dot, "x"), y: coordinate(dot, "y") }));
}

export function unitsOf(dots: Dot[], { x, y }: Axes): LayoutTask["units"] {
  if (LONGITUDE.test(x) && LATITUDE.test(y)) return "degrees";
  const point = x === y && dots.map((dot) => propertyOf(dot, x)).find((value) => value instanceof Point);
  if (point) return point.crs.startsWith("wgs-84") ? "degrees" : "same";
  return /x$/i.test(x) && /y$/i.test(y) ? "same" : "unrelated";
}
