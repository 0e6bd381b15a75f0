import type { Inspection, QueryOptions, Sample, SpillStorage } from "ebbgraph";

const MOST_POINTS = 600;
const MOST_SPANS = 100;

/** Gives some width to a statement that was too quick for the browser's clock. */
const LEAST_MS = 0.01;

/** The end takes no time, so it is drawn this share of the run wide. */
const END_SHARE = 0.04;

/** A place in a run, on either axis of the chart. */
export interface Moment {
  /** Time in the engine since the script began. */
  ms: number;
  /** The work since then, in units of about one row through one operator. */
  rows: number;
}

/** The bytes in each series of the chart. */
export interface Sizes {
  scratch: number;
  statement: number;
  undo: number;
  /** The three above together. */
  working: number;
  graph: number;
  heap: number;
  linear: number;
}

export interface Point extends Moment, Sizes {
  /** The start of the statement's text. */
  text: string;
}

/** The stretch of a statement in which it wrote to temporary storage. */
export interface Spill {
  from: Moment;
  to: Moment;
}

const ORIGIN: Moment = { ms: 0, rows: 0 };

/** The samples of a script's statements, end to end. A long trace keeps the highest of each stretch. */
export class Trace {
  points: Point[] = [];
  /** How many samples it has been given. */
  sampleCount = 0;
  latest: Point | undefined;
  /** The sample with the most working memory. Its parts add up, as their separate peaks would not. */
  peak: Point | undefined;
  /** What was left once the script had ended, and its last statement had committed or rolled back. */
  end: Point | undefined;
  /** The tree and the blocks when working memory was within an eighth of its peak. */
  nearPeak: { at: Point; inspection: Inspection } | undefined;
  /** Where each of the first statements began. */
  readonly starts: Moment[] = [];
  readonly spills: Spill[] = [];
  spilled: { bytes: number; storage: SpillStorage } | undefined;
  /** `work_mem` as it was at the peak, and `memory_limit` as at the latest sample, where it may have ended the run. */
  limits: { workMem: number; memoryLimit: number } | undefined;
  /** The least time between the stretches that keep a point each. */
  #stretchMs = 0;

  /** Begins a statement, and gives the options with which to run it. */
  watch(
    statement: string,
    onSample: (sample: Sample) => void,
  ): Pick<QueryOptions, "onSample" | "fineSamples" | "inspectFrom"> {
    const began = this.latest ?? ORIGIN;
    const text = statement.slice(0, 120);
    if (this.starts.length < MOST_SPANS) this.starts.push(began);
    let spilledBytes = 0;
    return {
      inspectFrom: Math.ceil(((this.nearPeak?.at.working ?? 0) * 9) / 8),
      fineSamples: true,
      onSample: (sample) => {
        const point = toPoint(sample, began, text);
        if (sample.spilled_bytes > spilledBytes) this.#noteSpill(point, sample, spilledBytes);
        spilledBytes = sample.spilled_bytes;
        const isPeak = point.working >= (this.peak?.working ?? 0);
        if (isPeak) this.peak = point;
        const workMem = this.limits && !isPeak ? this.limits.workMem : sample.work_mem;
        this.limits = { workMem, memoryLimit: sample.memory_limit };
        if (sample.inspection) this.nearPeak = { at: point, inspection: sample.inspection };
        this.#add(point);
        onSample(sample);
      },
    };
  }

  /** Ends the trace with a look at the idle database. */
  finish(inspection: Inspection): void {
    if (!this.latest) return;
    const { ms, rows } = this.latest;
    const place = { ms: ms * (1 + END_SHARE), rows: Math.ceil(rows * (1 + END_SHARE)) };
    this.end = { ...place, ...sizesOf(inspection), text: "" };
    this.points.push(this.end);
    this.sampleCount++;
  }

  #noteSpill(to: Moment, sample: Sample, earlierBytes: number): void {
    const bytes = (this.spilled?.bytes ?? 0) + sample.spilled_bytes - earlierBytes;
    this.spilled = { bytes, storage: sample.spill_storage };
    const last = this.spills.at(-1);
    if (last && (earlierBytes > 0 || this.spills.length === MOST_SPANS)) last.to = to;
    else this.spills.push({ from: this.latest ?? ORIGIN, to });
  }

  #add(point: Point): void {
    this.sampleCount++;
    this.latest = point;
    // A sample is drawn across the step that it ended, so the first reaches back to the start.
    if (this.points.length === 0) this.points.push({ ...point, ...ORIGIN });
    this.#keep(point);
    if (this.points.length <= MOST_POINTS) return;
    this.#stretchMs = (2 * point.ms) / MOST_POINTS;
    for (const kept of this.points.splice(1)) this.#keep(kept);
  }

  #keep(point: Point): void {
    const last = this.points.at(-1) as Point;
    const stretch = ({ ms }: Point) => (this.#stretchMs ? Math.ceil(ms / this.#stretchMs) : ms);
    if (stretch(last) !== stretch(point)) this.points.push(point);
    else if (point.working >= last.working) this.points[this.points.length - 1] = point;
  }
}

export function sizesOf({ contexts, go_heap_bytes, linear_bytes }: Inspection): Sizes {
  const sums = { graph: 0, undo: 0, statement: 0, scratch: 0, other: 0 };
  for (const { family, total_bytes } of contexts) sums[family] += total_bytes;
  const { graph, undo, statement, scratch } = sums;
  const working = scratch + statement + undo;
  return { graph, undo, statement, scratch, working, heap: go_heap_bytes, linear: linear_bytes };
}

function toPoint(sample: Sample, began: Moment, text: string): Point {
  const { scratch, statement, undo } = sample.contexts;
  return {
    ms: began.ms + Math.max(sample.stats.elapsed_ms, LEAST_MS),
    rows: began.rows + Math.max(sample.work, 1),
    text,
    ...sample.contexts,
    working: scratch + statement + undo,
    heap: sample.go_heap_bytes,
    linear: sample.linear_bytes,
  };
}
