import { ENGINES } from "./engines/index.js";

const UNTIMED_STEP_LIMIT_MS = 180_000;

/**
 * Times a workload on each engine, and gives a Map of each to its `{ times, failure }`. Rounds take the
 * engines forwards and backwards in turn, so that drift favours none. The first round only warms up,
 * unless it uses up the engine's `budgetMs` and so is its only one. Answers that differ stop everything.
 */
export async function measure(workload, threads, { size, runs, warmMs, budgetMs, timeoutMs }) {
  const series = [...threads]
    .filter(([engine]) => runsOn(workload, engine))
    .map(([engine, thread]) => ({ engine, thread, times: [], spentMs: 0 }));
  for (let round = 0; round <= runs; round++) {
    let first;
    for (const one of round % 2 ? series : series.toReversed()) {
      if (one.failure || one.spentMs > budgetMs) continue;
      const options = { round, size, warmMs: round === 0 ? warmMs : 0 };
      const { ms, answer, failure } = await trial(one.thread, workload, options, timeoutMs);
      one.failure = failure;
      if (failure) continue;
      one.spentMs += ms;
      if (round > 0 || one.spentMs > budgetMs) one.times.push(ms);
      first ??= { engine: one.engine, answer };
      if (!agree(answer, first.answer, workload.within)) {
        throw new Error(
          `${workload.name}: ${first.engine} gave [${first.answer}], ${one.engine} [${answer}]`,
        );
      }
    }
  }
  return new Map(series.map(({ engine, times, failure }) => [engine, { times, failure }]));
}

function agree(a, b, within) {
  if (within === undefined) return a === b;
  const [ours, theirs] = [a, b].map((answer) => answer.split(/[,;]/).map(Number));
  return ours.length === theirs.length && ours.every((number, at) => Math.abs(number - theirs[at]) <= within);
}

/** A workload with rivals has those for its only peers. The others leave out the engines that are only rivals. */
function runsOn({ rivals }, engine) {
  return rivals ? rivals.includes(engine) || !ENGINES[engine].isPeer : !ENGINES[engine].isRivalOnly;
}

async function trial(thread, workload, options, timeoutMs) {
  try {
    await thread.call("setUp", [workload], UNTIMED_STEP_LIMIT_MS);
    const { ms, answer } = await thread.call("run", [workload, options], timeoutMs);
    return { ms, answer: answer ?? (await thread.call("digest", [workload], UNTIMED_STEP_LIMIT_MS)) };
  } catch (error) {
    return { failure: error.message.split("\n")[0] };
  }
}
