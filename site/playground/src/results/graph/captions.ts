import { Edge } from "ebbgraph";
import type { Size } from "../../ui/size";
import { type Entity, isScalar } from "../../values/types";
import type { Dot, Item, Place } from "./items";
import type { Curve, Disc } from "./shapes";

export const FONT_SIZE = { vertex: 11.5, edge: 9.5 };
const NAMING_KEYS = ["name", "title", "label", "code", "id"];
const MOST_CHARACTERS = 24;
/** With more edges than this, types are written only on those in focus, or when zoomed in. */
const FEW_EDGES = 30;
/** So many vertices are named even where that covers another. */
const ALWAYS_NAMED = 12;

/** `x` and `y` are its middle. */
type Box = Place & Size;

export interface Caption extends Place {
  item: Item;
  text: string;
  slope: number;
}

const captions = new WeakMap<Entity, string>();

export function captionOf({ entity }: Item): string {
  if (!entity) return "";
  if (!captions.has(entity)) captions.set(entity, printable(nameOf(entity)));
  return captions.get(entity) as string;
}

/** An edge's type. For a vertex, the property that most looks like its name, or else its label. */
function nameOf(entity: Entity): string {
  if (entity instanceof Edge) return entity.type;
  const scalars = Object.entries(entity.properties).filter(([, value]) => isScalar(value));
  const named = NAMING_KEYS.flatMap((wanted) => scalars.filter(([key]) => key.toLowerCase() === wanted));
  const [, value] = named[0] ?? scalars.find(([, value]) => typeof value === "string") ?? scalars[0] ?? [];
  return String(value ?? entity.labels[0] ?? "");
}

/** One short line, without the characters that an SVG file cannot hold. */
export function printable(text: string): string {
  const characters = Array.from(text.slice(0, 4 * MOST_CHARACTERS).replace(/[\p{Cc}\ufffe\uffff]/gu, " "));
  return characters.length > MOST_CHARACTERS
    ? `${characters.slice(0, MOST_CHARACTERS - 1).join("")}…`
    : characters.join("");
}

/** Close enough for keeping captions apart, and needs no layout. */
export function textWidth(text: string, fontSize: number): number {
  return (
    fontSize *
    (0.56 * text.length +
      0.12 * (text.match(/[A-Z_]/g)?.length ?? 0) +
      0.5 * (text.match(/[\u1100-\ud7ff]/g)?.length ?? 0))
  );
}

/** Chooses the captions that fit without covering each other: those in focus first, then the busiest vertices'. */
export function placeCaptions(
  discs: Disc[],
  curves: Curve[],
  zoom: number,
  focus: ReadonlySet<Item>,
): Caption[] {
  const placed: (Caption & Box)[] = [];
  const place = (caption: Caption, width: number, height: number, obstacles: Box[] = []) => {
    const box = { ...caption, width, height };
    const covers = (other: Box) => overlap(box, other);
    const fits = caption.text !== "" && !placed.some(covers) && !obstacles.some(covers);
    if (fits) placed.push(box);
    return fits;
  };

  const [selected] = focus;
  const rank = ({ dot }: Disc) => (dot === selected ? 2e6 : focus.has(dot) ? 1e6 : 0) + dot.links.length;
  const dots = discs.map(({ x, y, radius }) => ({ x, y, width: 1.5 * radius, height: 1.5 * radius }));
  for (const [n, { dot, x, y, radius }] of discs.toSorted((a, b) => rank(b) - rank(a)).entries()) {
    const text = captionOf(dot);
    const [width, height] = [textWidth(text, FONT_SIZE.vertex) + 6, FONT_SIZE.vertex + 2];
    const placeClearOf = (obstacles: Box[]) =>
      sidesOf(dot).some((side) =>
        place({ item: dot, text, x, y: y + side * (radius + 8), slope: 0 }, width, height, obstacles),
      );
    if (!placeClearOf(dots) && (n < ALWAYS_NAMED || dot === selected)) placeClearOf([]);
  }
  for (const { link, middle, slope, room } of curves) {
    if (curves.length > FEW_EDGES && zoom < 2 && !focus.has(link)) continue;
    const text = captionOf(link);
    const length = textWidth(text, FONT_SIZE.edge);
    if (length + 8 > room) continue;
    const [cos, sin] = [Math.cos, Math.sin].map((part) => Math.abs(part((slope * Math.PI) / 180))) as [
      number,
      number,
    ];
    // Few edges are all named: the boxes of slanted captions overlap long before their text does.
    const share = curves.length > FEW_EDGES ? 1 : 0.25;
    place(
      { item: link, text, ...middle, slope },
      share * length * cos + FONT_SIZE.edge * sin,
      share * length * sin + FONT_SIZE.edge * cos,
    );
  }
  return placed;
}

/** Below (1) and above (-1), with first the side on which a caption would hide fewer arrows. */
function sidesOf(dot: Dot): number[] {
  const crowding = (side: number) =>
    dot.links.filter(({ source, target }) => {
      const other = source === dot ? target : source;
      return other === dot ? side < 0 : side * (other.y - dot.y) > 0.7 * Math.abs(other.x - dot.x);
    }).length;
  return crowding(1) > crowding(-1) ? [-1, 1] : [1, -1];
}

function overlap(a: Box, b: Box): boolean {
  return 2 * Math.abs(a.x - b.x) < a.width + b.width && 2 * Math.abs(a.y - b.y) < a.height + b.height;
}
