import {
  forceCollide,
  forceLink,
  forceManyBody,
  forceSimulation,
  forceX,
  forceY,
  type SimulationNodeDatum,
} from "d3-force";
import type { Place } from "../../../ui/geometry";
import { radialPlaces } from "./radial";
import { type LayoutTask, meanOf, neighbourLists, SPACING, spiral } from "./task";

/** A tick takes longer in a larger graph, which therefore gets fewer. The layout then stops. */
const TICKS = { most: 240, least: 50, vertexTicks: 400_000 };
/** From this many vertices they are drawn so small that keeping them from touching is not worth its time. */
const CROWD = 1000;
const PERSONAL_SPACE = 30;
/** Pulling harder across the frame than along it gives the drawing the frame's shape. */
const PULL = 0.065;
/** A vertex that stays, and is further than this from all that move, is left out of the simulation. */
const REACH = 8 * SPACING;

interface Body extends SimulationNodeDatum {
  x: number;
  y: number;
  /** What it is pulled toward. */
  home: Place;
}

/** Nothing in it is random, so the same graph is always drawn the same way. */
export function forceLayout(task: LayoutTask, onProgress: (fraction: number) => void): Place[] {
  const neighbours = neighbourLists(task);
  const bodies = startingBodies(task, neighbours);
  const moving = bodies.filter(({ fx }) => fx === undefined);
  const near = nearTo(moving);
  const matters = (body: Body, vertex: number) =>
    near(body) || neighbours[vertex]?.some((other) => !task.held[other]);
  const simulated = bodies.filter(matters);

  const springs = [];
  for (let i = 0; i < task.ends.length; i += 2) {
    const [source, target] = [
      bodies[task.ends[i] as number] as Body,
      bodies[task.ends[i + 1] as number] as Body,
    ];
    if (source.fx === undefined || target.fx === undefined) springs.push({ source, target });
  }
  const isCrowd = simulated.length >= CROWD;
  const ticks = Math.round(Math.max(TICKS.least, Math.min(TICKS.vertexTicks / simulated.length, TICKS.most)));
  const repulsion = forceManyBody().strength(springs.length === 0 ? -90 : -320);
  const simulation = forceSimulation(simulated)
    .stop()
    .alphaDecay(1 - (isCrowd ? 0.02 : 0.001) ** (1 / ticks))
    .force("edges", forceLink(springs).distance(bodies.length < 12 ? 1.5 * SPACING : SPACING))
    .force("apart", repulsion.theta(isCrowd ? 1.4 : 0.9))
    .force("room", isCrowd ? null : forceCollide(PERSONAL_SPACE))
    .force("x", forceX<Body>(({ home }) => home.x).strength(PULL / task.aspect))
    .force("y", forceY<Body>(({ home }) => home.y).strength(PULL * task.aspect));
  for (let tick = 1; tick <= ticks; tick++) {
    simulation.tick();
    onProgress(tick / ticks);
  }
  return bodies.map(({ x, y }) => ({ x, y }));
}

/** A vertex that joins a drawing starts beside its neighbours there, or else about the middle. */
function startingBodies({ held, growing, aspect }: LayoutTask, neighbours: number[][]): Body[] {
  const origin = { x: 0, y: 0 };
  const middle = meanOf(held) ?? origin;
  const fanned = growing ? [] : radialPlaces(neighbours, 1.5 * PERSONAL_SPACE);
  const stretch = Math.sqrt(aspect);
  let count = 0;
  return held.map((place, vertex) => {
    if (place) return { ...place, fx: place.x, fy: place.y, home: place };
    const home = growing
      ? (meanOf((neighbours[vertex] ?? []).map((other) => held[other])) ?? middle)
      : origin;
    // The slight spiral keeps a chain from starting, and so staying, in one straight line.
    const nudge = spiral(origin, ++count, growing ? PERSONAL_SPACE : PERSONAL_SPACE / Math.sqrt(count));
    const { x, y } = fanned[vertex] ?? origin;
    return { x: home.x + (x + nudge.x) * stretch, y: home.y + (y + nudge.y) / stretch, home };
  });
}

function nearTo(bodies: Body[]): (place: Place) => boolean {
  const within = (axis: keyof Place) => {
    const values = bodies.map((body) => body[axis]);
    const [least, most] = [Math.min(...values) - REACH, Math.max(...values) + REACH];
    return (place: Place) => least <= place[axis] && place[axis] <= most;
  };
  const [across, down] = [within("x"), within("y")];
  return (place) => across(place) && down(place);
}
