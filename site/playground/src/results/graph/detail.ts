import type { Focus } from "./focus";
import { type Dot, isLoop, type Link } from "./items";
import type { Picture } from "./picture";

/** No more edges than this are drawn in full, each with its own curve and arrow. */
const MOST_DETAILED = 1000;

/** All the edges if they are few. Otherwise those in focus, and those in view if they are few, or else the loops. */
export function detailedLinks({ links }: Picture, focus: Focus, isInView: (dot: Dot) => boolean): Link[] {
  if (links.length <= MOST_DETAILED) return links;
  const inView = [];
  for (const link of links) {
    if (inView.length > MOST_DETAILED) break;
    if (isInView(link.source) || isInView(link.target)) inView.push(link);
  }
  const others = inView.length <= MOST_DETAILED ? inView : links.filter(isLoop).slice(0, MOST_DETAILED);
  return [...new Set([...others, ...(focus.links.size <= MOST_DETAILED ? focus.links : [])])];
}

/** The more lines cross, the fainter each must be for the vertices to show. */
export function opacityOfMany(edges: number): number {
  return Math.max(0.06, Math.min(16 / Math.sqrt(edges), 0.6));
}

/** The ends of some edges as hairlines. One line stands for all that are parallel to it. */
export function lineEnds(links: Iterable<Link>, most: number, omitted: ReadonlySet<Link>): Uint32Array {
  const ends = new Uint32Array(2 * most);
  const drawn = new Set<Link[]>();
  let length = 0;
  for (const link of links) {
    const { source, target, parallels } = link;
    if (omitted.has(link) || drawn.has(parallels)) continue;
    if (parallels.length > 1) drawn.add(parallels);
    ends[length++] = source.index;
    ends[length++] = target.index;
  }
  return ends.subarray(0, length);
}
