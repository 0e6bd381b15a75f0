import { EbbError } from "ebbgraph";
import { type Experiment, listExperiments, type Report, type RunOptions, runExperiment } from "ebbgraph/lab";
import { isTextRecord } from "../editor/draft";
import { Model } from "../model";
import { type Graph, graphInUse } from "../session/catalog";
import { quoteName } from "../session/quote";
import type { Session } from "../session/session";
import { readStored, type Scope, writeStored } from "../stored";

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
  #unkept = false;

  constructor() {
    super();
    addEventListener("beforeunload", (event) => this.#unkept && event.preventDefault());
  }

  async load(session: Session): Promise<void> {
    this.#session = session;
    if (this.stations.length > 0) return;
    try {
      const experiments = await listExperiments();
      this.stations = experiments.map((experiment) => {
        const { values, onCopy } = recall(experiment);
        return { experiment, values: { ...defaults(experiment), ...values }, onCopy };
      });
      this.failure = undefined;
    } catch (error) {
      this.failure = toFailure(error);
    }
    this.changed();
  }

  /** The graph in which a copy would be measured. */
  get graph(): Graph | undefined {
    return this.#session && graphInUse(this.#session.catalog);
  }

  enter(station: Station, values: Record<string, string>): void {
    station.values = { ...station.values, ...values };
    this.#unkept = !keep(station);
    this.changed();
  }

  restore(station: Station): void {
    station.onCopy = false;
    this.enter(station, defaults(station.experiment));
  }

  /** The example's set-up and statement make no sense on the visitor's own data, so others stand in for them. */
  startFromCopy(station: Station, onCopy: boolean): void {
    const forCopy = { setup: "", statement: FOR_ANY_GRAPH };
    const original = defaults(station.experiment);
    const [from, to] = onCopy ? [original, forCopy] : [forCopy, original];
    for (const name of ["setup", "statement"] as const) {
      if (station.values[name] === from[name]) station.values[name] = to[name] ?? "";
    }
    station.onCopy = onCopy;
    this.enter(station, {});
  }

  async run(station: Station): Promise<void> {
    if (this.running) return;
    const running = { station, abort: new AbortController(), fraction: 0, doing: "Starting" };
    this.running = running;
    Object.assign(station, { report: undefined, failure: undefined, cancelled: false });
    this.changed();
    try {
      const { from, values } = await this.#startOf(station);
      await runExperiment(station.experiment.name, values, {
        from,
        signal: running.abort.signal,
        onProgress: ({ fraction, doing, report }) => {
          if (report) station.report = report;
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

  /** A copy opens in the graph main, so the set-up first goes to the graph that is in use now. */
  async #startOf({ onCopy, values }: Station): Promise<Pick<Station, "values"> & Pick<RunOptions, "from">> {
    const session = this.#session;
    if (!onCopy || !session) return { values };
    return session.perform("Copying", async (database) => ({
      from: await database.save(),
      values: { ...values, setup: `USE ${quoteName(session.graph)}; ${values.setup}` },
    }));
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

/** What the visitor has changed of an experiment. */
type Entries = Pick<Station, "values" | "onCopy">;

/** A reloaded tab has its own entries, and a new tab the latest. */
function recall({ name }: Experiment): Entries {
  const isValid = (value: unknown) => isTextRecord(Object(value).values);
  const read = (scope: Scope) => readStored<Entries>(`lab.${name}`, isValid, scope);
  return read("tab") ?? read("browser") ?? { values: {} };
}

function keep({ experiment, values, onCopy }: Station): boolean {
  const original = defaults(experiment);
  const changed = Object.entries(values).filter(([name, value]) => value !== original[name]);
  const write = (scope: Scope) =>
    writeStored(`lab.${experiment.name}`, { values: Object.fromEntries(changed), onCopy }, scope);
  return [write("tab"), write("browser")].includes(true);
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
