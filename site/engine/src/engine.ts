import type { Slice } from "./runtime/slice.js";
import type { Transport } from "./transport.js";
import type { Request } from "./wire/messages.js";

/** One instance of the engine, which all of a database's connections share. */
export class Engine {
  /** Why the engine can no longer be reached, once that is so. */
  lost: unknown;
  /** For each waiting request, by its number: what to call when it gets the database's lock. */
  readonly onReady = new Map<number, () => void>();
  /** The requests that have been given the lock since their last reply. */
  readonly granted = new Set<number>();
  #lastNumber = 0;

  constructor(readonly transport: Transport) {}

  /** Gives a number that no other statement or transaction has. */
  newNumber(): number {
    return ++this.#lastNumber;
  }

  /** As `Transport.run`. */
  run(request: Request): Slice | Promise<Slice> {
    try {
      const outcome = this.transport.run(request);
      if (!(outcome instanceof Promise)) return this.#noteLock(request, outcome);
      return outcome.then(
        (slice) => this.#noteLock(request, slice),
        (error) => this.#lose(error),
      );
    } catch (error) {
      return this.#lose(error);
    }
  }

  #noteLock(request: Request, slice: Slice): Slice {
    if (slice.reply.ready) this.#wake(slice.reply.ready);
    if (this.granted.size > 0 && !slice.reply.waiting) this.granted.delete(request.statement ?? 0);
    return slice;
  }

  #lose(error: unknown): Promise<never> {
    this.lost = error;
    return Promise.reject(error);
  }

  #wake(ready: number[]): void {
    for (const number of ready) {
      this.granted.add(number);
      this.onReady.get(number)?.();
    }
  }
}
