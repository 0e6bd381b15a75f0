import type { Request } from "../wire/messages.js";
import { MemoryFile, Purpose } from "./database-file.js";
import { chunksOf } from "./decoding.js";
import type { HostFiles, OpenFile } from "./files.js";
import type { Instance } from "./instance.js";
import { runSlice, type Slice } from "./slice.js";

/** The files of one statement or save. */
interface Offer {
  /** Those that had been added when it started. It may wait long before it opens one. */
  added: ReadonlyMap<string, OpenFile>;
  /** Where a save writes. */
  copy?: MemoryFile | undefined;
}

/** Runs requests on an instance, each with its own files. It is the same in Node and in a worker. */
export class Runner {
  /** By the request's number, until it ends. */
  readonly #offers = new Map<number, Offer>();
  #added = new Map<string, OpenFile>();

  constructor(
    private readonly instance: Instance,
    private readonly files: HostFiles,
  ) {}

  run(request: Request, mustWait?: () => boolean): Slice {
    const { op, statement = 0 } = request;
    const offer = this.#offers.get(statement) ?? {
      added: this.#added,
      copy: op === "save" ? new MemoryFile() : undefined,
    };
    this.files.added = offer.added;
    this.files.offer(Purpose.save, offer.copy);
    const slice = runSlice(this.instance, request, mustWait);
    this.files.offer(Purpose.save, undefined);

    const { done, error } = slice.reply;
    if (done || error) this.#offers.delete(statement);
    else if (statement) this.#offers.set(statement, offer);
    if (done && offer.copy) {
      slice.saved = new Uint8Array(offer.copy.size());
      offer.copy.read(slice.saved, 0);
    }
    return slice;
  }

  setFile(name: string, file: OpenFile | null): void {
    if (this.#offers.size > 0) this.#added = new Map(this.#added);
    if (file) this.#added.set(name, file);
    else this.#added.delete(name);
  }

  /** Gives the content of a file that a statement could read now. */
  getFile(name: string): Blob {
    const file = this.files.find(name, this.#added);
    try {
      return new Blob([...chunksOf(file)]);
    } finally {
      file.close?.();
    }
  }

  close(): void {
    this.#offers.clear();
    this.#added.clear();
    this.instance.close();
  }
}
