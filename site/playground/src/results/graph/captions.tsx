// Captions are SVG text, and not sigma's, whose atlas of single glyphs cannot join Arabic or draw emoji.

import { type Box, distanceBetween } from "../../ui/geometry";
import { textWidth } from "../../ui/short-text";
import { theme } from "../../ui/theme";
import { curveOf, type Disc, pointOn } from "./curves";
import { FADED, type Focus } from "./focus";
import { type Dot, type Item, isLink, isLoop, type Link } from "./items";
import type { Picture } from "./picture";

export const FONT_SIZE = { vertex: 11.5, edge: 9.5 };
/** No more edges than this are named. */
export const FEW_EDGES = 30;
/** So many vertices are named even where that covers another. */
const ALWAYS_NAMED = 12;
/** Among more vertices than this, captions keep further apart, so that they do not hide the drawing. */
const CROWD = { vertices: 200, gap: 22 };

interface Caption extends Box {
  item: Item;
  text: string;
  slope: number;
}

interface Props {
  picture: Picture;
  focus: Focus;
  /** Those to name, as far as there is room, the most wanted first. */
  dots: Dot[];
  links: Link[];
  discOf(dot: Dot): Disc;
}

/** It is styled by attributes alone, so that it looks the same in a saved file. */
export function Captions(props: Props) {
  const { focus } = props;
  const [ink, muted] = [theme.token("ink"), theme.token("muted")];
  const isFaded = (item: Item) =>
    focus.dots.size > 0 && !(isLink(item) ? focus.links.has(item) : focus.dots.has(item));
  return (
    <g
      font-family={theme.token("sans")}
      text-anchor="middle"
      stroke={theme.token("panel")}
      stroke-width={3}
      stroke-linejoin="round"
      paint-order="stroke"
    >
      {placeCaptions(props).map(({ item, text, x, y, slope }) => (
        <text
          key={item}
          transform={`translate(${x.toFixed(1)} ${y.toFixed(1)}) rotate(${slope.toFixed(1)})`}
          dy="0.35em"
          font-size={isLink(item) ? FONT_SIZE.edge : FONT_SIZE.vertex}
          fill={isLink(item) ? muted : ink}
          opacity={isFaded(item) ? 1.5 * FADED : undefined}
        >
          {text}
        </text>
      ))}
    </g>
  );
}

/** Chooses the captions that fit without covering each other. */
function placeCaptions({ picture, dots, links, discOf }: Props): Caption[] {
  const placed: Caption[] = [];
  const place = (caption: Caption, obstacles: Box[] = []) => {
    const covers = (other: Box) => overlap(caption, other);
    const fits = caption.text !== "" && !placed.some(covers) && !obstacles.some(covers);
    if (fits) placed.push(caption);
    return fits;
  };

  const gap = dots.length > CROWD.vertices ? CROWD.gap : 0;
  const discs = dots.map(discOf);
  const obstacles = gap
    ? []
    : discs.map(({ x, y, radius }) => ({ x, y, width: 1.5 * radius, height: 1.5 * radius }));
  for (const [n, item] of dots.entries()) {
    const { x, y, radius } = discs[n] as Disc;
    const text = picture.captionOf(item);
    const size = { width: textWidth(text, FONT_SIZE.vertex) + 6 + gap, height: FONT_SIZE.vertex + 2 + gap };
    const placeClearOf = (obstacles: Box[]) =>
      (gap ? [1] : sidesOf(item)).some((side) =>
        place({ item, text, x, y: y + side * (radius + 8), slope: 0, ...size }, obstacles),
      );
    if (!placeClearOf(obstacles) && n < ALWAYS_NAMED) placeClearOf([]);
  }
  for (const item of links) {
    const [from, to] = [discOf(item.source), discOf(item.target)];
    const text = picture.captionOf(item);
    const length = textWidth(text, FONT_SIZE.edge);
    if (!isLoop(item) && length + 16 > distanceBetween(from, to) - from.radius - to.radius) continue;
    const angle = isLoop(item) ? 0 : Math.atan((to.y - from.y) / (to.x - from.x));
    const [cos, sin] = [Math.abs(Math.cos(angle)), Math.abs(Math.sin(angle))];
    // Few edges are all named: the boxes of slanted captions overlap long before their text does.
    const reach = picture.links.length > FEW_EDGES ? length : length / 4;
    const [width, height] = [reach * cos + FONT_SIZE.edge * sin, reach * sin + FONT_SIZE.edge * cos];
    place({
      item,
      text,
      ...pointOn(curveOf(item, from, to), 0.5),
      slope: (angle * 180) / Math.PI,
      width,
      height,
    });
  }
  return placed;
}

/** Below (1) and above (-1), with first the side on which a caption would hide fewer arrows. */
function sidesOf(dot: Dot): number[] {
  const links = dot.links.slice(0, FEW_EDGES);
  const crowding = (side: number) =>
    links.filter(({ source, target }) => {
      const other = source === dot ? target : source;
      return other === dot ? side < 0 : side * (other.y - dot.y) > 0.7 * Math.abs(other.x - dot.x);
    }).length;
  return crowding(1) > crowding(-1) ? [-1, 1] : [1, -1];
}

function overlap(a: Box, b: Box): boolean {
  return 2 * Math.abs(a.x - b.x) < a.width + b.width && 2 * Math.abs(a.y - b.y) < a.height + b.height;
}
