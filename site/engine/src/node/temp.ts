import { closeSync, openSync, unlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TempFile, TempStorage } from "../runtime/files.js";
import { descriptorFile, explained } from "./system.js";

const OWNER_ONLY = 0o600;
const FOLDER_VARIABLE = process.platform === "win32" ? "TEMP" : "TMPDIR";

/** Private files in the system's temporary folder. */
export const tempFolder: TempStorage = { kind: "file", create };

function create(): TempFile {
  const folder = tmpdir();
  const where = `, in the folder ${folder} (${FOLDER_VARIABLE} chooses another)`;
  const descriptor = explained(() => createUnlinked(join(folder, `ebb-${crypto.randomUUID()}`)), where);
  return descriptorFile(descriptor, where);
}

/** The file's space then lasts only while it is open. Node opens files so that Windows allows this too. */
function createUnlinked(path: string): number {
  const descriptor = openSync(path, "wx+", OWNER_ONLY);
  try {
    unlinkSync(path);
  } catch (error) {
    closeSync(descriptor);
    throw error;
  }
  return descriptor;
}
