import { EbbError } from "ebbgraph";
import { type Experiment, listExperiments, type Report, runExperiment } from "ebbgraph/lab";
import { Model } from "../model";
import { quoteName } from "../session/quote";
import type { Session } from "../session/session";

const FOR_ANY_GRAPH = "MATCH (a)-->(b)\nRETURN id(a), id(b) ORDER BY id(b)";

export interface Failure {
  message: string;
  excerpt?: string | undefined;
  column?: number | undefined;
}

/** An experiment, with what the visitor has entered and what came of its last run. */
export interface Station {
  readonly experiment: Experiment;
  values: Record<string, string>;
  /** Whether each run starts from a copy of the playground's database. */
  onCopy?: boolean;
  /** It has no findings while it is running, or if it was cancelled. */
  report?: Report;
  failure?: Failure;
  cancelled?: boolean;
}

export interface Running {
  readonly station: Station;
  readonly abort: AbortController;
  fraction: number;
  doing: string;
}

/** The lab's state. It runs one experiment at a time, since two would disturb each other's times. */
class Bench extends Model {
  stations: Station[] = [];
  running: Running | undefined;
  failure: Failure | undefined;

  #session: Session | undefined;

  async load(session: Session): Promise<void> {
    this.#session = session;
    if (this.stations.length > 0) return;
    try {
      const experiments = await listExperiments();
      this.stations = experiments.map((experiment) => ({ experiment, values: defaults(experiment) }));
      this.failure = undefined;
    } catch (error) {
      this.failure = toFailure(error);
    }
    this.changed();
  }

  enter(station: Station, values: Record<string, string>): void {
    station.values = { ...station.values, ...values };
    this.changed();
  }

  restore(station: Station): void {
    station.onCopy = false;
    this.enter(station, defaults(station.experiment));
  }

  /** The example's set-up and statement make no sense on the visitor's own data, so others stand in for them. */
  startFromCopy(station: Station, onCopy: boolean): void {
    const graph = this.#session?.graph ?? "main";
    const forCopy = { setup: graph === "main" ? "" : `USE ${quoteName(graph)}`, statement: FOR_ANY_GRAPH };
    const original = defaults(station.experiment);
    const [from, to] = onCopy ? [original, forCopy] : [forCopy, original];
    for (const name of ["setup", "statement"] as const) {
      if (station.values[name] === from[name]) station.values[name] = to[name] ?? "";
    }
    station.onCopy = onCopy;
    this.changed();
  }

  async run(station: Station): Promise<void> {
    if (this.running) return;
    const running = { station, abort: new AbortController(), fraction: 0, doing: "Starting" };
    this.running = running;
    Object.assign(station, { failure: undefined, cancelled: false });
    this.changed();
    let accepted = false;
    try {
      await runExperiment(station.experiment.name, station.values, {
        from: station.onCopy
          ? await this.#session?.perform("Copying", (database) => database.save())
          : undefined,
        signal: running.abort.signal,
        onProgress: ({ fraction, doing, report }) => {
          // The last results stay until the parameters have been accepted.
          if (report || !accepted) station.report = report;
          accepted = true;
          Object.assign(running, { fraction, doing });
          this.progressed();
        },
      });
    } catch (error) {
      if (running.abort.signal.aborted) station.cancelled = true;
      else station.failure = toFailure(error);
    }
    this.running = undefined;
    this.changed();
  }
}

/** It outlives the view, so results are still there after a visit to the editor. */
export const bench = new Bench();

export function defaults({ parameters }: Experiment): Record<string, string> {
  const shown = parameters.map(({ name, kind, default: value }) => [
    name,
    kind === "integer" ? Number(value).toLocaleString("en") : value,
  ]);
  return Object.fromEntries(shown);
}

function toFailure(error: unknown): Failure {
  const text = error instanceof Error ? error.message : String(error);
  if (!(error instanceof EbbError)) return { message: text };
  return {
    message: error.line ? `${text} (line ${error.line})` : text,
    excerpt: error.excerpt,
    column: error.column,
  };
}
