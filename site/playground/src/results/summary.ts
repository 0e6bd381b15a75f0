import type { Stats } from "ebbgraph";
import { formatBytes, formatCount, formatTime } from "../format";
import { hasChanges } from "../session/changes";
import type { Failure } from "../session/script-run";
import type { Outcome } from "./outcome";

const CHANGES: [count: keyof Stats, one: string, many: string, verb: string][] = [
  ["vertices_created", "vertex", "vertices", "created"],
  ["vertices_deleted", "vertex", "vertices", "deleted"],
  ["edges_created", "edge", "edges", "created"],
  ["edges_deleted", "edge", "edges", "deleted"],
  ["properties_set", "property", "properties", "set"],
  ["labels_added", "label", "labels", "added"],
  ["labels_removed", "label", "labels", "removed"],
  ["rows_inserted", "row", "rows", "inserted"],
  ["rows_updated", "row", "rows", "updated"],
  ["rows_deleted", "row", "rows", "deleted"],
];

const ENDINGS = { commit: "Committed", rollback: "Rolled back", none: "No transaction was open" };

/** One line on what a statement has done, or is doing. */
export function summarise({ columns, rowCount, stats, memory, isPlanText, ending, undone }: Outcome): string {
  const parts = columns.length > 0 ? [isPlanText ? "Plan" : formatCount(rowCount, "row")] : [];
  for (const [count, one, many, verb] of CHANGES) {
    if (stats?.[count]) parts.push(`${formatCount(stats[count], one, many)} ${verb}`);
  }
  if (undone && stats && hasChanges(stats)) parts.push("rolled back");
  if (!memory) parts.unshift("Running");
  else if (parts.length === 0) parts.push(ending ? ENDINGS[ending] : "Done");
  if (memory?.spilled_bytes) parts.push(`${formatBytes(memory.spilled_bytes)} spilled`);
  if (stats) parts.push(formatTime(stats.elapsed_ms));
  return parts.join(" · ");
}

export function summariseFailure({ cancelled, outcome }: Failure): string {
  if (outcome?.ending === "rollback") return ENDINGS.rollback;
  return cancelled ? "Cancelled" : "Failed";
}
