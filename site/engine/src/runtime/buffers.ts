import { MemoryFile } from "./database-file.js";
import type { TempStorage } from "./files.js";

/** A browser would sooner kill the tab than refuse a buffer, so the refusal must be ours. */
const MOST_BYTES = 2 ** 31;

/** Temporary storage for a host that has no files: memory still, but not the module's, and given back. */
export const buffers: TempStorage = { kind: "buffers", create: () => new BufferFile() };

class BufferFile extends MemoryFile {
  override write(data: Uint8Array, offset: number): void {
    if (offset + data.length > MOST_BYTES) {
      throw new Error("this browser offers no file storage, and the buffers in its place hold at most 2 GB");
    }
    super.write(data, offset);
  }

  override close(): void {
    this.truncate(0);
  }
}
