import type { Place } from "../../../ui/geometry";
import {
  type Layout,
  type LayoutTask,
  meanOf,
  neighbourLists,
  type Projection,
  SPACING,
  spiral,
} from "./task";

/** Real places crowd together, so a map needs more room for each vertex than an even spread would. */
const ROOM = 2 * SPACING;
const APART = SPACING / 4;

/** A vertex with no coordinates goes amid its neighbours that have some, or else in rows below the rest. */
export function coordinateLayout(task: LayoutTask): Layout {
  const coordinates = (task.coordinates ?? []).map((place) =>
    Number.isNaN(place.x + place.y) ? undefined : place,
  );
  const known = coordinates.filter((place) => place !== undefined);
  const projection = task.projection ?? projectionOf(known, task);
  const { origin, scale } = projection;
  const mapped = coordinates.map(
    (place, vertex) =>
      task.held[vertex] ??
      (place && { x: (place.x - origin.x) * scale.x, y: (origin.y - place.y) * scale.y }),
  );

  const neighbours = neighbourLists(task);
  const nextBelow = rowsBelow(mapped.filter((place) => place !== undefined));
  const crowds = new Map<string, number>();
  const places = mapped.map((place, vertex) => {
    const wanted = place ?? meanOf((neighbours[vertex] ?? []).map((other) => mapped[other])) ?? nextBelow();
    // Vertices at one place would hide each other at any zoom.
    const key = `${wanted.x},${wanted.y}`;
    const earlier = crowds.get(key) ?? 0;
    crowds.set(key, earlier + 1);
    return task.held[vertex] ?? spiral(wanted, place ? earlier : earlier + 1, APART);
  });
  return { places, projection };
}

function extentOf(places: Place[], axis: keyof Place): { least: number; span: number } {
  const values = places.length > 0 ? places.map((place) => place[axis]) : [0];
  const least = Math.min(...values);
  return { least, span: Math.max(...values) - least };
}

function projectionOf(known: Place[], { units, aspect }: LayoutTask): Projection {
  const [x, y] = [extentOf(known, "x"), extentOf(known, "y")];
  const origin = { x: x.least + x.span / 2, y: y.least + y.span / 2 };
  const side = ROOM * Math.sqrt(known.length);
  if (units === "unrelated") {
    return { origin, scale: { x: side / (x.span || 1), y: side / aspect / (y.span || 1) } };
  }
  // A degree of longitude is shorter away from the equator.
  const narrowing = units === "degrees" ? Math.max(0.2, Math.cos((origin.y * Math.PI) / 180)) : 1;
  const scale = side / (Math.max(x.span * narrowing, y.span) || 1);
  return { origin, scale: { x: scale * narrowing, y: scale } };
}

function rowsBelow(places: Place[]): () => Place {
  const [x, y] = [extentOf(places, "x"), extentOf(places, "y")];
  const columns = Math.max(10, Math.floor(x.span / SPACING));
  let count = 0;
  return () => {
    const [row, column] = [Math.floor(count / columns), count % columns];
    count++;
    return { x: x.least + column * SPACING, y: y.least + y.span + (row + 2) * SPACING };
  };
}
