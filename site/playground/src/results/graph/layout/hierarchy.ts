import { hierarchy, tree } from "d3-hierarchy";
import type { Place } from "../../../ui/geometry";
import { adjacency, type LayoutTask, SPACING } from "./task";

/** With more edges than this for each vertex, putting each below all its parents would make one long column. */
const SPARSE = 1.5;

/** Levels, in which each vertex hangs under one of its neighbours. */
export function hierarchyLayout(task: LayoutTask): Place[] {
  const sides = adjacency(task);
  const ends = (lists: number[][]) => lists.filter(({ length }) => length === 0).length;
  // The top is the end that has fewer vertices, so edges may as well point to parents as to children.
  const pointsUp = ends(sides.outgoing) < ends(sides.incoming);
  const [outgoing, incoming] = pointsUp ? [sides.incoming, sides.outgoing] : [sides.outgoing, sides.incoming];
  const top = outgoing.length;
  const isSparse = task.ends.length / 2 <= SPARSE * top;
  const parents = (isSparse && deepestParents(outgoing, incoming)) || nearestParents(outgoing, incoming);
  const children = Array.from({ length: top + 1 }, (): number[] => []);
  for (const [vertex, parent] of parents.entries()) children[parent ?? top]?.push(vertex);

  const root = tree<number>()
    .nodeSize([SPACING, 1])
    .separation((a, b) => (a.parent === b.parent ? 1 : 1.25))(hierarchy(top, (vertex) => children[vertex]));
  const nodes = root.descendants().slice(1);
  const xs = nodes.map(({ x }) => x);
  // A wide tree would be a flat line, were its levels not moved apart.
  const width = Math.max(...xs) - Math.min(...xs);
  const level = Math.max(SPACING, (0.7 * width) / task.aspect / root.height);
  const places: Place[] = [];
  for (const { data: vertex, x, depth } of nodes)
    places[vertex] = task.held[vertex] ?? { x, y: depth * level };
  return places;
}

type Parents = (number | undefined)[];

/** Puts each vertex below all that point to it. That cannot be done if there is a cycle. */
function deepestParents(outgoing: number[][], incoming: number[][]): Parents | undefined {
  const parents: Parents = incoming.map(() => undefined);
  const waiting = incoming.map(({ length }) => length);
  const queue = [...waiting.keys()].filter((vertex) => waiting[vertex] === 0);
  for (const vertex of queue) {
    for (const target of outgoing[vertex] ?? []) {
      waiting[target] = (waiting[target] as number) - 1;
      if (waiting[target] > 0) continue;
      parents[target] = vertex;
      queue.push(target);
    }
  }
  return queue.length === parents.length ? parents : undefined;
}

/** Breadth first, from the vertices that nothing points to, and then from the busiest that are left. */
function nearestParents(outgoing: number[][], incoming: number[][]): Parents {
  const parents: Parents = incoming.map(() => undefined);
  const reached = new Set<number>();
  const search = (roots: number[]) => {
    const queue = roots.filter((vertex) => !reached.has(vertex));
    for (const root of queue) reached.add(root);
    for (const vertex of queue) {
      for (const target of outgoing[vertex] ?? []) {
        if (reached.has(target)) continue;
        reached.add(target);
        parents[target] = vertex;
        queue.push(target);
      }
    }
  };
  const vertices = [...outgoing.keys()];
  const degree = (vertex: number) => outgoing[vertex]?.length ?? 0;
  search(vertices.filter((vertex) => incoming[vertex]?.length === 0));
  for (const vertex of vertices.sort((a, b) => degree(b) - degree(a))) search([vertex]);
  return parents;
}
