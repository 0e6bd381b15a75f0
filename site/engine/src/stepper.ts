/** Stops a statement for as long as `hold` waits. The package does not export this. */
export let stopAt: (stepper: Stepper, hold: (released: Promise<void>) => Promise<void>) => Promise<void>;

/** Pauses the statements that are given it, and takes them on a batch at a time. Give it to one at a time. */
export class Stepper {
  readonly #onPause: (() => void) | undefined;
  #isStepping = false;
  #release: (() => void) | undefined;

  /** `onPause` is called each time that a statement has stopped, after `onSample` has had that moment. */
  constructor(onPause?: () => void) {
    this.#onPause = onPause;
  }

  /** Whether statements stop at their next batch. */
  get stepping(): boolean {
    return this.#isStepping;
  }

  /** Whether one has stopped. It keeps the database's lock meanwhile. */
  get paused(): boolean {
    return this.#release !== undefined;
  }

  /** Stops the running statement at its next batch, or the next statement at its first. */
  pause(): void {
    this.#isStepping = true;
  }

  /** As `pause`, and lets a statement that has stopped do one more batch. */
  step(): void {
    this.#isStepping = true;
    this.#goOn();
  }

  resume(): void {
    this.#isStepping = false;
    this.#goOn();
  }

  #goOn(): void {
    this.#release?.();
    this.#release = undefined;
  }

  static {
    stopAt = async (stepper, hold) => {
      const released = new Promise<void>((resolve) => {
        stepper.#release = resolve;
      });
      stepper.#onPause?.();
      await hold(released);
      stepper.#release = undefined;
    };
  }
}
