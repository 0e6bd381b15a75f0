import { EbbError } from "../error.js";
import type { DatabaseFile } from "./files.js";

/** What the engine wants such a file for. */
export const Purpose = { keep: 0, load: 1, save: 2 } as const;

export const PAGE_BYTES = 16 << 10;

/** A file in pages, so that growing copies nothing. */
export class MemoryFile implements DatabaseFile {
  protected pages: Uint8Array<ArrayBuffer>[] = [];
  protected length = 0;

  read(buffer: Uint8Array, offset: number): number {
    const count = Math.max(0, Math.min(buffer.length, this.length - offset));
    for (let done = 0; done < count; ) {
      const part = this.#rest(offset + done).subarray(0, count - done);
      buffer.set(part, done);
      done += part.length;
    }
    return count;
  }

  write(data: Uint8Array, offset: number): void {
    for (let done = 0; done < data.length; ) {
      const room = this.#rest(offset + done);
      const part = data.subarray(done, done + room.length);
      room.set(part);
      done += part.length;
    }
    this.length = Math.max(this.length, offset + data.length);
  }

  size(): number {
    return this.length;
  }

  truncate(size: number): void {
    this.length = size;
    this.pages.length = Math.ceil(size / PAGE_BYTES);
  }

  sync(): boolean {
    return true;
  }

  close(): void {}

  /** From `offset` to the end of its page. */
  #rest(offset: number): Uint8Array {
    const index = Math.floor(offset / PAGE_BYTES);
    this.pages[index] ??= new Uint8Array(PAGE_BYTES);
    return this.pages[index].subarray(offset % PAGE_BYTES);
  }
}

/** A file to start from, given the way to read it. */
export function sourceFile(size: number, read: DatabaseFile["read"]): DatabaseFile {
  const refuse = () => {
    throw new Error("the file is only to be read");
  };
  return { read, size: () => size, write: refuse, truncate: refuse, sync: refuse, close() {} };
}

export function locked(name: string, where: string): EbbError {
  const message = `the database ${JSON.stringify(name)} is already open, ${where}; only one can use it at a time`;
  return new EbbError({ class: "FileError", code: "DatabaseLocked", message });
}

export function unavailable(name: string, reason: string, cause?: unknown): EbbError {
  const message = `cannot reach the database ${JSON.stringify(name)}: ${reason}`;
  return new EbbError({ class: "FileError", code: "StorageUnavailable", message }, { cause });
}
