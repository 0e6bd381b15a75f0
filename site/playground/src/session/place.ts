import { EbbError } from "ebbgraph";

/** A place in a script, as the engine counts: from one, and in code points. */
export interface Place {
  line: number;
  column: number;
}

export function placeAt(script: string, offset: number): Place {
  const lines = script.slice(0, offset).split("\n");
  return { line: lines.length, column: Array.from(lines.at(-1) ?? "").length + 1 };
}

export function textBefore(script: string, { line, column }: Place): string {
  const lines = script.split("\n", line);
  const start = Array.from(lines.pop() ?? "").slice(0, column - 1);
  return [...lines, start.join("")].join("\n");
}

/** Where an error is, given where its statement starts. */
export function placeInScript(start: Place, error: unknown): Place | undefined {
  if (!(error instanceof EbbError) || !error.line || !error.column) return undefined;
  return {
    line: start.line + error.line - 1,
    column: error.line === 1 ? start.column + error.column - 1 : error.column,
  };
}
