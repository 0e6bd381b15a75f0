import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "vite";

export const LICENCES = "licenses.md";

/** The folders of the packages that the workers' bundles have. */
const packages = new Set<string>();

/** For the workers' builds, which Vite leaves out of its list of licences. */
export function notePackages(): Plugin {
  return {
    name: "ebb-note-packages",
    moduleParsed({ id }) {
      const folder = /^.*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(id)?.[0];
      if (folder) packages.add(folder);
    },
  };
}

/** Adds the workers' packages to that list. */
export function workerLicences(): Plugin {
  return {
    name: "ebb-worker-licences",
    generateBundle: {
      order: "post",
      handler(_, bundle) {
        const list = bundle[LICENCES];
        if (list?.type !== "asset") throw new Error(`the build has no ${LICENCES}`);
        list.source += [...packages].sort().map(entryOf).join("");
      },
    },
  };
}

function entryOf(folder: string): string {
  const read = (file: string) => readFileSync(join(folder, file), "utf8");
  const { name, version, license } = JSON.parse(read("package.json"));
  const file = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
  return `\n## ${name} - ${version} (${license})\n\n${file ? read(file).trim() : ""}\n`;
}
