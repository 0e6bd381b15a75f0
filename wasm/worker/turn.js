// An isolate's requests share its memory, so only one at a time may have an instance of the Go program.

const POLL_MS = 10;
/**
 * A request that is killed for its CPU time never gives up its turn. A live one waits for nothing outside
 * the isolate, and nobody can poll while it computes. So one that outlasts this many polls has been killed.
 */
const POLLS_UNTIL_ABANDONED = 20;

/** @type {symbol | undefined} */
let current;

/**
 * Waits by polling, because the runtime ends a request that waits only for another's promise.
 * @template T
 * @param {() => Promise<T>} work
 * @returns {Promise<T>}
 */
export async function inTurn(work) {
  let polls = 0;
  while (current && polls < POLLS_UNTIL_ABANDONED) {
    const seen = current;
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    polls = current === seen ? polls + 1 : 0;
  }
  const turn = Symbol();
  current = turn;
  try {
    return await work();
  } finally {
    if (current === turn) current = undefined;
  }
}
