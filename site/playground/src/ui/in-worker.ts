/** What a worker sends: any number of reports, and then its answer. */
export type WorkerMessage<Answer> = { progress: number } | { answer: Answer };

/** Gives a new worker its one task, and ends it when it answers, fails or is no longer wanted. */
export function inWorker<Answer>(
  worker: Worker,
  task: unknown,
  signal: AbortSignal,
  onProgress?: (fraction: number) => void,
): Promise<Answer> {
  return new Promise<Answer>((resolve, reject) => {
    signal.throwIfAborted();
    signal.addEventListener("abort", () => reject(signal.reason));
    worker.onerror = ({ message }) =>
      reject(
        new Error(message ?? "this part of the page could not be fetched. Check the connection, and reload."),
      );
    worker.onmessage = ({ data }: MessageEvent<WorkerMessage<Answer>>) =>
      "answer" in data ? resolve(data.answer) : onProgress?.(data.progress);
    worker.postMessage(task);
  }).finally(() => worker.terminate());
}
