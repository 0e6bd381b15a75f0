// Runs the examples of the last release's manual on today's build. It reads them from the repository's history.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parsePage, root } from "./pages.js";
import { examplesOf, runPage, shell } from "./runner.js";

const RELEASE = "bde5382";

/** What an example must change to pass today, and the changelog's words that tell a user so. */
const AMENDMENTS = [
  {
    page: "docs/explain.md",
    from: /peak=\d+kB/g,
    to: "peak=…",
    changelog: "The figures of `EXPLAIN ANALYZE` have changed",
  },
  {
    page: "docs/import.md",
    from: /^(?=knows\.csv: |\(2 vertices created)/gm,
    to: "…",
    changelog: "The report has new lines",
  },
];

const git = (...args) => execFileSync("git", args, { cwd: root, encoding: "utf8" });

function reasonToSkip() {
  if (process.env.EBB_TEST_FULL !== "1") return "only make test-full runs it";
  const { status } = spawnSync("git", ["cat-file", "-e", `${RELEASE}^{commit}`], { cwd: root });
  return (
    status !== 0 && `this copy lacks the commit ${RELEASE}; in a shallow clone, run git fetch --unshallow`
  );
}

function releasedPage(name) {
  let text = git("show", `${RELEASE}:${name}`);
  for (const { from, to } of AMENDMENTS.filter(({ page }) => page === name)) {
    assert.match(text, from);
    text = text.replace(from, to);
  }
  return parsePage(name, text);
}

test("the changelog names each change to the release's examples", () => {
  const text = readFileSync(join(root, "docs/changelog.md"), "utf8").replaceAll(/\s+/g, " ");
  const unnamed = AMENDMENTS.filter(({ changelog }) => !text.includes(changelog));
  assert.deepEqual(unnamed, []);
});

test("the examples of the release's manual still run", { skip: reasonToSkip() }, async (t) => {
  shell("ebb run -c 'RETURN 1'"); // a first start says that it compiles, which no example shows
  const names = git(
    "ls-tree",
    "-r",
    "--name-only",
    RELEASE,
    "README.md",
    "site/engine/README.md",
    "docs",
  ).split("\n");
  const pages = names.filter((name) => name.endsWith(".md")).map(releasedPage);
  const withExamples = pages.filter((page) => examplesOf(page).length > 0);
  assert.ok(withExamples.length > 0);
  for (const page of withExamples) await t.test(page.name, () => runPage(page));
});
