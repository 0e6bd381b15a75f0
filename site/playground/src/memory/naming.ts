import type { ContextReport, Inspection, PlanStep, ScriptStatement } from "ebbgraph";
import type { Selection } from "./selection";

/** A context's name, with as much of its place in the tree as it takes to be understood. */
export function nameOf({ name, parent, family }: ContextReport, { contexts }: Inspection): string {
  const above = contexts[parent];
  if (above?.family !== family) return name;
  if (family === "scratch") return `${name} scratch`;
  return family === "graph" && above.name !== "graphs" ? `${above.name} › ${name}` : name;
}

export function contextSelection(context: ContextReport, inspection: Inspection): Selection {
  return { kind: "context", id: context.id, name: nameOf(context, inspection) };
}

export function operatorSelection(
  source: ScriptStatement,
  index: number,
  { operator, detail }: PlanStep,
): Selection {
  return { kind: "operators", source, operators: [index], name: `${operator} ${detail.slice(0, 80)}`.trim() };
}
