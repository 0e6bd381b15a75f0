import { invalidArgument, misuse } from "./error.js";
import type { Session } from "./session.js";

/** The engine's handle to a prepared statement. It is freed once it is closed and its last run has ended. */
export class Handle {
  #runs = 0;
  #isClosed = false;

  constructor(
    private readonly owner: Session,
    private readonly number: number,
  ) {}

  /** Gives the handle for one run in a session. `release` must follow. */
  acquire({ engine, connection }: Session): number {
    if (engine !== this.owner.engine) throw invalidArgument("the statement was prepared on another database");
    if (connection !== this.owner.connection) {
      throw invalidArgument("the statement was prepared on another connection");
    }
    if (this.#isClosed) throw misuse("StatementClosed", "the prepared statement is closed");
    this.#runs++;
    return this.number;
  }

  release(): void {
    this.#runs--;
    this.#freeIfUnused();
  }

  close(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#freeIfUnused();
  }

  #freeIfUnused(): void {
    if (!this.#isClosed || this.#runs > 0) return;
    // It fails only if the connection has gone, and the statement with it.
    this.owner.askAtOnce({ op: "deallocate", handle: this.number }).catch(() => {});
  }
}
