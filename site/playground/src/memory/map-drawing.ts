import { formatBytes } from "../format";
import { theme } from "../ui/theme";
import type { Region, RegionKind } from "./regions";
import { positionOf, SHEET_HEIGHT, type Sheet } from "./sheet";

const GAP = 2;
/** A block of a few kilobytes must still be seen among hundreds of megabytes. */
const LEAST_WIDTH = 1.5;
const LEAST_LIT_WIDTH = 4;

/** The token and the opacity of each kind, in the order of drawing: the rarest last, so that nothing hides it. */
const PAINTS: Record<RegionKind, [token: string, opacity: number]> = {
  runtime: ["heap", 0.24],
  free: ["edge", 1],
  graph: ["graph", 1],
  other: ["heap", 1],
  undo: ["undo", 1],
  statement: ["statement", 1],
  scratch: ["scratch", 1],
};

/** Neighbouring contexts of one family differ in these. */
const SHADES = [0.88, 0.72, 0.56];
const DIMMED = 0.2;

export interface Emphasis {
  /** It is outlined, and unless some are lit, the other blocks of its context stand out. */
  picked: Region | undefined;
  /** The contexts whose blocks stand out. */
  lit: ReadonlySet<number> | undefined;
}

export function drawMap(
  canvas: HTMLCanvasElement,
  width: number,
  sheet: Sheet,
  regions: Region[],
  { picked, lit = picked && picked.owner >= 0 ? new Set([picked.owner]) : undefined }: Emphasis,
): void {
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(SHEET_HEIGHT * devicePixelRatio);
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  pen.scale(devicePixelRatio, devicePixelRatio);

  const runs = merged(regions, (3 * sheet.lineBytes) / width);
  for (const [kind, [token, opacity]] of Object.entries(PAINTS)) {
    pen.fillStyle = theme.token(token);
    pen.strokeStyle = pen.fillStyle;
    for (const run of runs) {
      if (run.kind !== kind) continue;
      const isOwned = run.owner >= 0;
      const shade = isOwned ? (SHADES[run.owner % SHADES.length] as number) : 1;
      if (lit?.has(run.owner)) continue;
      pen.globalAlpha = opacity * (lit && isOwned ? DIMMED : shade);
      // A free block is an empty box.
      trace(pen, width, sheet, run, kind === "free" ? 0.5 : 0);
      if (kind === "free") pen.stroke();
      else pen.fill();
    }
  }
  pen.globalAlpha = 1;
  for (const run of runs.filter(({ owner }) => lit?.has(owner))) {
    pen.fillStyle = theme.token(PAINTS[run.kind][0]);
    trace(pen, width, sheet, run, 0, LEAST_LIT_WIDTH);
    pen.fill();
  }
  nameFolds(pen, width, sheet);
  if (!picked) return;
  pen.strokeStyle = theme.token("ink");
  pen.lineWidth = 1.25;
  trace(pen, width, sheet, picked);
  pen.stroke();
}

function nameFolds(pen: CanvasRenderingContext2D, width: number, { lines }: Sheet): void {
  Object.assign(pen, { font: `10px ${theme.token("sans")}`, textAlign: "center", textBaseline: "middle" });
  pen.fillStyle = theme.token("muted");
  for (const [n, { bytes, folds }] of lines.entries()) {
    const middle = ((n + 0.5) * SHEET_HEIGHT) / lines.length + 0.5;
    const what = folds?.kind === "free" ? "free" : "of Go runtime";
    if (folds) pen.fillText(`${formatBytes(bytes)} ${what}`, width / 2, middle);
  }
}

/** Joins the neighbours of one owner that are too small to be told apart. */
function merged(regions: Region[], leastBytes: number): Region[] {
  const runs: Region[] = [];
  let isSmall = false;
  for (const region of regions) {
    const last = runs.at(-1);
    if (
      last &&
      isSmall &&
      region.bytes < leastBytes &&
      last.owner === region.owner &&
      last.kind === region.kind
    ) {
      last.bytes = region.address + region.bytes - last.address;
    } else {
      runs.push({ ...region });
    }
    isSmall = region.bytes < leastBytes;
  }
  return runs;
}

/** Makes the path of a region: a piece on each line that it touches. */
function trace(
  pen: CanvasRenderingContext2D,
  width: number,
  sheet: Sheet,
  region: Region,
  inset = 0,
  leastWidth = LEAST_WIDTH,
): void {
  const [from, to] = [positionOf(sheet, region.address), positionOf(sheet, region.address + region.bytes)];
  const height = SHEET_HEIGHT / sheet.lines.length;
  const least = region.kind === "graph" || region.owner < 0 ? leastWidth - LEAST_WIDTH : leastWidth;
  pen.beginPath();
  for (let line = Math.floor(from); line < to && from < to; line++) {
    const left = Math.max(from - line, 0) * width;
    const length = Math.min(to - line, 1) * width - left;
    const drawn = Math.max(length >= 3 ? length - 1 : length, least) - 2 * inset;
    const top = Math.round(line * height) + GAP / 2 + inset;
    const foot = Math.round((line + 1) * height) - GAP / 2 - inset;
    if (drawn > 2 * inset) pen.roundRect(left + inset, top, drawn, foot - top, length >= 6 ? 2 : 0);
  }
}
