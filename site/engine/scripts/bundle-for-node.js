// Node spends about a millisecond on each file that it imports, so it gets the package in a few.
import { readFileSync } from "node:fs";
import { build } from "rolldown";

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));

await build({
  input: { node: "dist/index.js", "node-lab": "dist/lab/index.js" },
  platform: "node",
  external: (id) => Object.keys(dependencies).some((name) => id === name || id.startsWith(`${name}/`)),
  // Every file is beside ebb.wasm, where the code looks for it.
  output: { dir: "dist", chunkFileNames: "node-[name].js" },
});
