import { Ebb, type Sample, Stepper } from "ebbgraph";
import { Model } from "../model";

export const VERTICES = 100_000;
const SETUP = `UNWIND range(1, ${VERTICES}) AS i CREATE (:Item {id: i, name: 'new'})`;
export const UPDATE = "MATCH (n:Item) SET n.name = 'item ' + toString(n.id)";

/** The update takes a few milliseconds, so it waits this long after each step, to be seen. */
const STEP_MS = 16;

/** The update under one value of scratch_lifetime. */
export class Lane {
  /** The scratch after each batch, against the vertices that have been updated. */
  curve = { x: [0], scratch: [0] };
  latest: Sample | undefined;

  constructor(readonly lifetime: "statement" | "row") {}

  get highest(): number {
    return Math.max(...this.curve.scratch);
  }

  add(sample: Sample): void {
    const { x, scratch } = this.curve;
    const updated = sample.stats.properties_set;
    this.latest = sample;
    if (updated === x.at(-1)) return;
    this.curve = { x: [...x, updated], scratch: [...scratch, sample.contexts.scratch] };
  }
}

/** Runs the same update in two scratch databases, a step at a time in both. The setting changes no batch, so they end together. */
export class Race extends Model {
  readonly lanes = [new Lane("statement"), new Lane("row")] as const;
  stage: "preparing" | "running" | "over" = "preparing";
  failure: unknown;
  readonly #abort = new AbortController();

  /** Never rejects, and gives both databases back. */
  async run(): Promise<void> {
    const steppers: Stepper[] = this.lanes.map(() => new Stepper(() => this.#stepTogether(steppers)));
    await Promise.all(this.lanes.map((lane, index) => this.#runLane(lane, steppers[index] as Stepper)));
    this.stage = "over";
    this.changed();
  }

  stop(): void {
    this.#abort.abort();
  }

  #stepTogether(steppers: Stepper[]): void {
    if (!steppers.every(({ paused }) => paused)) return;
    this.stage = "running";
    this.changed();
    setTimeout(() => {
      for (const stepper of steppers) stepper.step();
    }, STEP_MS);
  }

  async #runLane(lane: Lane, stepper: Stepper): Promise<void> {
    const { signal } = this.#abort;
    let database: Ebb | undefined;
    stepper.pause();
    try {
      database = await Ebb.open({ signal });
      await database.query(SETUP, {}, { signal });
      await database.query(`SET scratch_lifetime = ${lane.lifetime}`);
      await database.query(UPDATE, {}, { signal, stepper, onSample: (sample) => lane.add(sample) });
    } catch (error) {
      if (!signal.aborted) this.failure = error;
      this.stop();
    }
    await database?.close();
  }
}
