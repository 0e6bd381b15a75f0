// The browser and the server that the tests and the screenshot share.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "@playwright/test";
import { preview } from "vite";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

function onPath(names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name)));
}

export function findFirefox() {
  const onMac = "/Applications/Firefox.app/Contents/MacOS/firefox";
  return process.env.EBB_FIREFOX || [...onPath(["firefox-esr", "firefox"]), onMac].find(existsSync);
}

export function launchOptions() {
  const executablePath =
    process.env.EBB_CHROMIUM || [...onPath(NAMES), chromium.executablePath()].find(existsSync);
  if (!executablePath) {
    throw new Error("Chromium was not found. Put it on PATH, name it in EBB_CHROMIUM, or run `make test`.");
  }
  return { executablePath, args: ["--disable-gpu", "--disable-quic"] };
}

/** Serves the built page on loopback, under a sub-path so that an absolute URL in it would fail. */
export async function servePage(root = fileURLToPath(new URL("..", import.meta.url)), port = 0) {
  if (!existsSync(join(root, "dist", "index.html"))) throw new Error("Run `npm run build` first.");
  const server = await preview({
    root,
    configFile: false,
    appType: "mpa",
    base: "/some/folder/",
    preview: { host: "127.0.0.1", port, strictPort: true },
  });
  return { url: server.resolvedUrls.local[0], close: () => server.close() };
}
