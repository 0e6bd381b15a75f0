import { jsonFloat, type Members, Output } from "./output.js";

/** A vertex or an edge of a graph's file. */
export interface Entity {
  line: number;
  isEdge: boolean;
  /** Its id, labels or ends, under APOC's keys. */
  head: Members;
  properties: Members;
}

/** Writes APOC's JSON Lines. Each entity goes on the line that it came from, so that errors name that. */
export class GraphOutput extends Output {
  #line = 1;

  add({ line, head, properties }: Entity): void {
    const breaks = Math.max(0, line - this.#line);
    this.#line += breaks;
    this.write("\n".repeat(breaks) + head.add("properties", String(properties)));
  }
}

/** Makes a number of an id that is written as one. */
export function idValue(id: string): string {
  return integerText(id) === id ? id : JSON.stringify(id);
}

export function integerText(text: string): string | undefined {
  if (!/^[-+]?\d{1,30}$/.test(text)) return undefined;
  return BigInt.asIntN(64, BigInt(text)) === BigInt(text) ? String(BigInt(text)) : undefined;
}

export function floatText(text: string): string | undefined {
  if (/^nan$/i.test(text)) return "NaN";
  const number = Number(text.replace(/inf(inity)?$/i, "Infinity"));
  return Number.isNaN(number) || /^$|^0[box]/i.test(text) ? undefined : jsonFloat(number);
}

function booleanText(text: string): string | undefined {
  return /^(true|t|1)$/i.test(text) ? "true" : /^(false|f|0)$/i.test(text) ? "false" : undefined;
}

/** The declaration of a property, in GraphML or GEXF. */
export interface Attribute {
  name: string;
  kind?: string | undefined;
  fallback?: string;
}

const READERS = new Map([
  ...["int", "integer", "long", "short", "byte"].map((kind) => [kind, integerText] as const),
  ["float", floatText],
  ["double", floatText],
  ["boolean", booleanText],
]);

/** Gives an entity a value of the attribute's type. An empty number or boolean is missing. */
export function addValue(entity: Entity, { name, kind = "" }: Attribute, text: string): void {
  const read = READERS.get(kind);
  const value = read ? read(text.trim()) : JSON.stringify(text);
  if (value !== undefined) entity.properties.add(name, value);
  else if (text.trim() !== "") {
    const shown = JSON.stringify(text.trim().slice(0, 40));
    throw new Error(
      `line ${entity.line}: ${shown} is not of the type ${kind}, which ${name} is declared to have`,
    );
  }
}
