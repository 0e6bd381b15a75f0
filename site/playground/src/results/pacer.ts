/** Short enough to leave a frame its time. */
const STRETCH_MS = 8;

/** Gives the page a turn. A timer would be slowed to one a second while the tab is hidden. */
export function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}

/** Makes a function to await inside a long loop. It gives the page a turn whenever the loop has had one. */
export function pacer(): () => Promise<void> {
  let began = performance.now();
  return async () => {
    if (performance.now() - began < STRETCH_MS) return;
    await nextTask();
    began = performance.now();
  };
}

/** Long work, which yields wherever it can pause. */
export type Steps<Result> = Generator<void, Result>;

/** Does the work without holding the page up. It gives nothing if it is aborted. */
export async function runPaced<Result>(
  steps: Steps<Result>,
  signal: AbortSignal,
): Promise<Result | undefined> {
  const pace = pacer();
  while (!signal.aborted) {
    const { done, value } = steps.next();
    if (done) return value;
    await pace();
  }
  return undefined;
}
