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

  async run(request: Request): Promise<Slice> {
    try {
      const slice = await this.transport.run(request);
      if (slice.reply.ready) this.#wake(slice.reply.ready);
      if (this.granted.size > 0 && !slice.reply.waiting) this.granted.delete(request.statement ?? 0);
      return slice;
    } catch (error) {
      this.lost = error;
      throw error;
    }
  }

  #wake(ready: number[]): void {
    for (const number of ready) {
      this.granted.add(number);
      this.onReady.get(number)?.();
    }
  }
}
