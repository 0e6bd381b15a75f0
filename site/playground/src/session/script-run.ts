import {
  type Ebb,
  EbbError,
  type Params,
  type ScriptStatement,
  Stepper,
  type TransactionState,
} from "ebbgraph";
import { type Detail, Trace } from "../memory/trace";
import { Outcome } from "../results/outcome";
import { hasChanges } from "./changes";
import { type Place, placeInScript, textBefore } from "./place";

export interface Failure {
  error: unknown;
  cancelled: boolean;
  /** Absent if no statement had begun. */
  outcome?: Outcome;
  /** Where the error is in the script, from one and in code points. */
  place?: Place | undefined;
  /** Present if some of the script has had its effect, and the rest can be run without it. */
  resumption?: Resumption | undefined;
}

/** Where a script that stopped can go on. */
export interface Resumption {
  /** How many statements are not to run again. */
  from: number;
  /** Their text. Once that has been edited, it is another script. */
  before: string;
  /** A failed one is rolled back first, and runs again from its BEGIN. */
  transaction: TransactionState | undefined;
}

/** Recording costs a few milliseconds for each statement, and more for a huge one, so it is kept to these. */
const MOST_RECORDED = { statements: 100, characters: 20_000 };

/** What a run tells its page. */
export interface Watcher {
  /** Whether to record it even if it is not stepped. */
  records: boolean;
  onProgress(): void;
  onPause(): void;
}

/** One run of the editor's script: its statements in turn, up to the first that fails. */
export class ScriptRun {
  running = true;
  statementCount = 0;
  readonly outcomes: Outcome[] = [];
  readonly trace = new Trace();
  failure: Failure | undefined;
  /** As they were when it began. */
  settings: Record<string, string> = {};
  /** Whether a statement has changed data, for good or not. */
  hasWritten = false;
  readonly #abort = new AbortController();
  readonly #stepper = new Stepper(() => {
    this.#hasStopped = true;
    this.watcher.onPause();
  });
  /** It stays set during a step, so that the page does not flicker. */
  #hasStopped = false;
  #statements: ScriptStatement[] = [];
  /** How many statements had run when there was last no transaction. Absent within one from an earlier run. */
  #settled: number | undefined;

  constructor(
    private readonly watcher: Watcher,
    readonly script: string,
    readonly params?: Params,
    readonly resumed?: Resumption,
  ) {}

  /** Whether it stops at each batch. */
  get stepping(): boolean {
    return this.running && this.#stepper.stepping;
  }

  get paused(): boolean {
    return this.stepping && this.#hasStopped;
  }

  pause(): void {
    this.#stepper.pause();
  }

  step(): void {
    if (!this.#abort.signal.aborted) this.#stepper.step();
  }

  resume(): void {
    this.#hasStopped = false;
    this.#stepper.resume();
  }

  cancel(): void {
    this.#abort.abort();
    this.resume();
  }

  /** Never rejects: what goes wrong is in `failure`. */
  async execute(opening: Promise<Ebb>): Promise<void> {
    let database: Ebb | undefined;
    try {
      database = await opening;
      if (await this.#check(database)) await this.#runStatements(database);
    } catch (error) {
      const outcome = this.outcomes.at(-1);
      const cancelled = error instanceof EbbError && error.class === "Cancelled";
      const place = outcome && placeInScript(outcome.statement, error);
      if (error instanceof EbbError && error.code === "MemoryLimitExceeded") this.trace.conclude("refusal");
      else if (outcome?.stats && (hasChanges(outcome.stats) || outcome.ending))
        this.trace.conclude("rollback");
      this.failure = { error, cancelled, outcome, place, resumption: database && this.#resumption(database) };
    }
    // If this fails the engine has stopped, which the session reports.
    this.trace.finish(await database?.inspect().catch(() => undefined));
    this.running = false;
  }

  /** Nothing runs if a statement is sure to fail, or mending it would mean running the others twice. */
  async #check(database: Ebb): Promise<boolean> {
    const statements = await database.checkScript(this.script);
    const wrong = statements.slice(this.resumed?.from).find(({ error }) => error);
    if (wrong) {
      const { error } = wrong;
      this.failure = {
        error,
        cancelled: false,
        place: placeInScript(wrong, error),
        resumption: this.resumed,
      };
      return false;
    }
    this.#statements = statements;
    this.statementCount = statements.length;
    return true;
  }

  async #runStatements(database: Ebb): Promise<void> {
    if (this.resumed && database.transactionState === "failed") await database.query("ROLLBACK");
    const from = this.resumed?.from ?? 0;
    if (!database.transactionState) this.#settled = from;
    for (let index = from; index < this.#statements.length; index++) {
      const outcome = new Outcome(index + 1, this.#statements[index] as ScriptStatement, this.outcomes);
      this.outcomes.push(outcome);
      const before = database.transactionState;
      try {
        await this.#runStatement(database, outcome);
      } finally {
        this.#noteEnding(outcome, before, database.transactionState);
      }
      if (database.transactionState) continue;
      this.#settled = index + 1;
      if (before) this.trace.conclude(outcome.undone ? "rollback" : "commit");
      else if (outcome.stats && hasChanges(outcome.stats)) this.trace.conclude("commit");
    }
  }

  #noteEnding(outcome: Outcome, before?: TransactionState, after?: TransactionState): void {
    const { statement, memory: succeeded } = outcome;
    const rollsBack = /^(ROLLBACK|ABORT)\b/i.test(statement.text);
    if (!before) {
      if (succeeded && (rollsBack || /^(COMMIT|END)\b/i.test(statement.text))) outcome.ending = "none";
    } else if (!after) {
      outcome.ending = succeeded && !rollsBack ? "commit" : "rollback";
      if (outcome.ending === "commit") return;
      const isOutside = ({ number }: Outcome) => number <= (this.#settled ?? 0);
      for (const inside of this.outcomes.slice(this.outcomes.findLastIndex(isOutside) + 1))
        inside.undone = true;
    }
  }

  #resumption({ transactionState: transaction }: Ebb): Resumption | undefined {
    const failed = this.outcomes.at(-1);
    // A cancelled read leaves its transaction open. Any other failure takes the whole transaction with it.
    const from = transaction === "open" && failed ? failed.number - 1 : this.#settled;
    const next = from ? this.#statements[from] : undefined;
    return from && next ? { from, before: textBefore(this.script, next).trimEnd(), transaction } : undefined;
  }

  async #runStatement(database: Ebb, outcome: Outcome): Promise<void> {
    const { onProgress } = this.watcher;
    const detail = this.#detailOf(outcome);
    const watching = this.trace.watch(outcome.statement, detail, ({ stats, trace }) => {
      outcome.stats = stats;
      this.hasWritten ||= hasChanges(stats);
      if (trace?.stage === "committing") this.#hasStopped = false;
      onProgress();
    });
    const batches = database.stream(outcome.statement.text, this.params, {
      cells: "exact",
      nameGraphs: true,
      signal: this.#abort.signal,
      stepper: detail === "traced" ? this.#stepper : undefined,
      ...watching,
    });
    for await (const batch of batches) {
      outcome.add(batch);
      outcome.graphs = batch.graphs ?? [];
      onProgress();
    }
  }

  #detailOf({ statement }: Outcome): Detail {
    if (this.stepping) return "traced";
    if (!this.watcher.records) return "samples";
    const isWithin =
      this.outcomes.length <= MOST_RECORDED.statements && statement.text.length <= MOST_RECORDED.characters;
    return isWithin ? "traced" : "peak";
  }
}
