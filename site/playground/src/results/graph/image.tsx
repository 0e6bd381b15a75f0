import { render } from "preact";
import { svgPoint } from "../../ui/geometry";
import { figure, printable, textWidth } from "../../ui/short-text";
import { theme } from "../../ui/theme";
import { pacer } from "../pacer";
import { boundsOf, scaleAt } from "./camera";
import { Captions, FEW_EDGES, FONT_SIZE } from "./captions";
import { type Curve, curveOf, type Disc, pointBeforeEnd } from "./curves";
import { opacityOfMany } from "./detail";
import { NO_FOCUS } from "./focus";
import { type Dot, isLoop, type Link } from "./items";
import type { Picture } from "./picture";

export type ImageFormat = "PNG" | "SVG";

const MOST_ZOOM = 1.3;
const MOST_SIDE = 2400;
const MARGIN = 100;
const KEY = { line: 20, most: 12 };
const ARROW = 7;
const MOST_NAMED = 2000;
/** An element for each edge would be slow to make, and one for them all slow to paint. */
const EDGES_PER_PATH = 50;
/** Phones refuse a larger canvas. */
const MOST_PIXELS = 16_000_000;

/** The whole picture with a key to it, whatever part is in view. Every edge has its curve and its arrow. */
export async function imageOf(picture: Picture, format: ImageFormat): Promise<Blob> {
  const bounds = boundsOf(picture.dots);
  const zoom = Math.min(MOST_ZOOM, MOST_SIDE / Math.max(bounds.width, bounds.height));
  const key = keyOf(picture);
  const keyWidth = Math.max(0, ...key.map(({ text }) => textWidth(text, FONT_SIZE.vertex) + 2 * KEY.line));
  const width = Math.ceil(keyWidth + bounds.width * zoom + 2 * MARGIN);
  const height = Math.ceil(Math.max(bounds.height * zoom + 2 * MARGIN, (key.length + 2) * KEY.line));
  const discOf = (dot: Dot): Disc => ({
    x: keyWidth + MARGIN + (dot.x - bounds.x) * zoom,
    y: MARGIN + (dot.y - bounds.y) * zoom,
    radius: picture.radiusOf(dot) * scaleAt(zoom),
  });
  const { links, bySize } = picture;
  const edges = await edgePaths(links, discOf, ARROW * Math.max(0.5, scaleAt(zoom)));
  const opacity = links.length < 100 ? 1 : Math.max(0.15, opacityOfMany(links.length));
  const paint = theme.palette();

  const holder = document.createElement("div");
  render(
    <svg {...{ width, height }} viewBox={`0 0 ${width} ${height}`} font-family={theme.token("sans")}>
      <title>A graph drawn by Ebb</title>
      <rect {...{ width, height }} fill={paint("panel")} />
      <g fill="none" stroke={paint("heap")} stroke-opacity={opacity}>
        {edges.map(({ lines }) => (
          <path class="lines" d={lines} />
        ))}
      </g>
      <g fill={paint("heap")} fill-opacity={opacity}>
        {edges.map(({ arrows }) => (
          <path class="arrows" d={arrows} />
        ))}
      </g>
      <g stroke={paint("panel")} stroke-width={Math.min(1.5, scaleAt(zoom))}>
        {bySize.toReversed().map((dot) => {
          const { x, y, radius } = discOf(dot);
          const fill = paint(picture.colourOf(dot));
          return (
            <circle class="vertex" cx={x.toFixed(1)} cy={y.toFixed(1)} r={radius.toFixed(1)} fill={fill} />
          );
        })}
      </g>
      <Captions
        {...{ picture, discOf }}
        focus={NO_FOCUS}
        dots={bySize.slice(0, MOST_NAMED)}
        links={links.length <= FEW_EDGES ? links : []}
      />
      {key.map(({ text, colour }, n) => (
        <g transform={`translate(${KEY.line} ${(n + 1) * KEY.line})`}>
          {colour && <circle r={5} fill={paint(colour)} />}
          <text x={colour ? 11 : -5} dy="0.35em" font-size={FONT_SIZE.vertex} fill={paint("ink")}>
            {text}
          </text>
        </g>
      ))}
    </svg>,
    holder,
  );
  const svg = new Blob([new XMLSerializer().serializeToString(holder.firstChild as Node)], {
    type: "image/svg+xml",
  });
  render(null, holder);
  return format === "SVG" ? svg : rasterise(svg, width, height);
}

function keyOf({ colouring, sizing }: Picture): { text: string; colour?: string }[] {
  const swatches = colouring.swatches
    .filter(({ dots }) => dots.some(({ hidden }) => !hidden))
    .slice(0, KEY.most);
  const sizes =
    sizing && `Size: ${printable(sizing.source.title)}, ${figure(sizing.least)} to ${figure(sizing.most)}`;
  return [
    { text: `Colour: ${printable(colouring.source.title)}` },
    ...swatches.map(({ name, colour }) => ({ text: printable(name), colour })),
    ...(sizes ? [{ text: sizes }] : []),
  ];
}

async function edgePaths(links: Link[], discOf: (dot: Dot) => Disc, arrow: number) {
  const pace = pacer();
  const paths = [];
  for (let start = 0; start < links.length; start += EDGES_PER_PATH) {
    const path = { lines: "", arrows: "" };
    for (const link of links.slice(start, start + EDGES_PER_PATH)) {
      const to = discOf(link.target);
      const curve = curveOf(link, discOf(link.source), to);
      const isStraight = link.parallels.length === 1 && !isLoop(link);
      path.lines += `M${svgPoint(curve[0])}${isStraight ? `L${svgPoint(to)}` : `C${curve.slice(1).map(svgPoint).join(" ")}`}`;
      path.arrows += arrowOf(curve, to.radius + 1, arrow);
    }
    paths.push(path);
    await pace();
  }
  return paths;
}

/** An arrowhead whose tip is `gap` from the curve's end. */
function arrowOf(curve: Curve, gap: number, length: number): string {
  const [tip, behind] = [pointBeforeEnd(curve, gap), pointBeforeEnd(curve, gap + length)];
  const angle = Math.atan2(behind.y - tip.y, behind.x - tip.x);
  const corner = (turn: number) =>
    svgPoint({ x: tip.x + length * Math.cos(angle + turn), y: tip.y + length * Math.sin(angle + turn) });
  return `M${svgPoint(tip)}L${corner(0.4)} ${corner(-0.4)}Z`;
}

async function rasterise(svg: Blob, width: number, height: number): Promise<Blob> {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(svg) });
  try {
    await image.decode();
    const density = Math.min(2, Math.sqrt(MOST_PIXELS / (width * height)));
    const canvas = new OffscreenCanvas(Math.floor(width * density), Math.floor(height * density));
    canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
    return await canvas.convertToBlob();
  } finally {
    URL.revokeObjectURL(image.src);
  }
}
