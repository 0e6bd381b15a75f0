// The page asks the engine for exact cells, in which a float is a TypedText and a number is an integer.
import { Edge, Path, Point, TypedText, type Value, Vertex } from "ebbgraph";

export type Entity = Vertex | Edge;

/** The name of a value's type, as the page shows it. */
export function typeOf(value: Value): string {
  if (typeof value === "string") return "text";
  if (typeof value === "number" || typeof value === "bigint") return "integer";
  if (typeof value === "boolean") return "boolean";
  if (value === null) return "null";
  if (value instanceof TypedText) return value.type;
  if (value instanceof Point) return "point";
  if (value instanceof Vertex) return "vertex";
  if (value instanceof Edge) return "edge";
  if (value instanceof Path) return "path";
  return Array.isArray(value) ? "list" : "map";
}

export function isNumberType(type: string): boolean {
  return type === "integer" || type === "float" || type === "numeric";
}

/** Whether a column that has values of these types holds numbers alone. */
export function areNumbers(types: ReadonlySet<string>): boolean {
  return types.size > 0 && [...types].every(isNumberType);
}

/** Whether a value is a number that digits can write, which NaN and the infinities are not. */
export function isFiniteNumber(value: Value): boolean {
  return isNumberType(typeOf(value)) && !["NaN", "Infinity", "-Infinity"].includes(String(value));
}

/** NaN for anything but a finite number. */
export function numberOf(value: Value): number {
  if (typeof value === "number") return value;
  return isFiniteNumber(value) ? Number(String(value)) : Number.NaN;
}

export function isScalar(value: Value): boolean {
  return value === null || typeof value !== "object" || value instanceof TypedText || value instanceof Point;
}

/** An edge has one, its type. */
export function labelsOf(entity: Entity): string[] {
  return entity instanceof Edge ? [entity.type] : entity.labels;
}

/** A path's vertices and edges in turn. */
export function stepsOf({ vertices, edges }: Path): Entity[] {
  return vertices.flatMap((vertex, i) => [vertex, ...edges.slice(i, i + 1)]);
}

/** Yields each vertex and edge in a value, at any depth. */
export function* entitiesIn(value: Value): Generator<Entity> {
  if (value instanceof Vertex || value instanceof Edge) {
    yield value;
  } else if (value instanceof Path) {
    yield* stepsOf(value);
  } else if (!isScalar(value)) {
    for (const item of Array.isArray(value) ? value : Object.values(value as object)) {
      if (!isScalar(item)) yield* entitiesIn(item);
    }
  }
}
