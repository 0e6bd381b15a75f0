import { invalidArgument } from "./error.js";
import { type Slice, tracedPace } from "./runtime/slice.js";
import { Stepper, stopAt } from "./stepper.js";
import type { Task } from "./task.js";
import type { TracedOperator } from "./types.js";
import type { Request, WireTrace } from "./wire/messages.js";

/** A step that meets no batch ends after this much work, so that every step is prompt. */
const STEP_BUDGET = 100_000;

const ONE_STEP: Partial<Request> = {
  sample: true,
  budget: STEP_BUDGET,
  by_batch: true,
  inspect: true,
  alone: true,
};

/** Paces one traced statement. */
export class Tracer {
  readonly #stepper: Stepper | undefined;
  #operators: TracedOperator[] = [];
  #latest: WireTrace | undefined;
  #work = 0;
  /** Whether the last slice was a single step, which ended where the statement can wait. */
  #isAtStop = false;

  constructor(stepper: Stepper | undefined) {
    if (stepper !== undefined && !(stepper instanceof Stepper))
      throw invalidArgument("stepper must be a Stepper");
    this.#stepper = stepper;
  }

  async advance(task: Task): Promise<Slice> {
    const stepper = this.#stepper;
    if (this.#isAtStop && stepper?.stepping) await stopAt(stepper, (released) => task.hold(released));
    const isStep = stepper?.stepping === true && canWait(this.#latest);
    const slice = await task.advance(isStep ? ONE_STEP : tracedPace(this.#work, this.#latest));
    for (const { sample } of slice.samples) this.#complete(sample.trace as WireTrace);
    this.#work = slice.reply.work ?? 0;
    this.#isAtStop = isStep && canWait(this.#latest);
    return slice;
  }

  /** Makes a trace that came from the engine a `Trace`. */
  #complete(trace: WireTrace): void {
    this.#operators = trace.operators?.map(({ step, ...rest }) => ({ ...step, ...rest })) ?? this.#operators;
    this.#latest = trace;
    Object.assign(trace, { operators: this.#operators });
  }
}

/** A commit is never left half done: what a pause shows can then always be cancelled. */
function canWait(trace: WireTrace | undefined): boolean {
  return trace?.stage !== "committing" && trace?.stage !== "ended";
}
