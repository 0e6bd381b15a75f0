import { Graph, layout } from "@dagrejs/dagre";
import { type Box, between, distanceBetween, type Place, svgPoint } from "../../ui/geometry";
import type { WorkerMessage } from "../../ui/in-worker";
import type { Arrangement, Parts } from "./arrangement";

/** Loops stand on their card, each with its label above the one before. */
const LOOP = { first: 36, step: 24, halfWidth: 22 };

function arrange({ cards, arrows, direction }: Parts): Arrangement {
  const graph = new Graph({ multigraph: true });
  graph.setGraph({ rankdir: direction, nodesep: 24, edgesep: 8, ranksep: 44, marginx: 4, marginy: 4 });
  // Dagre's own loops need not touch their card, so a card is given room for ours.
  const loopsOf = (card: number) => arrows.filter(({ from, to }) => from === card && to === card);
  const headroom = (card: number) =>
    loopsOf(card).length && LOOP.first + LOOP.step * (loopsOf(card).length - 0.5);
  for (const [n, { width, height }] of cards.entries()) {
    const widest = Math.max(width, ...loopsOf(n).map(({ width }) => width));
    graph.setNode(`${n}`, { width: widest, height: height + headroom(n) });
  }
  for (const [n, { from, to, width, height }] of arrows.entries()) {
    if (from !== to) graph.setEdge(`${from}`, `${to}`, { width, height, labelpos: "c" }, `${n}`);
  }
  layout(graph);

  const boxes = cards.map((size, n): Box => {
    const { x, y } = graph.node(`${n}`);
    return { ...size, x, y: y + headroom(n) / 2 };
  });
  const routes = arrows.map((arrow, n) => {
    const { from, to, width, height } = arrow;
    const [source, target] = [boxes[from] as Box, boxes[to] as Box];
    if (from === to) {
      const { middle, line } = loopOn(source, loopsOf(from).indexOf(arrow));
      return { label: { ...middle, width, height }, line };
    }
    const { x, y, points } = graph.edge(`${from}`, `${to}`, `${n}`);
    const bends: Place[] = points.slice(1, -1);
    const ends = [borderOf(source, bends[0] ?? target), borderOf(target, bends.at(-1) ?? source)] as const;
    return { label: { x, y, width, height }, line: smooth([ends[0], ...bends, ends[1]]) };
  });
  const { width, height } = graph.graph();
  return { width, height, cards: boxes, arrows: routes };
}

function loopOn({ x, y, height }: Box, rank: number): { middle: Place; line: string } {
  const [top, rise] = [y - height / 2, LOOP.first + rank * LOOP.step];
  const half = Math.min(LOOP.halfWidth + 10 * rank, 56);
  const corners = [
    { x: x - half, y: top },
    { x: x - half, y: top - rise },
    { x: x + half, y: top - rise },
    { x: x + half, y: top },
  ];
  return { middle: { x, y: top - rise }, line: smooth(corners) };
}

/** Where the line from a box's middle to a place leaves the box. */
function borderOf(box: Box, toward: Place): Place {
  const [across, down] = [toward.x - box.x, toward.y - box.y];
  const share = Math.min(box.width / 2 / Math.abs(across), box.height / 2 / Math.abs(down));
  return between(box, toward, share);
}

/** A line through some places, with its corners rounded. */
function smooth(places: Place[]): string {
  const near = (corner: Place, other: Place) =>
    svgPoint(between(corner, other, Math.min(0.5, 16 / distanceBetween(corner, other))));
  const steps = places.map((place, i) => {
    const [before, after] = [places[i - 1], places[i + 1]];
    if (!before) return `M${svgPoint(place)}`;
    return after ? `L${near(place, before)}Q${svgPoint(place)} ${near(place, after)}` : `L${svgPoint(place)}`;
  });
  return steps.join("");
}

addEventListener("message", ({ data }: MessageEvent<Parts>) =>
  postMessage({ answer: arrange(data) } satisfies WorkerMessage<Arrangement>),
);
