// Node's calls on files, with errors that are fit to show.
import { closeSync, readSync, writeSync } from "node:fs";
import { getSystemErrorMap } from "node:util";
import { describe } from "../error.js";
import type { TempFile } from "../runtime/files.js";

/** Node's own messages hold the absolute path, which is no business of a statement's author. */
export function withoutPath(cause: unknown): string {
  const { errno = 0 } = cause as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno)?.[1] ?? describe(cause);
}

/** Runs an action. An error that it throws loses its path, and gains `suffix`. */
export function explained<T>(action: () => T, suffix = ""): T {
  try {
    return action();
  } catch (cause) {
    throw new Error(withoutPath(cause) + suffix);
  }
}

/** The file that is open as a descriptor. `suffix` is as for `explained`. */
export function descriptorFile(descriptor: number, suffix?: string): Required<TempFile> {
  return {
    read: (buffer, offset) => explained(() => readSync(descriptor, buffer, 0, buffer.length, offset), suffix),
    write(data, offset) {
      for (let done = 0; done < data.length; ) {
        done += explained(() => writeSync(descriptor, data, done, data.length - done, offset + done), suffix);
      }
    },
    close: () => closeSync(descriptor),
  };
}
