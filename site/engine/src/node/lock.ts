// The lock on a database's file. It is the one that Go takes (core/diskfile): the file system holds it,
// for as long as the file is open, so it reaches every container and ends with a crash.
import { spawnSync } from "node:child_process";
import { withoutPath } from "./system.js";

const IS_LINUX = process.platform === "linux" || process.platform === "android";

/** The flag that locks a file as it opens: libuv's UV_FS_O_EXLOCK on Windows, and O_EXLOCK on macOS and the BSDs. */
export const LOCK_ON_OPEN = process.platform === "win32" ? 0x1000_0000 : IS_LINUX ? 0 : 0x20;

/** Whether opening with `LOCK_ON_OPEN` failed because another has the lock. */
export function isLockedOut(error: unknown): boolean {
  const { code } = error as NodeJS.ErrnoException;
  return !IS_LINUX && (code === "EAGAIN" || code === "EBUSY");
}

/**
 * Locks an open file on Linux, which has no such flag, and gives false if another has the lock. Node has
 * no flock(2), so flock(1) calls it. The lock belongs to the open file, and so outlives that program.
 */
export function lockOpened(descriptor: number): boolean {
  if (!IS_LINUX) return true;
  const { error, status, stderr } = spawnSync("flock", ["-n", "3"], {
    stdio: ["ignore", "ignore", "pipe", descriptor],
    env: { PATH: ["/usr/bin", "/bin", process.env.PATH].filter(Boolean).join(":") },
    encoding: "utf8",
  });
  if (error) {
    throw new Error(`locking it needs the program flock, of util-linux or BusyBox: ${withoutPath(error)}`);
  }
  if (status === 0) return true;
  if (status === 1 && stderr === "") return false;
  throw new Error(`its file system cannot lock it: ${stderr.trim() || "flock was killed"}`);
}
