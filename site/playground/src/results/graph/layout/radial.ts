import type { Place } from "../../../ui/geometry";
import { spiral } from "./task";

/**
 * Places for a force layout to start from, which then has little to untangle. Each connected part is a
 * breadth-first tree, fanned out around its busiest vertex. `step` is about the distance between vertices.
 */
export function radialPlaces(neighbours: number[][], step: number): Place[] {
  const degree = (vertex: number) => neighbours[vertex]?.length ?? 0;
  const reached = new Set<number>();
  const parts = [...neighbours.keys()]
    .sort((a, b) => degree(b) - degree(a))
    .flatMap((root) => (reached.has(root) ? [] : [treeFrom(root, neighbours, reached)]))
    .sort((a, b) => b.length - a.length);

  const places: Place[] = [];
  let filled = 0;
  for (const [rank, part] of parts.entries()) {
    // Each part lies outside those before it.
    const middle = spiral({ x: 0, y: 0 }, rank, rank && step * Math.sqrt((filled + part.length) / rank));
    filled += part.length;
    const throughDepth = new Map(part.map(({ depth }, n) => [depth, n]));
    for (const { vertex, depth, start, size } of part) {
      const radius = step * Math.sqrt(throughDepth.get(depth) ?? 0);
      const angle = (2 * Math.PI * (start + size / 2)) / part.length;
      places[vertex] = { x: middle.x + radius * Math.cos(angle), y: middle.y + radius * Math.sin(angle) };
    }
  }
  return places;
}

/** A vertex in a tree. Its subtree has `size` vertices, and the slice of the circle from `start` to fit them. */
interface Branch {
  vertex: number;
  depth: number;
  size: number;
  start: number;
  children: Branch[];
}

function treeFrom(root: number, neighbours: number[][], reached: Set<number>): Branch[] {
  const branches: Branch[] = [];
  const grow = (vertex: number, depth: number) => {
    const branch = { vertex, depth, size: 1, start: 0, children: [] };
    reached.add(vertex);
    branches.push(branch);
    return branch;
  };
  grow(root, 0);
  for (const { vertex, depth, children } of branches) {
    for (const other of neighbours[vertex] ?? [])
      if (!reached.has(other)) children.push(grow(other, depth + 1));
  }
  for (const branch of branches.toReversed()) for (const { size } of branch.children) branch.size += size;
  for (const { start, children } of branches) {
    let next = start;
    for (const child of children) {
      child.start = next;
      next += child.size;
    }
  }
  return branches;
}
