import { MoveRight } from "lucide-preact";
import { formatNumber } from "../../format";
import { labelColour } from "../../ui/label-colour";
import { labelsOf } from "../../values/types";
import type { Item } from "./items";
import type { Scene } from "./scene";

const MOST_OF_A_KIND = 5;

/** The first labels of some vertices, or the types of some edges, with how many have each. */
export function labelCounts(items: Item[]): [label: string, count: number][] {
  const counts = new Map<string, number>();
  for (const { entity } of items) {
    const label = entity && labelsOf(entity)[0];
    if (label !== undefined) counts.set(label, (counts.get(label) ?? 0) + 1);
  }
  return [...counts];
}

export function Legend({ scene }: { scene: Scene }) {
  const [labels, types] = [labelCounts(scene.dots), labelCounts(scene.links)];
  const shown = (counts: typeof labels) => counts.toSorted(([, a], [, b]) => b - a).slice(0, MOST_OF_A_KIND);
  const others = labels.slice(MOST_OF_A_KIND).length + types.slice(MOST_OF_A_KIND).length;
  return (
    <p class="graph-legend">
      {shown(labels).map(([label, count]) => (
        <Chip {...{ label, count }} />
      ))}
      {shown(types).map(([label, count]) => (
        <Chip {...{ label, count }} isType />
      ))}
      {others > 0 && <span class="chip hint">and {others} more</span>}
    </p>
  );
}

export function Chip({ label, count, isType }: { label: string; count?: number; isType?: boolean }) {
  return (
    <span class="chip">
      {isType ? (
        <MoveRight />
      ) : (
        <span class="colour" style={{ background: `var(--${labelColour(label)})` }} />
      )}
      <span class="name">{label}</span>
      {count !== undefined && <span class="hint">{formatNumber(count)}</span>}
    </span>
  );
}
