// Tells which transaction function or loop over a stream a call was made from. Such a caller holds the
// database's lock, so a call that waits for the lock would wait for ever. What cannot be told just waits.
import { createAsyncContext } from "#transport";
import type { Session } from "./session.js";

export interface Caller {
  readonly kind: "transaction" | "read-only transaction" | "loop";
  /** The session in which it holds the lock. */
  readonly session: Session;
  /** The caller that it is itself inside. */
  readonly outer: Caller | undefined;
  /** False once the function, or this pass of the loop, has ended. */
  active: boolean;
}

const context = createAsyncContext<Caller>();
const resolved = Promise.resolve();

/** The caller whose own code is running at this moment, if that is known without `context`. */
let running: Caller | undefined;

export function currentCaller(): Caller | undefined {
  let caller = running ?? context.get();
  while (caller && !caller.active) caller = caller.outer;
  return caller;
}

/** Finds the innermost caller that holds a lock for which a statement of `session` might wait. */
export function findHolder(
  caller: Caller | undefined,
  session: Session,
  matches: (holder: Caller) => boolean = () => true,
): Caller | undefined {
  for (let holder = caller; holder; holder = holder.outer) {
    const isOwnTransaction = holder.kind !== "loop" && holder.session === session;
    const isSameDatabase = holder.session.engine === session.engine;
    if (holder.active && isSameDatabase && !isOwnTransaction && matches(holder)) return holder;
  }
  return undefined;
}

/** Calls a function as `caller`. Its own promise is passed on, so that its end is seen without delay. */
export function callAs<T>(caller: Caller, action: () => T | Promise<T>): Promise<T> {
  const previous = running;
  running = caller;
  let outcome: Promise<T>;
  try {
    outcome = Promise.resolve(context.run(caller, action));
  } catch (error) {
    outcome = Promise.reject(error);
  }
  running = previous;
  return outcome;
}

/** Ends what `callAs` began, whether or not the function has settled. Ending it again does nothing. */
export function endCall(caller: Caller): void {
  if (!caller.active) return;
  caller.active = false;
  context.release();
}

/**
 * Gives a promise of the same outcome, and runs the code that awaits it as the caller that `choose` gives.
 * Settling a promise queues its reactions at once, so they run between the two microtasks queued around it.
 */
function resumeAs<T>(promise: Promise<T>, choose: (value?: T) => Caller | undefined): Promise<T> {
  const settleAs = (caller: Caller | undefined, settle: () => void) => {
    resolved.then(() => {
      running = caller;
    });
    settle();
    resolved.then(() => {
      running = undefined;
    });
  };
  return new Promise((resolve, reject) => {
    promise.then(
      (value) => settleAs(choose(value), () => resolve(value)),
      (error) => settleAs(choose(), () => reject(error)),
    );
  });
}

/** Makes a call of the package's API, so that the code which awaits it is still known as the same caller. */
export function trackCall<T>(call: (caller: Caller | undefined) => Promise<T>): Promise<T> {
  const caller = currentCaller();
  const outcome = call(caller);
  return caller && caller !== context.get() ? resumeAs(outcome, () => caller) : outcome;
}

/** Makes the body of a `for await` over a stream a caller, for each item after which the stream holds the lock. */
export function trackLoops<T>(
  stream: AsyncGenerator<T, void, undefined>,
  session: Session,
  holdsLock: (item: T) => boolean,
): AsyncGenerator<T, void, undefined> {
  stream[Symbol.asyncIterator] = () => {
    const outer = currentCaller();
    let pass: Caller | undefined;
    const endPass = (step: Promise<IteratorResult<T, void>>) => {
      if (pass) pass.active = false;
      return resumeAs(step, (result) => {
        if (!result || result.done || !holdsLock(result.value)) return outer;
        pass = { kind: "loop", session, outer, active: true };
        return pass;
      });
    };
    return Object.assign(Object.create(stream), {
      next: () => endPass(stream.next()),
      return: () => endPass(stream.return()),
      throw: (error: unknown) => endPass(stream.throw(error)),
    });
  };
  return stream;
}
