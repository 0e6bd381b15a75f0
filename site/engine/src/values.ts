import { parseDate } from "./temporal.js";

/** What a cell holds. An integer is a `number` when that is exact, else a `bigint`. */
export type Value = Scalar | Vertex | Edge | Path | Value[] | ValueMap;

/** A statement's parameters, by name without the `$`. */
// biome-ignore lint/suspicious/noExplicitAny: no narrower index signature accepts a value whose type is an interface
export type Params = { readonly [name: string]: any };

export type ValueMap = { [key: string]: Value };

type Scalar = null | boolean | number | bigint | string | TypedText | Point;

// These are classes so that `instanceof` tells them from maps with the same keys.

export class Vertex {
  /** The id as a string, as Cypher's `elementId()` gives it. */
  readonly elementId: string;

  constructor(
    readonly id: number | bigint,
    readonly labels: string[],
    readonly properties: ValueMap,
  ) {
    this.elementId = String(id);
  }

  /** For `JSON.stringify`, which refuses a bigint. Each becomes a string of its digits. */
  toJSON(): unknown {
    return withoutBigints({ ...this });
  }
}

export class Edge {
  /** The three ids as strings, as Cypher's `elementId()` gives them. */
  readonly elementId: string;
  readonly startElementId: string;
  readonly endElementId: string;

  constructor(
    readonly id: number | bigint,
    readonly type: string,
    readonly start_id: number | bigint,
    readonly end_id: number | bigint,
    readonly properties: ValueMap,
  ) {
    this.elementId = String(id);
    this.startElementId = String(start_id);
    this.endElementId = String(end_id);
  }

  /** As `Vertex.toJSON`. */
  toJSON(): unknown {
    return withoutBigints({ ...this });
  }
}

/** `edges[i]` joins `vertices[i]` and `vertices[i + 1]`, in either direction. */
export class Path {
  constructor(
    readonly vertices: Vertex[],
    readonly edges: Edge[],
  ) {}
}

const CRS_NAMES: Record<number, string> = {
  4326: "wgs-84",
  4979: "wgs-84-3d",
  7203: "cartesian",
  9157: "cartesian-3d",
};

/**
 * A position. `srid` is 7203 or 9157 for a Cartesian one in two or three dimensions, and 4326 or 4979 for one
 * in WGS-84, where `x` is the longitude, `y` the latitude and `z` the height.
 */
export class Point {
  constructor(
    readonly srid: number,
    readonly x: number,
    readonly y: number,
    readonly z?: number,
  ) {}

  /** The name of the coordinate reference system, such as "wgs-84". */
  get crs(): string {
    return CRS_NAMES[this.srid] ?? `SRID ${this.srid}`;
  }

  /** The call of Cypher's `point()` that makes it. */
  toString(): string {
    const z = this.z === undefined ? "" : `z: ${floatText(this.z)}, `;
    return `point({x: ${floatText(this.x)}, y: ${floatText(this.y)}, ${z}crs: '${this.crs}'})`;
  }
}

/** A value that JavaScript has no exact type for, as the name of its type and its text. */
export class TypedText {
  constructor(
    readonly type: string,
    readonly text: string,
  ) {}

  toString(): string {
    return this.text;
  }

  /**
   * Gives the moment of a datetime, to the millisecond. A date or a local datetime is taken to be in UTC.
   * Any other type throws.
   */
  toDate(): Date {
    return parseDate(this.type, this.text);
  }
}

/** A batch's rows in the compact form in which they came, for keeping very many. */
export interface PackedRows {
  readonly length: number;
  /** The memory that they take. */
  readonly byteLength: number;
  /** Unpacks one row, counted from zero. */
  at(index: number): Value[];
}

/** Sets an own property, even one named `__proto__`. */
export function setEntry(map: ValueMap, key: string, value: Value): void {
  if (key === "__proto__") {
    Object.defineProperty(map, key, { value, enumerable: true, writable: true, configurable: true });
  } else {
    map[key] = value;
  }
}

function withoutBigints(value: unknown): unknown {
  if (typeof value === "bigint") return String(value);
  if (Array.isArray(value)) return value.map(withoutBigints);
  if (typeof value !== "object" || value === null || Object.getPrototypeOf(value) !== Object.prototype)
    return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withoutBigints(item)]));
}

/** A float as the engine writes it: 1.0, 0.25, 1e+15, 1e-05, NaN. */
export function floatText(float: number): string {
  const size = Math.abs(float);
  if (Object.is(float, -0)) return "-0.0";
  if (size < 1e15 && Number.isInteger(float)) return `${float}.0`;
  if (size < 1e15 && size >= 1e-4) return String(float);
  return float.toExponential().replace(/e-(\d)$/, "e-0$1");
}
