// Databases in files.
import * as fs from "node:fs";
import { dirname } from "node:path";
import { EbbError } from "../error.js";
import { locked, unavailable } from "../runtime/database-file.js";
import type { DatabaseFile } from "../runtime/files.js";
import { isLockedOut, LOCK_ON_OPEN, lockOpened } from "./lock.js";
import { descriptorFile, explained, withoutPath } from "./system.js";

const { O_RDONLY, O_RDWR, O_CREAT, O_NONBLOCK = 0 } = fs.constants;
const READ_ONLY_CODES = ["EACCES", "EPERM", "EROFS"];
const ELSEWHERE = "in this program or another";
const MAGIC = Buffer.from("\x89EBB", "latin1");

const codeOf = (error: unknown) => (error as NodeJS.ErrnoException).code ?? "";

/** Makes an empty file if there is none. One that may not be written is opened for reading. */
export function openStored(path: string): DatabaseFile {
  let descriptor: number | undefined;
  try {
    const existing = fs.statSync(path, { throwIfNoEntry: false });
    if (existing && !existing.isFile()) throw new Error("it is not an ordinary file");
    let readOnly: unknown;
    try {
      descriptor = fs.openSync(path, O_RDWR | O_CREAT | O_NONBLOCK | LOCK_ON_OPEN);
    } catch (cause) {
      if (!existing || !READ_ONLY_CODES.includes(codeOf(cause))) throw cause;
      readOnly = cause;
      descriptor = fs.openSync(path, O_RDONLY | O_NONBLOCK | LOCK_ON_OPEN);
    }
    if (!lockOpened(descriptor)) throw locked(path, ELSEWHERE);
    if (fs.fstatSync(descriptor).nlink === 0) throw new Error("it was deleted while it was being opened");
    if (!existing) syncFolderOf(path);
    return fileOf(descriptor, readOnly);
  } catch (cause) {
    if (descriptor !== undefined) fs.closeSync(descriptor);
    if (cause instanceof EbbError) throw cause;
    throw isLockedOut(cause) ? locked(path, ELSEWHERE) : unavailable(path, withoutPath(cause), cause);
  }
}

/** Deletes nothing but a database that is not open. */
export function remove(path: string): void {
  if (!fs.existsSync(path)) return;
  const file = openStored(path);
  try {
    const start = Buffer.alloc(MAGIC.length);
    if (file.read(start, 0) > 0 && !start.equals(MAGIC)) {
      const message = `${JSON.stringify(path)} is not an Ebb database, and was left as it is`;
      throw new EbbError({ class: "FileError", code: "NotADatabase", message });
    }
    if (process.platform === "win32") file.close(); // its lock forbids deleting too
    fs.unlinkSync(path);
  } catch (cause) {
    throw cause instanceof EbbError ? cause : unavailable(path, withoutPath(cause), cause);
  } finally {
    file.close();
  }
}

/** Makes a new file's name durable. Windows and some file systems refuse, and need no such thing. */
function syncFolderOf(path: string): void {
  let folder: number | undefined;
  try {
    folder = fs.openSync(dirname(fs.realpathSync(path)), O_RDONLY);
    fs.fsyncSync(folder);
  } catch {
  } finally {
    if (folder !== undefined) fs.closeSync(folder);
  }
}

function fileOf(descriptor: number, readOnly: unknown): DatabaseFile {
  const file = descriptorFile(descriptor);
  let isOpen = true;
  const size = () => explained(() => fs.fstatSync(descriptor).size);
  return {
    size,
    read: file.read,
    write(data, offset) {
      if (readOnly) throw new Error(withoutPath(readOnly));
      file.write(data, offset);
    },
    truncate(length) {
      if (length !== size()) explained(() => fs.ftruncateSync(descriptor, length));
    },
    sync() {
      if (!readOnly) explained(() => fs.fdatasyncSync(descriptor));
      return true;
    },
    close() {
      if (!isOpen) return;
      isOpen = false;
      file.close();
    },
  };
}
