import { EbbError, engineStopped } from "../error.js";
import { buffers } from "../runtime/buffers.js";
import { Purpose, sourceFile, unavailable } from "../runtime/database-file.js";
import { HostFiles, type OpenFile } from "../runtime/files.js";
import { Instance } from "../runtime/instance.js";
import { Runner } from "../runtime/runner.js";
import type { Slice } from "../runtime/slice.js";
import type { Request } from "../wire/messages.js";
import { IndexedFile } from "./indexed.js";
import { OpfsStorage } from "./opfs.js";
import type { Answer, Question, Results } from "./protocol.js";
import { openStored, type Stored } from "./stored.js";

// Only workers have this, and TypeScript cannot load their library beside the DOM's.
declare class FileReaderSync {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}

let opfs: OpfsStorage | null = null;
let runner: Runner;
let isOpen = false;
let stored: Stored | undefined;
let lastAnswered = Promise.resolve();

addEventListener("message", ({ data }: MessageEvent<Question>) => {
  lastAnswered = lastAnswered.then(() => respond(data));
});

async function respond(question: Question): Promise<void> {
  let answer: Answer;
  try {
    answer = { result: await handle(question) };
  } catch (cause) {
    // Cloning an Error would keep its message alone.
    const error = cause instanceof EbbError ? cause : engineStopped(cause);
    answer = { error: { ...error, message: error.message } };
  }
  const saved = "result" in answer && answer.result && "saved" in answer.result && answer.result.saved;
  postMessage(answer, { transfer: saved ? [saved.buffer] : [] });
}

async function handle(question: Question): Promise<Results[keyof Results]> {
  switch (question.kind) {
    case "load":
      return load(question);
    case "run":
      return run(question.request);
    case "file":
      runner.setFile(question.name, question.content && fileOf(question.content));
      return null;
    case "close":
      runner?.close(); // there is none if loading failed
      stored?.file.close();
      stored?.unlock();
      await opfs?.remove();
      return null;
  }
}

/** A file in IndexedDB catches up between slices. A commit waits for that, and learns of a failure at its next step. */
async function run(request: Request): Promise<Slice> {
  const file = stored?.file;
  if (!(file instanceof IndexedFile)) return runner.run(request);
  const slice = runner.run(request, () => file.isBehind);
  if (file.isBehind) await file.flush();
  if (!isOpen && file.failure) throw unavailable(file.name, file.failure.message);
  isOpen ||= slice.reply.done === true;
  return slice;
}

async function load({ module, name, from }: Question & { kind: "load" }): Promise<Results["load"]> {
  const lock = await holdLockForLife();
  if (lock) opfs = await OpfsStorage.open(lock);
  const temp = opfs ?? buffers;
  const files = new HostFiles(temp);
  if (name !== undefined) stored = await openStored(name);
  files.offer(Purpose.keep, stored?.file);
  if (from) files.offer(Purpose.load, sourceFile(from.size, fileOf(from).read));
  runner = new Runner(await Instance.create(module, files), files);
  return { lock, spillStorage: temp.kind, warning: stored?.warning };
}

/** No event tells a page that its worker was killed, but the worker's locks come free. */
function holdLockForLife(): Promise<string | null> {
  return new Promise((resolve) => {
    if (!navigator.locks) return resolve(null);
    const name = `ebb-worker-${crypto.randomUUID()}`;
    const hold = () => new Promise(() => resolve(name));
    navigator.locks.request(name, hold).catch(() => resolve(null));
  });
}

/** Each read of a Blob is a round trip to another process, so read well ahead. */
const READ_AHEAD = 1 << 20;

function fileOf(blob: Blob): OpenFile {
  let start = 0;
  let chunk = new Uint8Array();
  return {
    read(buffer, offset) {
      const end = Math.min(offset + buffer.length, blob.size);
      if (offset >= end) return 0;
      if (offset < start || end > start + chunk.length) {
        const ahead = blob.slice(offset, Math.max(end, offset + READ_AHEAD));
        chunk = new Uint8Array(new FileReaderSync().readAsArrayBuffer(ahead));
        start = offset;
      }
      buffer.set(chunk.subarray(offset - start, end - start));
      return end - offset;
    },
    close() {
      chunk = new Uint8Array();
    },
  };
}
