import type { Inspection } from "ebbgraph";
import { Model } from "../model";
import type { Frame, Point, Scene } from "./point";
import { bytesOf, isSame, type Selection } from "./selection";
import { Trace } from "./trace";

/** Which run, moment and selection the views of memory show. */
export class Focus extends Model {
  /** The last run's stays until the next has something to draw, or each run would begin with a blink. */
  trace = new Trace();
  /** The run that others are compared with. */
  pinned: Trace | undefined;
  /** The latest look at the database. */
  live: Inspection | undefined;
  selection: Selection | undefined;
  /** While a script runs, both of the words mean its latest moment. */
  moment: Point | "Peak" | "Now" = "Peak";
  /** The moment under the pointer, which is shown in place of `moment` while it is there. */
  pointed: Point | undefined;
  /** Whether the statement is paused at the trace's latest moment. */
  paused = false;
  /** Whether the plan and the contexts stand in the place of the results. */
  showsPlan = false;
  /** Whether runs are recorded. One that is stepped always is. */
  records = true;

  /** The moment that the visitor has picked, if any. */
  get picked(): Point | undefined {
    return this.pointed ?? (typeof this.moment === "object" ? this.moment : undefined);
  }

  /** The recorded moment that is shown. There is none while the database is shown as it is now. */
  get frame(): Frame | undefined {
    const { picked, trace } = this;
    if (picked) return "inspection" in picked ? (picked as Frame) : trace.recording.at(picked);
    if (!trace.isOver) return this.paused ? trace.recording.frames.at(-1) : undefined;
    return this.moment === "Peak" ? trace.recording.peak : undefined;
  }

  get scene(): Scene | undefined {
    const { frame, live, trace } = this;
    if (frame) return frame;
    if (trace.isOver || !trace.latest)
      return live && { inspection: live, source: undefined, activity: undefined };
    const inspection = live ?? trace.recording.frames.at(-1)?.inspection;
    return inspection && { inspection, source: trace.latest.source, activity: trace.activity };
  }

  /** Turns to a run. Operators and contexts end with theirs, so only a series stays selected. */
  follow(trace: Trace, paused = false): void {
    if (trace !== this.trace) {
      Object.assign(this, { trace, moment: "Peak", pointed: undefined });
      if (this.selection?.kind !== "series") this.selection = undefined;
    }
    if (paused !== this.paused) this.live = trace.recording.frames.at(-1)?.inspection ?? this.live;
    this.paused = paused;
  }

  /** Selects, or if that is the selection already, lets go of it. */
  toggle(selection: Selection): void {
    this.select(isSame(selection, this.selection) ? undefined : selection);
  }

  /** Operators of another statement than the one shown bring the moment at which they held the most. */
  select(selection: Selection | undefined): void {
    this.selection = selection;
    if (selection?.kind === "operators" && selection.source !== this.scene?.source) {
      const frames = this.trace.recording.frames.filter(({ source }) => source === selection.source);
      const held = frames.map((frame) => bytesOf(selection, frame).all);
      this.moment = frames[held.lastIndexOf(Math.max(...held))] ?? this.moment;
    }
    this.changed();
  }

  set(
    change: Partial<Pick<Focus, "pinned" | "live" | "moment" | "pointed" | "showsPlan" | "records">>,
  ): void {
    Object.assign(this, change);
    this.changed();
  }
}
