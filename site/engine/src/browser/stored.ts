// Databases that outlast the page. Each is a file in the origin's private file system or, where there
// is none, in IndexedDB.
import { describe, EbbError } from "../error.js";
import { locked, unavailable } from "../runtime/database-file.js";
import type { DatabaseFile } from "../runtime/files.js";
import { BatchedFile } from "./batched.js";
import {
  hasIndexed,
  hasUsedOpfs,
  IndexedFile,
  markOpfsUsed,
  removeIndexed,
  renameIndexed,
} from "./indexed.js";
import { type SyncAccessHandle, type WorkerFileHandle, writeAll } from "./opfs.js";

const FOLDER = "ebb-databases";
/** After a reload, the last page's worker may take a moment to go. */
const LOCK_TIMEOUT_MS = 2500;
const RETRY_MS = 50;
/** What a file that is held elsewhere gives: by the standard, and in WebKit. */
const HELD_ERRORS = ["NoModificationAllowedError", "InvalidStateError"];
const ELSEWHERE = "in this tab or another";

const fileName = (name: string) => `${encodeURIComponent(name)}.ebb`;
const isNamed = (error: unknown, name: string) => error instanceof DOMException && error.name === name;

export interface Stored {
  file: DatabaseFile;
  /** What the user should know about where the database is. */
  warning?: string | undefined;
  /** The end of the worker does this too. */
  unlock(): void;
}

/** Makes an empty file if there is none. It works only in a worker. */
export async function openStored(name: string): Promise<Stored> {
  const unlock = await lock(name);
  try {
    return { ...(await openFile(name)), unlock };
  } catch (cause) {
    unlock();
    throw explain(name, cause);
  }
}

/** It makes a file in one store only if it knows that the other has none of that name. */
async function openFile(name: string): Promise<Omit<Stored, "unlock">> {
  const folder = await findFolder();
  if (!folder || !("createSyncAccessHandle" in FileSystemFileHandle.prototype)) {
    await checkNotInOpfs(name);
    return { file: await IndexedFile.open(name) };
  }
  const handle = await ignoreNotFound(folder.getFileHandle(fileName(name)));
  const existing = handle && (await openHandle(name, handle));
  if (existing?.size()) {
    // This file is the database whatever IndexedDB says, so a failure there can wait for the next opening.
    return { file: existing, warning: await separateDuplicate(name).catch(() => undefined) };
  }
  existing?.close();
  if (await hasIndexed(name)) return { file: await IndexedFile.open(name) };
  await markOpfsUsed();
  return { file: await openHandle(name, await folder.getFileHandle(fileName(name), { create: true })) };
}

async function openHandle(name: string, handle: FileSystemFileHandle): Promise<DatabaseFile> {
  const access = await retryWhileHeld(name, () => (handle as WorkerFileHandle).createSyncAccessHandle());
  return new BatchedFile(fileOf(access));
}

/** Throws if the database may be in the private file system, which is out of reach. */
async function checkNotInOpfs(name: string): Promise<void> {
  if (!(await hasUsedOpfs()) || (await hasIndexed(name))) return;
  throw unavailable(
    name,
    "this site keeps its databases in the browser's private file system, which is now off or refused",
  );
}

/**
 * The first release could leave a second database of the same name in IndexedDB. This gives that one a
 * name of its own, and returns a warning for as long as it is there.
 */
async function separateDuplicate(name: string): Promise<string | undefined> {
  const newName = `${name} (IndexedDB)`;
  await markOpfsUsed();
  if (await hasIndexed(name)) await renameIndexed(name, newName);
  if (!(await hasIndexed(newName))) return undefined;
  return `a second database was made under this name while the browser refused its file system; open or remove it as ${JSON.stringify(newName)}`;
}

export async function remove(name: string): Promise<void> {
  const unlock = await lock(name);
  try {
    const folder = await findFolder();
    if (!folder) await checkNotInOpfs(name);
    await removeIndexed(name);
    if (folder) await retryWhileHeld(name, () => ignoreNotFound(folder.removeEntry(fileName(name))));
  } catch (cause) {
    throw explain(name, cause);
  } finally {
    unlock();
  }
}

/** Gives nothing where the file system is missing or refused: on plain http, and in some private windows. */
async function findFolder(): Promise<FileSystemDirectoryHandle | undefined> {
  const root = await navigator.storage?.getDirectory?.().catch(() => undefined);
  return root?.getDirectoryHandle(FOLDER, { create: true });
}

function ignoreNotFound<T>(attempt: Promise<T>): Promise<T | undefined> {
  return attempt.catch((cause) => (isNamed(cause, "NotFoundError") ? undefined : Promise.reject(cause)));
}

function lock(name: string): Promise<() => void> {
  return new Promise((resolve, reject) => {
    if (!navigator.locks) return resolve(() => {});
    const hold = () => new Promise<void>((release) => resolve(release));
    const signal = AbortSignal.timeout(LOCK_TIMEOUT_MS);
    navigator.locks
      .request(`ebb-database-${name}`, { signal }, hold)
      .catch((cause) => reject(signal.aborted ? locked(name, ELSEWHERE) : explain(name, cause)));
  });
}

/** A worker that dies may lose its lock before its file is closed. */
async function retryWhileHeld<T>(name: string, attempt: () => Promise<T>): Promise<T> {
  for (let waited = 0; waited < LOCK_TIMEOUT_MS; waited += RETRY_MS) {
    try {
      return await attempt();
    } catch (cause) {
      if (!HELD_ERRORS.some((error) => isNamed(cause, error))) throw cause;
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
  throw locked(name, ELSEWHERE);
}

function explain(name: string, cause: unknown): EbbError {
  return cause instanceof EbbError
    ? cause
    : unavailable(name, `the browser refuses storage: ${describe(cause)}`, cause);
}

function fileOf(access: SyncAccessHandle): DatabaseFile {
  return {
    read: (buffer, at) => access.read(buffer, { at }),
    write: (data, at) => writeAll(access, data, at),
    size: () => access.getSize(),
    truncate: (size) => access.truncate(size),
    sync() {
      access.flush();
      return true;
    },
    close: () => access.close(),
  };
}
