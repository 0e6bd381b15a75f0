import { inBackticks, unquoteName } from "../session/quote";
import { LONGEST_SCANNED, scan } from "./language";
import { type Literal, readLiteral } from "./literal";

/** What a field holds, or why it cannot be read. */
export type Reading = { value: Literal; flaw?: undefined } | { flaw: string };

/** A field that starts as a list or a map, or that JSON would take for a number, was not meant as text. */
const NOT_TEXT = /^\s*([[{]|-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?\s*$)/i;

/** The names of the parameters that a script needs from outside. Those of a PREPARE come from its EXECUTE. */
export function parametersOf(script: string): string[] {
  if (!script.includes("$")) return [];
  const tokens = scan(script.slice(0, LONGEST_SCANNED))
    .statements.filter(([first]) => !/^PREPARE\b/i.test(first?.text ?? ""))
    .flat();
  const parameters = tokens.filter(({ style }) => style === "parameter");
  return [...new Set(parameters.map(({ text }) => unquoteName(text.slice(1))))];
}

/** A parameter as a script names it. */
export function parameterText(name: string): string {
  return `$${/^[\p{L}\p{N}_]+$/u.test(name) ? name : inBackticks(name)}`;
}

/** Reads a field as a Cypher literal or JSON if it is one, and otherwise as text. */
export function readParameter(field: string): Reading {
  try {
    return { value: readLiteral(field) };
  } catch (error) {
    return NOT_TEXT.test(field) ? { flaw: (error as Error).message } : { value: field };
  }
}
