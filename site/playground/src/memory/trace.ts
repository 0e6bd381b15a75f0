import type {
  Trace as Activity,
  Inspection,
  QueryOptions,
  Sample,
  ScriptStatement,
  SpillStorage,
} from "ebbgraph";
import { type Moment, type Point, type Sizes, sizesOf } from "./point";
import { Recording } from "./recording";

const MOST_POINTS = 600;
const MOST_SPANS = 100;

/** Sets apart the samples that were too close for the browser's clock, or had no work between them. */
const LEAST_STEP: Moment = { ms: 0.01, rows: 1 };

/** The end takes no time, so it is drawn this share of the run wide. */
const END_SHARE = 0.04;

/** The stretch of a statement in which it wrote to temporary storage. */
export interface Spill {
  from: Moment;
  to: Moment;
}

/** Something that befell the memory, which the chart names. */
export interface Mark {
  at: Point;
  kind: "spill" | "commit" | "rollback" | "refusal";
  name: string;
}

/** How closely a statement is followed: by its operators, by a look at its peak, or by samples alone. */
export type Detail = "traced" | "peak" | "samples";

const ORIGIN: Moment = { ms: 0, rows: 0 };
const NOTHING: Sizes = { scratch: 0, statement: 0, undo: 0, working: 0, graph: 0, heap: 0, linear: 0 };

/** The samples of a script's statements, end to end. A long trace keeps the highest of each stretch. */
export class Trace {
  points: Point[] = [];
  readonly recording = new Recording();
  /** Whether the recording is of every statement. */
  isWhole = true;
  isOver = false;
  /** How many samples it has been given. */
  sampleCount = 0;
  latest: Point | undefined;
  /** What the statement was doing at the latest sample. */
  activity: Activity | undefined;
  /** The sample with the most working memory. Its parts add up, as their separate peaks would not. */
  peak: Point | undefined;
  /** Each series at its own peak. */
  readonly highest = { ...NOTHING };
  /** What was left once the script had ended, and its last statement had committed or rolled back. */
  end: Point | undefined;
  /** Where each of the first statements began. */
  readonly starts: Moment[] = [];
  readonly spills: Spill[] = [];
  readonly marks: Mark[] = [];
  spilled: { bytes: number; storage: SpillStorage } | undefined;
  /** `work_mem` as it was at the peak, and `memory_limit` as at the latest sample, where it may have ended the run. */
  limits: { workMem: number; memoryLimit: number } | undefined;
  /** The least time between the stretches that keep a point each. */
  #stretchMs = 0;

  /** Whether the run ended at memory_limit. */
  get refused(): boolean {
    return this.marks.at(-1)?.kind === "refusal";
  }

  /** The moments that can be picked. */
  get stops(): Point[] {
    return this.isWhole ? this.recording.frames : this.points;
  }

  /** Begins a statement, and gives the options with which to run it. */
  watch(
    source: ScriptStatement,
    detail: Detail,
    onSample: (sample: Sample) => void,
  ): Pick<QueryOptions, "onSample" | "fineSamples" | "inspectFrom" | "trace"> {
    const began = this.latest ?? ORIGIN;
    if (this.starts.length < MOST_SPANS) this.starts.push(began);
    this.isWhole &&= detail === "traced";
    let before: Sample | undefined;
    return {
      inspectFrom:
        detail === "samples" ? undefined : Math.ceil(((this.recording.peak?.working ?? 0) * 9) / 8),
      fineSamples: true,
      trace: detail === "traced",
      onSample: (sample) => {
        const { inspection, trace: activity } = sample;
        const point = this.#toPoint(sample, began, source);
        if (sample.spilled_bytes > (before?.spilled_bytes ?? 0)) this.#noteSpill(point, sample, before);
        before = sample;
        const isPeak = point.working >= (this.peak?.working ?? 0);
        if (isPeak) this.peak = point;
        const workMem = this.limits && !isPeak ? this.limits.workMem : sample.work_mem;
        this.limits = { workMem, memoryLimit: sample.memory_limit };
        this.activity = activity;
        if (inspection) this.recording.add({ ...point, inspection, activity });
        this.#add(point);
        onSample(sample);
      },
    };
  }

  /** Names what became of the statement that has just ended. */
  conclude(kind: Exclude<Mark["kind"], "spill">): void {
    const at = this.latest;
    if (!at) return;
    const isCliff = at.undo > at.working / 2 && at.undo > this.highest.working / 4;
    this.#mark({ at, kind, name: kind === "refusal" ? "refused" : isCliff ? `${kind} frees undo` : kind });
  }

  /** Ends the trace, with a look at the idle database unless the engine has stopped. */
  finish(inspection: Inspection | undefined): void {
    this.isOver = true;
    if (!this.latest || !inspection) return;
    const { ms, rows } = this.latest;
    const place = { ms: ms * (1 + END_SHARE), rows: Math.ceil(rows * (1 + END_SHARE)) };
    this.end = { ...place, ...sizesOf(inspection), source: undefined };
    this.points.push(this.end);
    if (this.recording.peak) this.recording.add({ ...this.end, inspection, activity: undefined });
    this.sampleCount++;
  }

  #toPoint(sample: Sample, began: Moment, source: ScriptStatement): Point {
    const { contexts, inspection, trace, stats, work } = sample;
    const last = this.latest ?? ORIGIN;
    // An inspection reads Go's heap more often than a sample does.
    const heap = inspection?.go_heap_bytes ?? (trace && this.latest?.heap) ?? sample.go_heap_bytes;
    return {
      ms: Math.max(began.ms + stats.elapsed_ms, last.ms + LEAST_STEP.ms),
      rows: Math.max(began.rows + work, last.rows + LEAST_STEP.rows),
      source,
      ...contexts,
      working: contexts.scratch + contexts.statement + contexts.undo,
      heap,
      linear: inspection?.linear_bytes ?? sample.linear_bytes,
    };
  }

  #noteSpill(to: Point, sample: Sample, before: Sample | undefined): void {
    const earlierBytes = before?.spilled_bytes ?? 0;
    const bytes = (this.spilled?.bytes ?? 0) + sample.spilled_bytes - earlierBytes;
    this.spilled = { bytes, storage: sample.spill_storage };
    const last = this.spills.at(-1);
    if (last && (earlierBytes > 0 || this.spills.length === MOST_SPANS)) last.to = to;
    else this.spills.push({ from: this.latest ?? ORIGIN, to });

    const { operators = [], spilled = [] } = sample.trace ?? {};
    const names = operators
      .filter((_, index) => spilled[index] && !before?.trace?.spilled[index])
      .map(({ writes, operator }) => `${writes ? "undo" : operator} spills`);
    if (names.length === 0 && earlierBytes === 0) names.push("spill");
    for (const name of new Set(names)) this.#mark({ at: this.latest ?? to, kind: "spill", name });
  }

  /** Once there are too many, the last is replaced, so that the run's end is always named. */
  #mark(mark: Mark): void {
    this.marks[Math.min(this.marks.length, MOST_SPANS)] = mark;
  }

  #add(point: Point): void {
    this.sampleCount++;
    this.latest = point;
    for (const key of Object.keys(NOTHING) as (keyof Sizes)[])
      this.highest[key] = Math.max(this.highest[key], point[key]);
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
