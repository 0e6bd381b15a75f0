// The host's side of the module's one import. core/wire/host.go defines it.
import { describe } from "../error.js";
import type { SpillStorage } from "../types.js";
import { decodedCopy } from "./decoding.js";

export interface OpenFile {
  /** Fills as much of `buffer` as it can, and returns how much that was. */
  read(buffer: Uint8Array, offset: number): number;
  close?(): void;
}

export interface TempFile extends OpenFile {
  /** Writes all of `data`, or throws. */
  write(data: Uint8Array, offset: number): void;
}

/** A file that holds a whole database. */
export interface DatabaseFile extends TempFile {
  size(): number;
  truncate(size: number): void;
  /** Makes all that was written durable. It gives false if that must wait until the engine's call has ended. */
  sync(): boolean;
  /** Closing again does nothing. */
  close(): void;
}

/** Where statements spill. The engine has at most one temporary file open. */
export interface TempStorage {
  readonly kind: SpillStorage;
  /** Makes an empty file, whose space is given back when it is closed. */
  create(): TempFile;
}

/** Opens a file by its slash-separated name, or throws an error that says why not. */
export type Opener = (name: string) => OpenFile;

const Op = {
  open: 1,
  read: 2,
  close: 3,
  lastError: 4,
  createTemp: 5,
  write: 6,
  openDatabase: 7,
  size: 8,
  truncate: 9,
  sync: 10,
  decode: 11,
} as const;
const FAILED = -1;
const UNSUPPORTED = -2;
const PENDING = -3;

function refuse(): never {
  throw new Error("no file of that name has been added");
}

/** One database's files. It may read those added by name, and then those that `fallback` finds. */
export class HostFiles {
  readonly #temp: TempStorage;
  readonly #fallback: Opener;
  /** The files that were added by name, as the statement that is being stepped sees them. */
  added: ReadonlyMap<string, OpenFile> = new Map();
  readonly #open = new Map<number, OpenFile | TempFile>();
  readonly #databases = new Map<number, DatabaseFile>();
  #lastError = "";

  constructor(temp: TempStorage, fallback: Opener = refuse) {
    this.#temp = temp;
    this.#fallback = fallback;
  }

  /** Offers a database's file for one of the engine's purposes, until the engine takes it. */
  offer(purpose: number, file: DatabaseFile | undefined): void {
    if (file) this.#databases.set(purpose, file);
    else this.#databases.delete(purpose);
  }

  find(name: string, added: ReadonlyMap<string, OpenFile>): OpenFile {
    const file = added.get(name);
    if (!file && name.includes("://"))
      throw new Error("statements read only files; download it, and add it under this URL");
    return file ?? this.#fallback(name);
  }

  /** Never throws: an exception that unwound through the module would wreck it. */
  serve(op: number, handle: number, offset: number, buffer: Uint8Array): number {
    try {
      switch (op) {
        case Op.open:
          return this.#newHandle(this.find(new TextDecoder().decode(buffer), this.added));
        case Op.decode:
          return this.#newHandle(decodedCopy(this.#file(handle), new TextDecoder().decode(buffer)));
        case Op.createTemp:
          return this.#newHandle(this.#temp.create());
        case Op.write: {
          const file = this.#file(handle);
          if (!("write" in file)) throw new Error("the file is not a temporary one, so it cannot be written");
          file.write(buffer, offset);
          return buffer.length;
        }
        case Op.read:
          return this.#file(handle).read(buffer, offset);
        case Op.close:
          this.#closeFile(handle);
          return 0;
        case Op.openDatabase: {
          const file = this.#databases.get(handle);
          this.#databases.delete(handle);
          return file ? this.#newHandle(file) : UNSUPPORTED;
        }
        case Op.size: {
          const size = BigInt(this.#database(handle).size());
          new DataView(buffer.buffer, buffer.byteOffset, buffer.length).setBigUint64(0, size, true);
          return 0;
        }
        case Op.truncate:
          this.#database(handle).truncate(offset);
          return 0;
        case Op.sync:
          return this.#database(handle).sync() ? 0 : PENDING;
        case Op.lastError:
          return new TextEncoder().encodeInto(this.#lastError, buffer).written;
        default:
          return UNSUPPORTED;
      }
    } catch (cause) {
      this.#lastError = describe(cause);
      return FAILED;
    }
  }

  /** Lets go of every file, once the module can no longer close its own. */
  release(): void {
    for (const handle of this.#open.keys()) this.#closeFile(handle);
    for (const file of this.#databases.values()) file.close();
    this.#databases.clear();
    this.added = new Map();
  }

  #newHandle(file: OpenFile): number {
    let handle = 1;
    while (this.#open.has(handle)) handle++;
    this.#open.set(handle, file);
    return handle;
  }

  #closeFile(handle: number): void {
    const file = this.#file(handle);
    this.#open.delete(handle);
    file.close?.();
  }

  #database(handle: number): DatabaseFile {
    const file = this.#file(handle);
    if (!("sync" in file)) throw new Error("the file is not a database's");
    return file as DatabaseFile;
  }

  #file(handle: number): OpenFile | TempFile {
    const file = this.#open.get(handle);
    if (!file) throw new Error(`no file is open as handle ${handle}`);
    return file;
  }
}
