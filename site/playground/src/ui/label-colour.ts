const COLOURS = 8;

const assigned = new Map<string, number>();

/** The token of a label's colour, the same wherever the page shows it. The first eight labels all differ. */
export function labelColour(label: string | undefined): string {
  if (label === undefined) return "heap";
  if (!assigned.has(label)) assigned.set(label, assigned.size % COLOURS);
  return `label-${assigned.get(label)}`;
}
