import { type Caller, findHolder } from "./caller.js";
import { takeInput } from "./copy.js";
import { cancelled, EbbError, misuse } from "./error.js";
import type { Turns } from "./queue.js";
import type { Slice } from "./runtime/slice.js";
import type { Refusal, Session, Stoppable } from "./session.js";
import type { Request } from "./wire/messages.js";

/** The work in one step of an open, a save or a rollback. */
const STEP_BUDGET = 50_000;

/** The engine has no timer, so it applies deadlines when a waiting request asks again. */
const POLL_MS = 100;
/** With more requests waiting than this, each asks less often. */
const MOST_POLLS_AT_A_TIME = 100;
/** The engine lets a reader pass a waiting writer after 250 ms. Whoever waits well beyond that is stuck. */
const POLLS_UNTIL_STUCK = 6;

export interface TaskOptions {
  signal?: AbortSignal | undefined;
  caller?: Caller | undefined;
  /** The queue to take turns in, if not the session's own. */
  queue?: Turns | undefined;
}

/** A request that takes steps: a statement, a prepare, an open or a save. It waits its turn, and can be cancelled. */
export class Task implements Stoppable {
  readonly #session: Session;
  readonly #queue: Turns;
  readonly #signal: AbortSignal | undefined;
  readonly #caller: Caller | undefined;
  readonly #number: number;
  readonly #isStatement: boolean;
  /** The first request, until it is sent. */
  #opening: Request | undefined;
  /** Gives the next piece of a COPY's data. */
  readonly #nextInput: (() => Partial<Request>) | undefined;
  #needsInput = false;
  #hasTurn = false;
  /** A stream that has handed over rows takes no more turns. */
  #isStreaming = false;
  #isAdvancing = false;
  #hasEnded = false;
  /** Ends the wait that it is in, if any. */
  #wake: (() => void) | undefined;
  #refusal: Refusal | undefined;
  #cancellation: Promise<Slice> | undefined;
  #stopped: Promise<void> | undefined;
  #onEnd: (() => void) | undefined;

  /** Call `advance` at once, and go on until the task has ended or been stopped. */
  constructor(session: Session, request: Request, { signal, caller, queue }: TaskOptions) {
    session.check();
    if (signal?.aborted) throw cancelled(signal);
    const holder = findHolder(caller, session, (holder) => excludes(holder, session));
    if (holder) throw waitsOnCaller(holder);

    this.#session = session;
    this.#queue = queue ?? session.queue;
    this.#signal = signal;
    this.#caller = caller;
    this.#number = session.engine.newNumber();
    this.#isStatement = request.op === "start";
    this.#opening = request;
    this.#nextInput = takeInput(request);
    request.statement = this.#number;
    if (session.connection) request.connection = session.connection;
    if (session.transaction) request.transaction = session.transaction;
    session.children.add(this);
    signal?.addEventListener("abort", this);
  }

  /** Takes a request that gives no rows to its end, and throws its error. */
  static async complete(session: Session, request: Request, options: TaskOptions = {}): Promise<Slice> {
    const slice = await new Task(session, request, options).finish();
    if (slice.reply.error) throw new EbbError(slice.reply.error);
    return slice;
  }

  /** Gives the last slice of a request that has no rows. */
  async finish(): Promise<Slice> {
    for (;;) {
      const slice = await this.advance({ budget: STEP_BUDGET });
      if (slice.reply.done || slice.reply.error) return slice;
    }
  }

  get hasEnded(): boolean {
    return this.#hasEnded;
  }

  /** Does the next slice of work. It throws if the task was stopped before it could commit. */
  async advance(pace?: Partial<Request>): Promise<Slice> {
    this.#isAdvancing = true;
    try {
      if (this.#opening) {
        this.#hasTurn = this.#queue.tryEnter();
        // Even with the turn it waits a moment, so that its caller can still abort it.
        await (this.#hasTurn || this.#takeTurn("enter"));
      }
      for (let polls = 0; ; polls++) {
        this.#refusal ??= this.#session.refusal;
        if (this.#refusal) return await this.#cancel(this.#refusal);

        const request = this.#opening ?? { op: "step", statement: this.#number };
        this.#opening = undefined;
        if (this.#needsInput) Object.assign(request, this.#nextInput?.());
        const outcome = this.#session.engine.run(pace ? Object.assign(request, pace) : request);
        const slice = outcome instanceof Promise ? await outcome : outcome;
        this.#needsInput = slice.reply.needs_input === true;
        if (slice.reply.done || slice.reply.error) this.#end(slice);
        else if (this.#refusal) await this.#cancel(this.#refusal);
        if (!slice.reply.waiting) return slice;
        await this.#waitForLock(polls);
      }
    } catch (error) {
      this.#end();
      throw error;
    } finally {
      this.#isAdvancing = false;
    }
  }

  /** Waits between two slices, until `released` resolves or the task is stopped. Call `advance` next. */
  hold(released: Promise<void>): Promise<void> {
    this.#isAdvancing = true;
    return new Promise((resolve) => {
      this.#wake = resolve;
      if (this.#refusal) resolve();
      else void released.then(resolve);
    });
  }

  /** Lets the calls behind it go on, since it will now wait for its reader. */
  startStreaming(): void {
    if (this.#isStreaming || this.#hasEnded) return;
    this.#isStreaming = true;
    this.#queue.countStream(1);
    this.#leaveQueue();
  }

  stop(refusal: Refusal): Promise<void> {
    if (this.#hasEnded) return Promise.resolve();
    this.#refusal ??= refusal;
    this.#stopped ??= new Promise((resolve) => {
      this.#onEnd = resolve;
    });
    // Nobody may ever read an abandoned stream again, so it is cancelled from here.
    if (this.#isAdvancing) this.#wake?.();
    else this.#cancel(this.#refusal).catch(() => {});
    return this.#stopped;
  }

  /** Makes the task its signal's listener. */
  handleEvent(): void {
    void this.stop(() => cancelled(this.#signal as AbortSignal));
  }

  #leaveQueue(): void {
    if (!this.#hasTurn) return;
    this.#hasTurn = false;
    this.#queue.leave();
  }

  /** Resolves with the turn or, if the task is stopped, without it. */
  #takeTurn(way: "enter" | "unblock"): Promise<void> {
    return new Promise((resolve) => {
      const waiter = this.#queue[way](() => {
        this.#hasTurn = true;
        resolve();
      });
      this.#wake = () => {
        waiter.admit = undefined;
        resolve();
      };
      if (this.#refusal) this.#wake();
    });
  }

  /** Waits until the engine grants the lock, or it is time to ask again. */
  async #waitForLock(polls: number): Promise<void> {
    const holder = polls >= POLLS_UNTIL_STUCK && findHolder(this.#caller, this.#session);
    if (holder) this.#refusal ??= () => waitsOnCaller(holder);
    const { granted, onReady } = this.#session.engine;
    if (this.#refusal || granted.delete(this.#number)) return;

    this.#hasTurn = false;
    this.#queue.block();
    await new Promise<void>((resolve) => {
      const timer = setTimeout(resolve, POLL_MS * Math.max(1, onReady.size / MOST_POLLS_AT_A_TIME));
      this.#wake = () => {
        clearTimeout(timer);
        resolve();
      };
      onReady.set(this.#number, this.#wake);
    });
    onReady.delete(this.#number);
    await this.#takeTurn("unblock");
  }

  /** Rejects with the refusal, unless the statement turns out to have committed. */
  #cancel(refusal: Refusal): Promise<Slice> {
    this.#cancellation ??= this.#rollBack(refusal);
    return this.#cancellation;
  }

  async #rollBack(refusal: Refusal): Promise<Slice> {
    let last: Slice | undefined;
    try {
      if (this.#opening) throw refusal();
      let op: Request["op"] = "cancel";
      do {
        last = await this.#session.engine.run({ op, statement: this.#number, budget: STEP_BUDGET });
        op = "step";
      } while (!last.reply.done && !last.reply.error);
      if (last.reply.error?.class === "Cancelled") throw refusal();
      return last;
    } finally {
      this.#end(last);
    }
  }

  #end(last?: Slice): void {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    if (last && this.#isStatement) this.#session.noteEnd(last.reply);
    this.#session.children.delete(this);
    this.#signal?.removeEventListener("abort", this);
    if (this.#isStreaming) this.#queue.countStream(-1);
    this.#leaveQueue();
    this.#onEnd?.();
  }
}

/** Whether a transaction is sure to keep all of a session's statements waiting. */
function excludes({ kind, session: holder }: Caller, session: Session): boolean {
  return kind === "transaction" || (kind !== "loop" && holder.connection === session.connection);
}

function waitsOnCaller({ kind }: Caller): EbbError {
  const advice =
    kind === "loop"
      ? "the loop over a stream that it is inside; make it after the loop, or get the rows with `query`"
      : `the ${kind} that it is inside; use the function's \`tx\`, or make it after the transaction`;
  return misuse("Deadlock", `this call would wait for ever for ${advice}`);
}
