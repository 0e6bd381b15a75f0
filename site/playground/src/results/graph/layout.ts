import {
  forceCollide,
  forceLink,
  forceManyBody,
  forceSimulation,
  forceX,
  forceY,
  type SimulationNodeDatum,
} from "d3-force";
import { pacer } from "../pacer";
import type { Dot, Link, Place } from "./items";

const TICKS = 240;
const EDGE_LENGTH = 90;
const PERSONAL_SPACE = 30;
/** Pulling harder across the frame than along it gives the drawing the frame's shape. */
const PULL = { along: 0.03, across: 0.13 };
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

interface Task {
  dots: Dot[];
  links: Link[];
  /** How many of the first dots keep their places. */
  fixed: number;
  /** Where the others start from. */
  around: Place | undefined;
  upright: boolean;
}

/** Places the dots. Nothing in it is random, so the same result is always drawn the same way. */
export async function layOut({ dots, links, fixed, around, upright }: Task): Promise<void> {
  if (fixed === dots.length) return;
  const centre = around ?? { x: 0, y: 0 };
  const bodies = new Map<Dot, SimulationNodeDatum>(
    dots.map((dot, i) => [dot, i < fixed ? { fx: dot.x, fy: dot.y } : spiral(centre, i - fixed, upright)]),
  );

  // Parallel edges pull no harder than one, and a loop not at all.
  const pairs = new Map(
    links.filter(({ source, target }) => source !== target).map((link) => [pairKey(link), link]),
  );
  const springs = Array.from(pairs.values(), ({ source, target }) => ({
    source: bodies.get(source) as SimulationNodeDatum,
    target: bodies.get(target) as SimulationNodeDatum,
  }));
  const repulsion = springs.length === 0 ? -90 : -320;

  const simulation = forceSimulation([...bodies.values()])
    .stop()
    .alphaDecay(1 - 0.001 ** (1 / TICKS))
    .force("edges", forceLink(springs).distance(dots.length < 12 ? 1.5 * EDGE_LENGTH : EDGE_LENGTH))
    .force("apart", forceManyBody().strength(repulsion))
    .force("room", forceCollide(PERSONAL_SPACE))
    .force("x", forceX(centre.x).strength(upright ? PULL.across : PULL.along))
    .force("y", forceY(centre.y).strength(upright ? PULL.along : PULL.across));
  const pace = pacer();
  for (let tick = 0; tick < TICKS; tick++) {
    simulation.tick();
    await pace();
  }
  for (const dot of dots.slice(fixed)) {
    const { x, y } = bodies.get(dot) as Place;
    Object.assign(dot, { x, y });
  }
}

/** The same for all the edges between two vertices, whichever way they point. */
export function pairKey({ source, target }: Link): string {
  return [source.id, target.id].sort().join();
}

function spiral({ x, y }: Place, n: number, upright: boolean): Place {
  const radius = PERSONAL_SPACE * Math.sqrt(n + 0.5);
  const [along, across] = [
    1.5 * radius * Math.cos(n * GOLDEN_ANGLE),
    0.7 * radius * Math.sin(n * GOLDEN_ANGLE),
  ];
  return upright ? { x: x + across, y: y + along } : { x: x + along, y: y + across };
}
