import type { DatabaseFile } from "../runtime/files.js";

const BATCH_BYTES = 1 << 20;

/** Part of a file, held in memory. */
class Extent {
  readonly room = new Uint8Array(BATCH_BYTES);
  start = 0;
  end = 0;

  overlaps(start: number, end: number): boolean {
    return start < this.end && end > this.start;
  }
}

/**
 * Joins the engine's small reads and writes into large ones, since in a private window each is a round
 * trip to another process. A write may thus fail only at a later one, or at the sync.
 */
export class BatchedFile implements DatabaseFile {
  readonly #ahead = new Extent();
  readonly #unwritten = new Extent();

  constructor(private readonly file: DatabaseFile) {}

  read(buffer: Uint8Array, offset: number): number {
    const ahead = this.#ahead;
    if (offset < ahead.start || offset >= ahead.end) {
      this.#flush();
      ahead.end = ahead.start = offset;
      ahead.end += this.file.read(ahead.room, offset);
    }
    const part = ahead.room
      .subarray(offset - ahead.start, ahead.end - ahead.start)
      .subarray(0, buffer.length);
    buffer.set(part);
    return part.length;
  }

  write(data: Uint8Array, offset: number): void {
    const unwritten = this.#unwritten;
    const end = offset + data.length;
    if (this.#ahead.overlaps(offset, end)) this.#ahead.end = this.#ahead.start;
    if (offset !== unwritten.end || end - unwritten.start > BATCH_BYTES) {
      this.#flush();
      unwritten.start = unwritten.end = offset;
    }
    if (data.length > BATCH_BYTES) {
      this.file.write(data, offset);
    } else {
      unwritten.room.set(data, offset - unwritten.start);
      unwritten.end = end;
    }
  }

  size(): number {
    this.#flush();
    return this.file.size();
  }

  truncate(size: number): void {
    // Drop the unwritten bytes past the new end first, since the storage may have no room for them.
    for (const held of [this.#ahead, this.#unwritten])
      held.end = Math.max(held.start, Math.min(held.end, size));
    this.#flush();
    this.file.truncate(size);
  }

  sync(): boolean {
    this.#flush();
    return this.file.sync();
  }

  close(): void {
    this.file.close();
  }

  #flush(): void {
    const { room, start, end } = this.#unwritten;
    this.#unwritten.start = end;
    if (end > start) this.file.write(room.subarray(0, end - start), start);
  }
}
