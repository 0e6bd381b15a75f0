// Says in words what a statement was doing at a frame, and what that did to its contexts.
import type { Inspection } from "ebbgraph";
import { formatBytes, formatCount } from "../format";
import type { Change } from "../memory/changes";
import { nameOf } from "../memory/naming";
import type { Scene } from "../memory/point";

/** The contexts have the rest. */
const MOST_CHANGES = 3;

export function deedOf({ source, activity }: Scene): string {
  if (!source) return "No statement is running.";
  if (!activity) return "This statement was not recorded.";
  const { stage, operators, operator, gave, took } = activity;
  const name = operators[operator]?.operator;
  if (stage === "finished") return "The statement has done its work, and commits next.";
  if (stage === "committing") return "The statement is committing.";
  if (stage === "ended")
    return name ? `The statement was stopped in ${name}.` : "The statement is at its end.";
  if (!name)
    return operators.length > 0 ? "The statement is handing over its rows." : "The statement is at work.";
  if (gave) return `${name} handed on ${formatCount(gave, "row")}.`;
  return took ? `${name} took ${formatCount(took, "row")}, and handed on none.` : `${name} is at work.`;
}

export function effectsOf(changes: Map<number, Change>, inspection: Inspection): string {
  const weight = ({ used, resets }: Change) => (resets ? Infinity : Math.abs(used));
  const told = [...changes.values()].sort((a, b) => weight(b) - weight(a) || 0).slice(0, MOST_CHANGES);
  const parts = told.map((change) => `${nameOf(change.context, inspection)} ${effectOf(change)}`);
  if (changes.size > told.length)
    parts.push(`${formatCount(changes.size - told.length, "more context")} changed`);
  return parts.length > 0
    ? `${parts.join("; ").replace(/^./, (first) => first.toUpperCase())}.`
    : "No context changed.";
}

function effectOf({ used, total, resets }: Change): string {
  if (resets) {
    const times = `was reset${["", " twice"][resets - 1] ?? ` ${formatCount(resets, "time")}`}`;
    return total > 0 ? `grew by ${formatBytes(total)} and ${times}` : times;
  }
  const growth = used || total;
  return `${growth > 0 ? "grew" : "shrank"} by ${formatBytes(Math.abs(growth))}`;
}
