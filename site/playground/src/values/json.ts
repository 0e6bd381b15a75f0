import { Edge, Path, Point, TypedText, type Value, Vertex } from "ebbgraph";
import { isFiniteNumber, stepsOf } from "./types";

/** Plain JSON, as `ebb run --format json` writes it. Numbers keep every digit; NaN and the infinities are strings. */
export function toJson(value: Value): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (value === null || typeof value !== "object") return String(value);
  if (value instanceof TypedText) return isFiniteNumber(value) ? value.text : JSON.stringify(value.text);
  // A point's text is a map in Cypher, whose numbers are already in the engine's form.
  if (value instanceof Point)
    return String(value)
      .slice(6, -1)
      .replace(/(\w+):/g, '"$1":')
      .replaceAll("'", '"');
  if (Array.isArray(value)) return `[${value.map(toJson).join(", ")}]`;
  if (value instanceof Path) return toJson(stepsOf(value));
  if (value instanceof Vertex) {
    const { id, elementId, labels, properties } = value;
    return toJson({
      id,
      elementId,
      label: labels[0] ?? "",
      ...(labels.length > 1 && { labels }),
      properties,
    });
  }
  if (value instanceof Edge) {
    const { id, elementId, type, end_id, endElementId, start_id, startElementId, properties } = value;
    return toJson({ id, elementId, label: type, end_id, endElementId, start_id, startElementId, properties });
  }
  return toJsonObject(Object.entries(value));
}

export function toJsonObject(members: [key: string, value: Value][]): string {
  return `{${members.map(([key, value]) => `${JSON.stringify(key)}: ${toJson(value)}`).join(", ")}}`;
}
