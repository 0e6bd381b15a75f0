import { constants, openSync, realpathSync, statSync } from "node:fs";
import { isAbsolute, relative, resolve, sep } from "node:path";
import { invalidArgument } from "../error.js";
import type { Opener, OpenFile } from "../runtime/files.js";
import { descriptorFile, explained, withoutPath } from "./system.js";

/** Opens the ordinary files under a folder, and nothing else. */
export function folderOpener(folder: string | undefined): Opener {
  if (folder === undefined) {
    return () => {
      throw new Error("no file of that name has been added, and Ebb.open was given no `files` folder");
    };
  }
  const root = findFolder(folder);
  return (name) => explained(() => openWithin(root, name));
}

function findFolder(folder: string): string {
  try {
    const root = realpathSync(folder);
    if (!statSync(root).isDirectory()) throw new Error("it is not a folder");
    return root;
  } catch (cause) {
    throw invalidArgument(`cannot read files from ${folder}: ${withoutPath(cause)}`);
  }
}

function openWithin(root: string, name: string): OpenFile {
  if (name.includes("\0")) throw new Error("a file's name cannot hold a null character");
  // The first check keeps errors from telling what exists outside; the second catches symbolic links.
  const path = confine(root, realpathSync(confine(root, resolve(root, name))));
  if (!statSync(path).isFile()) throw new Error("it is not an ordinary file");
  const { read, close } = descriptorFile(openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW));
  return { read, close };
}

function confine(root: string, path: string): string {
  const within = relative(root, path);
  if (within.split(sep)[0] === ".." || isAbsolute(within)) {
    throw new Error("it is outside the folder that statements may read");
  }
  return path;
}
