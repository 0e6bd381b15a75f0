// Values as people read them.
import { Edge, Path, Point, TypedText, type Value, type ValueMap, Vertex } from "ebbgraph";
import { formatCount } from "../format";
import { inBackticks } from "../session/quote";
import { type Entity, isNumberType, isScalar, labelsOf, stepsOf } from "./types";

/**
 * A scalar's own text, with no quotes and no type. Anything else is written as in Cypher, with vertices,
 * edges and paths as patterns. Past `most` characters it is cut short.
 */
export function cellText(value: Value, most = Infinity): string {
  if (isScalar(value)) return clip(String(value), most);
  const writer = new LiteralWriter(most);
  writer.value(value);
  return writer.isFull ? `${cut(writer.text, most)}…` : writer.text;
}

export function clip(text: string, most: number): string {
  if (text.length <= most) return text;
  const kept = cut(text, most);
  return `${kept}… (${formatCount(text.length - kept.length, "more character")})`;
}

/** It never leaves half of a surrogate pair. */
function cut(text: string, length: number): string {
  return text.slice(0, length).replace(/[\ud800-\udbff]$/, "");
}

/** It stops soon after `most` characters, so that showing the start of a huge list is quick. */
class LiteralWriter {
  text = "";

  constructor(readonly most: number) {}

  get isFull(): boolean {
    return this.text.length > this.most;
  }

  value(value: Value): void {
    if (typeof value === "string") this.text += JSON.stringify(value.slice(0, this.most));
    else if (value === null || typeof value !== "object" || value instanceof Point)
      this.text += String(value);
    else if (value instanceof TypedText) this.text += typedLiteral(value);
    else if (value instanceof Vertex || value instanceof Edge) this.#entity(value);
    else if (value instanceof Path) this.#path(value);
    else if (Array.isArray(value)) this.#list("[", value, "]", (item) => this.value(item));
    else this.#map(value);
  }

  #list<Item>(open: string, items: Item[], close: string, write: (item: Item) => void): void {
    this.text += open;
    for (const [i, item] of items.entries()) {
      if (this.isFull) return;
      if (i > 0) this.text += ", ";
      write(item);
    }
    this.text += close;
  }

  #map(map: ValueMap): void {
    this.#list("{", Object.entries(map), "}", ([key, value]) => {
      this.text += `${nameText(key)}: `;
      this.value(value);
    });
  }

  #entity(entity: Entity): void {
    const labels = labelsOf(entity).map((label) => `:${nameText(label)}`);
    this.text += (entity instanceof Edge ? "[" : "(") + labels.join("");
    if (Object.keys(entity.properties).length > 0) {
      if (labels.length > 0) this.text += " ";
      this.#map(entity.properties);
    }
    this.text += entity instanceof Edge ? "]" : ")";
  }

  #path(path: Path): void {
    const steps = stepsOf(path);
    for (const [i, step] of steps.entries()) {
      if (this.isFull) return;
      if (step instanceof Vertex) {
        this.#entity(step);
        continue;
      }
      const isForward = step.start_id === steps[i - 1]?.id;
      this.text += isForward ? "-" : "<-";
      this.#entity(step);
      this.text += isForward ? "->" : "-";
    }
  }
}

function typedLiteral({ type, text }: TypedText): string {
  return isNumberType(type) ? text : `${type}(${JSON.stringify(text)})`;
}

function nameText(name: string): string {
  return /^[\p{L}_][\p{L}\p{N}_]*$/u.test(name) ? name : inBackticks(name);
}
