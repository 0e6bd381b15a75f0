import { type Ebb, EbbError, type Params } from "ebbgraph";
import { Trace } from "../memory/trace";
import { Outcome } from "../results/outcome";

export interface Failure {
  error: unknown;
  cancelled: boolean;
  /** Absent if no statement had begun. */
  outcome?: Outcome;
  /** Where the error is in the script, from one and in code points. */
  place?: Place;
}

export interface Place {
  line: number;
  column: number;
}

/** One run of the editor's script: its statements in turn, up to the first that fails. */
export class ScriptRun {
  running = true;
  statementCount = 0;
  readonly outcomes: Outcome[] = [];
  readonly trace = new Trace();
  failure: Failure | undefined;
  readonly #abort = new AbortController();

  constructor(
    readonly script: string,
    readonly params?: Params,
  ) {}

  cancel(): void {
    this.#abort.abort();
  }

  /** Never rejects: what goes wrong is in `failure`. */
  async execute(opening: Promise<Ebb>, onProgress: () => void): Promise<void> {
    try {
      const database = await opening;
      const statements = await database.split(this.script);
      this.statementCount = statements.length;
      for (const [index, statement] of statements.entries()) {
        const outcome = new Outcome(index + 1, statement, this.outcomes);
        this.outcomes.push(outcome);
        await this.#runStatement(database, outcome, onProgress);
      }
    } catch (error) {
      const outcome = this.outcomes.at(-1);
      const cancelled = error instanceof EbbError && error.class === "Cancelled";
      this.failure = { error, cancelled, outcome, place: outcome && placeInScript(outcome.statement, error) };
    }
    this.running = false;
  }

  async #runStatement(database: Ebb, outcome: Outcome, onProgress: () => void): Promise<void> {
    const { text } = outcome.statement;
    const watching = this.trace.watch(text, ({ stats }) => {
      outcome.stats = stats;
      onProgress();
    });
    const options = { cells: "exact", signal: this.#abort.signal, ...watching } as const;
    for await (const batch of database.stream(text, this.params, options)) {
      outcome.add(batch);
      onProgress();
    }
  }
}

export function placeInScript(start: Place, error: unknown): Place | undefined {
  if (!(error instanceof EbbError) || !error.line || !error.column) return undefined;
  return {
    line: start.line + error.line - 1,
    column: error.line === 1 ? start.column + error.column - 1 : error.column,
  };
}

/** An error's message, as the start of a sentence. */
export function describe(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return message.replace(/^./, (first) => first.toUpperCase());
}
