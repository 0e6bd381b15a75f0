import type { ScriptStatement } from "ebbgraph";
import type { Scene } from "./point";
import type { SeriesKey } from "./series";

/** What the visitor has chosen, wherever they did. Every view of the memory shows the same one. */
export type Selection = { name: string } & (
  | { kind: "series"; key: SeriesKey }
  | { kind: "operators"; source: ScriptStatement; operators: number[] }
  | { kind: "context"; id: number }
);

export function isSame(a: Selection | undefined, b: Selection | undefined): boolean {
  if (a?.kind === "series" && b?.kind === "series") return a.key === b.key;
  if (a?.kind === "context" && b?.kind === "context") return a.id === b.id;
  if (a?.kind !== "operators" || b?.kind !== "operators") return false;
  return a.source === b.source && a.operators.join() === b.operators.join();
}

/** The indexes of a scene's contexts that hold the selection's memory. */
export function contextsOf(selection: Selection, { inspection, source }: Scene): Set<number> {
  const chosen = new Set<number>();
  for (const [index, { id, parent, family, operators, total_bytes }] of inspection.contexts.entries()) {
    const holds =
      selection.kind === "series"
        ? family === selection.key && total_bytes > 0
        : selection.kind === "context"
          ? id === selection.id || chosen.has(parent)
          : source === selection.source && operators?.some((user) => selection.operators.includes(user));
    if (holds) chosen.add(index);
  }
  return chosen;
}

/** The indexes of a scene's operators that are selected, or that use the memory which is. */
export function operatorsOf(selection: Selection, scene: Scene): Set<number> {
  if (selection.kind === "operators")
    return new Set(scene.source === selection.source ? selection.operators : []);
  const chosen = contextsOf(selection, scene);
  return new Set(
    scene.inspection.contexts.flatMap(({ operators = [], total_bytes }, index) =>
      chosen.has(index) && total_bytes > 0 ? operators : [],
    ),
  );
}

/** The bytes of the blocks that hold the selection, in each family and in all. */
export function bytesOf(selection: Selection, scene: Scene) {
  const sums = { graph: 0, undo: 0, statement: 0, scratch: 0, other: 0, all: 0 };
  const chosen = contextsOf(selection, scene);
  for (const [index, { family, total_bytes }] of scene.inspection.contexts.entries()) {
    if (!chosen.has(index)) continue;
    sums[family] += total_bytes;
    sums.all += total_bytes;
  }
  return sums;
}
