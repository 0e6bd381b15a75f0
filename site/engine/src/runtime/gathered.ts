import type { TempFile } from "./files.js";

const RUN_BYTES = 1 << 19;

/** A stretch of the file that is held in memory. */
class Run {
  readonly bytes = new Uint8Array(RUN_BYTES);
  start = 0;
  length = 0;

  get end(): number {
    return this.start + this.length;
  }

  holds(offset: number): boolean {
    return this.start <= offset && offset < this.end;
  }

  copyTo(buffer: Uint8Array, offset: number): number {
    const part = this.bytes.subarray(offset - this.start, this.length).subarray(0, buffer.length);
    buffer.set(part);
    return part.length;
  }
}

/**
 * Gathers neighbouring reads and writes into few large ones. The engine spills in pages of a few
 * kilobytes, and in a private window each call to OPFS is a round trip to another process.
 */
export class GatheredFile implements TempFile {
  /** It is kept if the file refuses it, so whatever was written without an error can be read. */
  readonly #unwritten = new Run();
  readonly #ahead = new Run();
  #lastRead = { start: -1, end: -1 };

  constructor(private readonly file: TempFile) {}

  read(buffer: Uint8Array, offset: number): number {
    const unwritten = this.#unwritten;
    if (unwritten.holds(offset)) return unwritten.copyTo(buffer, offset);
    const isBefore = unwritten.length > 0 && offset < unwritten.start;
    const wanted = isBefore ? buffer.subarray(0, unwritten.start - offset) : buffer;

    // A rollback reads backwards. A merge jumps about, and reading ahead would only slow it.
    const isInOrder = offset === this.#lastRead.end || offset + buffer.length === this.#lastRead.start;
    this.#lastRead = { start: offset, end: offset + buffer.length };
    if (isInOrder && !this.#ahead.holds(offset)) this.#readAround(offset);
    if (this.#ahead.holds(offset)) return this.#ahead.copyTo(wanted, offset);
    // A gap between the file's end and what is still to be written reads as zeros, as it will then.
    return this.file.read(wanted, offset) || (isBefore ? wanted.fill(0).length : 0);
  }

  write(data: Uint8Array, offset: number): void {
    const unwritten = this.#unwritten;
    if (offset !== unwritten.end || unwritten.length + data.length > RUN_BYTES) {
      const ahead = this.#ahead;
      const isClear = unwritten.end <= ahead.start || ahead.end <= unwritten.start;
      if (!isClear || data.length > RUN_BYTES) ahead.length = 0;
      if (unwritten.length > 0)
        this.file.write(unwritten.bytes.subarray(0, unwritten.length), unwritten.start);
      unwritten.start = offset;
      unwritten.length = 0;
    }
    if (data.length > RUN_BYTES) {
      this.file.write(data, offset);
    } else {
      unwritten.bytes.set(data, unwritten.length);
      unwritten.length += data.length;
    }
  }

  close(): void {
    this.file.close?.();
  }

  #readAround(offset: number): void {
    const ahead = this.#ahead;
    ahead.start = offset - (offset % RUN_BYTES);
    // So that it holds nothing if the read throws.
    ahead.length = 0;
    ahead.length = this.file.read(ahead.bytes, ahead.start);
  }
}
