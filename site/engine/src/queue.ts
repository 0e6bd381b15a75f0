export interface Waiter {
  /** Called when it is the waiter's turn. Clearing it gives up the place. */
  admit: (() => void) | undefined;
  next?: Waiter;
}

/** What a task needs of a queue. */
export type Turns = Pick<Queue, "tryEnter" | "enter" | "leave" | "block" | "unblock" | "countStream">;

/** The engine looks at every waiting request whenever its lock changes hands, so the rest wait here. */
const MOST_BLOCKED = 64;

/**
 * Makes a session's calls work one at a time, in order, so that a thousand queries do not need a thousand
 * times the memory. The engine's lock decides who may read and write. A call gives up its turn while it is
 * blocked on that lock, or paused for its reader, so that the calls which it depends on can run.
 */
export class Queue {
  readonly #arriving = new Line();
  readonly #returning = new Line();
  #taken = false;
  #blocked = 0;
  #streams = 0;

  /** Takes the turn if nobody has it or waits for it, and says whether it did. */
  tryEnter(): boolean {
    if (this.#taken || this.#blocked > 0) return false;
    this.#taken = true;
    return true;
  }

  /** Calls `admit`, now or later. The turn then lasts until `leave` or `block`. */
  enter(admit: () => void): Waiter {
    const waiter = this.#arriving.push(admit);
    this.#admitNext();
    return waiter;
  }

  leave(): void {
    this.#taken = false;
    this.#admitNext();
  }

  /** Gives up the turn to wait for the engine's lock. `unblock` must follow. */
  block(): void {
    this.#blocked++;
    this.leave();
  }

  /** As `enter`, ahead of the calls that have not begun. */
  unblock(admit: () => void): Waiter {
    this.#blocked--;
    const waiter = this.#returning.push(admit);
    this.#admitNext();
    return waiter;
  }

  /** Counts the streams that have a reader. The blocked calls may be waiting for one, and it for a later call. */
  countStream(change: 1 | -1): void {
    this.#streams += change;
    this.#admitNext();
  }

  #admitNext(): void {
    if (this.#taken) return;
    const hasRoom = this.#blocked < MOST_BLOCKED || this.#streams > 0;
    const admit = this.#returning.shift() ?? (hasRoom ? this.#arriving.shift() : undefined);
    this.#taken = admit !== undefined;
    admit?.();
  }
}

/** Keeps a queue's turn from one task to the next, except while one is blocked. `release` must follow. */
export class KeptTurn implements Turns {
  #isHeld = false;

  constructor(private readonly queue: Queue) {}

  tryEnter(): boolean {
    return this.#isHeld;
  }

  enter(admit: () => void): Waiter {
    return this.queue.enter(this.#holding(admit));
  }

  leave(): void {}

  block(): void {
    this.#isHeld = false;
    this.queue.block();
  }

  unblock(admit: () => void): Waiter {
    return this.queue.unblock(this.#holding(admit));
  }

  countStream(change: 1 | -1): void {
    this.queue.countStream(change);
  }

  release(): void {
    if (this.#isHeld) this.queue.leave();
  }

  #holding(admit: () => void): () => void {
    return () => {
      this.#isHeld = true;
      admit();
    };
  }
}

class Line {
  #first: Waiter | undefined;
  #last: Waiter | undefined;

  push(admit: () => void): Waiter {
    const waiter: Waiter = { admit };
    if (this.#first && this.#last) this.#last.next = waiter;
    else this.#first = waiter;
    this.#last = waiter;
    return waiter;
  }

  /** Takes out the first waiter that is still waiting. */
  shift(): Waiter["admit"] {
    let waiter = this.#first;
    while (waiter && !waiter.admit) waiter = waiter.next;
    this.#first = waiter?.next;
    return waiter?.admit;
  }
}
