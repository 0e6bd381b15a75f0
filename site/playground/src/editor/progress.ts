import type { Stats } from "ebbgraph";
import { formatCount, formatTime } from "../format";
import type { Session } from "../session/session";

/** What the database is doing, in a line, or nothing if it is idle. */
export function progressOf({ loading, task, run }: Session): { doing: string; done: string } | undefined {
  if (loading) return { doing: "Starting the engine", done: "" };
  if (task) return { doing: task.label, done: soFar(task.sample?.stats) };
  if (!run?.running) return undefined;
  const outcome = run.outcomes.at(-1);
  const verb = run.paused ? "Paused" : run.stepping ? "Pausing" : "Running";
  const place = `${outcome?.number ?? 1} of ${run.statementCount}`;
  const doing = run.statementCount > 1 ? `${verb} ${run.stepping ? "in " : ""}${place}` : verb;
  return { doing, done: soFar(outcome?.stats) };
}

function soFar(stats: Stats | undefined): string {
  if (!stats) return "";
  const made = stats.vertices_created + stats.edges_created + stats.vertices_deleted + stats.edges_deleted;
  const rows = stats.rows_inserted + stats.rows_updated + stats.rows_deleted;
  const writes = made + rows || stats.properties_set + stats.labels_added + stats.labels_removed;
  return [formatTime(stats.elapsed_ms), ...(writes ? [formatCount(writes, "change")] : [])].join(" · ");
}
