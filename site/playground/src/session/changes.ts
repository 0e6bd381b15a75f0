import type { Stats } from "ebbgraph";

export function hasChanges({ elapsed_ms: _, ...counts }: Stats): boolean {
  return Object.values(counts).some((count) => count > 0);
}
