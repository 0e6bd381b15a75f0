// "ebbgraph/lab": the memory experiments. Each call has an instance of the module to itself.
import { createTransport } from "#transport";
import { toSource } from "../database.js";
import { cancelled, checkText, EbbError } from "../error.js";
import type { Transport } from "../transport.js";
import type { OpenOptions } from "../types.js";
import { decodeRows } from "../wire/decode.js";
import { encodeParams } from "../wire/encode.js";
import type { Reply, Request } from "../wire/messages.js";
import type { Experiment, Progress, Report } from "./types.js";

export type * from "./types.js";

export type LabOptions = Pick<OpenOptions, "wasm" | "worker" | "files" | "from">;

export interface RunOptions extends LabOptions {
  signal?: AbortSignal;
  /** Called after each step, some tens of times a second. */
  onProgress?(progress: Progress): void;
}

export function listExperiments(options: LabOptions = {}): Promise<Experiment[]> {
  return withInstance(options, async (lab) => (await ask<Experiment>(lab, { op: "lab_list" })).cells);
}

/** Parameters that are left out take their defaults. */
export async function runExperiment(
  name: string,
  parameters: Record<string, string | number> = {},
  options: RunOptions = {},
): Promise<Report> {
  const { signal, onProgress } = options;
  const texts = Object.entries(parameters).map(([key, value]) => [key, String(value)]);
  let request: Request = {
    op: "lab_start",
    text: checkText(name),
    params: encodeParams(Object.fromEntries(texts)),
  };
  return withInstance(options, async (lab) => {
    for (;;) {
      if (signal?.aborted) throw cancelled(signal);
      const { cells, reply } = await ask<Progress>(lab, request);
      const progress = cells[0] as Progress;
      onProgress?.(progress);
      if (reply.done)
        return { ...(progress.report as Report), ...(reply.warning && { warning: reply.warning }) };
      request = { op: "lab_step" };
    }
  });
}

/** Closing the instance ends whatever is running, and gives back the memory that it grew to. */
async function withInstance<T>(
  { wasm, worker, files, from }: LabOptions,
  use: (lab: Transport) => Promise<T>,
): Promise<T> {
  const lab = await createTransport({ wasm, worker, files, from: toSource(from) });
  try {
    return await use(lab);
  } finally {
    await lab.close();
  }
}

async function ask<T>(lab: Transport, request: Request): Promise<{ cells: T[]; reply: Reply }> {
  const { reply } = await lab.run(request);
  if (reply.error) throw new EbbError(reply.error);
  return { cells: decodeRows(reply).map(([cell]) => cell as T), reply };
}
