import type { Params } from "ebbgraph";
import { Model } from "../model";
import { parametersOf, parameterText, readParameter } from "./parameters";

/** A script with its parameters' fields, as it is saved, remembered and shared. */
export interface Query {
  script: string;
  parameters?: Record<string, string>;
}

export function isQuery(value: unknown): value is Query {
  const { script, parameters = {} } = Object(value);
  return typeof script === "string" && isTextRecord(parameters);
}

/** The length of a query's script and fields together. */
export function charactersOf({ script, parameters = {} }: Query): number {
  return Object.values(parameters).reduce((sum, field) => sum + field.length, script.length);
}

export function isTextRecord(value: unknown): value is Record<string, string> {
  const isRecord = typeof value === "object" && value !== null && !Array.isArray(value);
  return isRecord && Object.values(value).every((entry) => typeof entry === "string");
}

/** What the editor holds. */
export class Draft extends Model {
  script = "";
  /** Whether the visitor has changed the script or a field since it was opened. */
  typedIn = false;
  /** The parameters that the script names. */
  names: string[] = [];
  /** A field outlives its name, so that a slip of the keyboard loses no value. */
  readonly fields = new Map<string, string>();

  get query(): Query {
    return { script: this.script, parameters: Object.fromEntries(this.#filled()) };
  }

  /** Those of the fields that can be read. */
  get params(): Params {
    const readings = this.#filled().map(([name, field]) => [name, readParameter(field)] as const);
    return Object.fromEntries(
      readings.flatMap(([name, reading]) => ("value" in reading ? [[name, reading.value]] : [])),
    );
  }

  /** Says why a field cannot be read, if one cannot. */
  get flaw(): string | undefined {
    for (const [name, field] of this.#filled()) {
      const { flaw } = readParameter(field);
      if (flaw)
        return `${parameterText(name)} cannot be read: ${flaw}. If it is meant as text, put it in quotes.`;
    }
    return undefined;
  }

  open({ script, parameters = {} }: Query): void {
    // A value left from another query would pass for this one's.
    for (const name of parametersOf(script)) this.fields.delete(name);
    for (const [name, field] of Object.entries(parameters)) this.fields.set(name, field);
    // The editor knows one kind of line break.
    this.#hold(script.replace(/\r\n?/g, "\n"), false);
  }

  edit(script: string): void {
    if (script !== this.script) this.#hold(script, true);
  }

  fill(name: string, field: string): void {
    this.fields.set(name, field);
    this.typedIn = true;
    this.changed();
  }

  #hold(script: string, typedIn: boolean): void {
    Object.assign(this, { script, typedIn, names: parametersOf(script) });
    this.changed();
  }

  #filled(): [name: string, field: string][] {
    return [...this.fields].filter(([name, field]) => field !== "" && this.names.includes(name));
  }
}
