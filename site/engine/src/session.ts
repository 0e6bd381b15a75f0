import type { Engine } from "./engine.js";
import { EbbError } from "./error.js";
import { Queue } from "./queue.js";
import type { TransactionState } from "./types.js";
import type { Reply, Request } from "./wire/messages.js";

/** Makes the error that a stopped or refused call fails with. */
export type Refusal = () => unknown;

export interface Stoppable {
  /** Resolves once it has ended. It never rejects, and the first refusal stands. */
  stop(refusal: Refusal): Promise<void>;
}

/** The calls of one connection, or of one `transaction` function on it. */
export class Session implements Stoppable {
  readonly queue = new Queue();
  /** The requests under way, and the transactions and connections that were made from this session. */
  readonly children = new Set<Stoppable>();
  /** The message of the error that failed the transaction. */
  failure = "";
  #state: TransactionState | undefined;
  #refusal: Refusal | undefined;
  #stopped: Promise<void> | undefined;

  /** `connection` and `transaction` are the numbers by which the engine knows these calls. */
  constructor(
    readonly engine: Engine,
    readonly connection = 0,
    readonly transaction = 0,
  ) {}

  get state(): TransactionState | undefined {
    return this.engine.lost ? undefined : this.#state;
  }

  get refusal(): Refusal | undefined {
    return this.#refusal;
  }

  /** Throws if the session takes no more calls. */
  check(): void {
    const { refusal } = this;
    if (refusal) throw refusal();
  }

  /** Takes the state of the transaction from a statement's last reply. */
  noteEnd({ error, transaction }: Reply): void {
    if (error?.class === "ProtocolError" && !transaction) return; // the statement never started
    if (error && this.#state !== "failed") this.failure = error.message;
    this.#state = transaction;
  }

  /** Runs an action that needs no lock, after the calls before it. */
  async inTurn<T>(action: () => Promise<T>): Promise<T> {
    this.check();
    await new Promise<void>((admit) => this.queue.enter(admit));
    try {
      this.check();
      return await action();
    } finally {
      this.queue.leave();
    }
  }

  /** Makes a request that one reply answers. */
  ask(request: Request): Promise<Reply> {
    return this.inTurn(() => this.askAtOnce(request));
  }

  async askAtOnce(request: Request): Promise<Reply> {
    this.check();
    const { reply } = await this.engine.run({ connection: this.connection, ...request });
    if (reply.error) throw new EbbError(reply.error);
    return reply;
  }

  setFile(name: string, content: Blob | null): Promise<void> {
    return this.inTurn(() => this.engine.transport.setFile(name, content));
  }

  /** Refuses later calls, and cancels those under way. */
  stop(refusal: Refusal): Promise<void> {
    if (this.#stopped) return this.#stopped;
    this.#refusal = refusal;
    this.#stopped = Promise.all([...this.children].map((child) => child.stop(refusal))).then(() => {});
    return this.#stopped;
  }
}
