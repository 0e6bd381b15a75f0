import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect } from "@playwright/test";
import { test } from "./playground.js";

const FULL = process.env.EBB_TEST_FULL === "1";
/** It only keeps a hung run from hanging the tests. */
const PATIENCE = 300_000;
const QUICKLY = { runs: "2", run_ms: "0" };

/** At full size, each runs with its defaults. */
const REDUCED = {
  "write-memory": { statement: "all", rows: "2000" },
  tuplestore: {},
  "free-or-reset": { count: "40100" },
  "planner-paths": { joins: "10" },
  "lazy-start": { rows: "100" },
  compare: { setup: "UNWIND range(1, 5000) AS i CREATE (:Item {name: toString(i)})", b: "work_mem=256kB" },
};

async function underWazero(name, parameters, format) {
  const ebb = fileURLToPath(new URL("../../../bin/ebb", import.meta.url));
  const flags = Object.entries(parameters).flatMap(([key, value]) => ["--param", `${key}=${value}`]);
  const { stdout } = await promisify(execFile)(ebb, [
    "lab",
    name,
    "--engine",
    "wasm",
    "--format",
    format,
    ...flags,
  ]);
  return stdout;
}

/** All of a report that does not depend on the clock. */
function counts({ parameters, measures, cases }) {
  const exact = measures.filter(({ exact }) => exact).map(({ name }) => name);
  const outcomes = cases.flatMap(({ label, outcomes }) =>
    outcomes.map(({ variant, figures, curve_bytes }) => ({
      label,
      variant,
      curve_bytes,
      figures: figures.filter(({ measure }) => exact.includes(measure)),
    })),
  );
  return { parameters, outcomes };
}

class Lab {
  constructor(playground) {
    this.playground = playground;
    this.page = playground.page;
    this.view = this.page.getByRole("article");
    this.findings = this.view.getByRole("list", { name: "Findings" });
  }

  async open(name) {
    await this.page.getByRole("link", { name: "Lab", exact: true }).click();
    await this.page.getByRole("navigation", { name: "Experiments" }).getByText(name, { exact: true }).click();
    await expect(this.page.locator(`[href="#lab/${name}"]`)).toHaveAttribute("aria-current", "page");
    await this.view.getByText("Method", { exact: true }).click();
    return this;
  }

  async start(parameters) {
    for (const [name, value] of Object.entries(parameters)) {
      const field = this.view.locator(`#lab-field-${name}`);
      const isChoice = await field.evaluate(({ tagName }) => tagName === "SELECT");
      await (isChoice ? field.selectOption(value) : field.fill(value));
    }
    await this.playground.press("Run experiment");
  }

  async run(parameters) {
    await this.start(parameters);
    await expect(this.view).toHaveAttribute("aria-busy", "false", { timeout: PATIENCE });
  }
}

test("each experiment gives the byte counts that it gives under wazero", async ({ playground }) => {
  test.setTimeout(3 * PATIENCE);
  for (const [name, reduced] of Object.entries(REDUCED)) {
    const parameters = FULL ? {} : { ...reduced, ...QUICKLY };
    const lab = await new Lab(playground).open(name);
    const [theirs] = await Promise.all([underWazero(name, parameters, "json"), lab.run(parameters)]);
    const report = JSON.parse(await playground.download("Export JSON"));
    expect(counts(report), name).toEqual(counts(JSON.parse(theirs)));

    const measure = report.measures.find(({ exact }) => exact);
    const figure = report.cases[0].outcomes[0].figures.find((one) => one.measure === measure.name);
    expect(figure.median).toBeGreaterThan(0);
    const table = lab.view.getByRole("table", { name: measure.label, exact: true });
    await expect(table.locator("data").first()).toHaveAttribute("value", String(figure.median));
    await expect(lab.findings.getByRole("listitem")).toHaveText(report.findings);
    await expect(lab.view.getByRole("figure").first()).toBeVisible();
  }
});

test("a limit is a result, and the CSV is the command's @full", async ({ playground }) => {
  const parameters = { count: "20100", settings: "memory_limit=1MB", ...QUICKLY };
  const lab = await new Lab(playground).open("free-or-reset");
  await lab.run(parameters);
  await expect(lab.view.getByRole("list", { name: "Limits met" })).toContainText("20,100 chunks, reset once");
  const untimed = (csv) => csv.split("\n").filter((line) => !line.includes(",time,"));
  const exported = untimed(String(await playground.download("Export CSV")));
  expect(exported).toEqual(untimed(await underWazero("free-or-reset", parameters, "csv")));
  await playground.checkAccess();

  await lab.view.getByRole("button", { name: /^Measure: Time for 2,000,100/ }).click();
  await expect(lab.view.getByLabel("Chunks", { exact: true })).toHaveValue("2,000,100");
  await playground.press("Cancel");
  await expect(lab.view).toHaveAttribute("aria-busy", "false");
});

test("a run can be cancelled, a mistake is named, and the visitor's data stays @full", async ({
  playground,
  page,
}) => {
  await playground.run("CREATE (:Item {name: 'mine'})");
  const lab = await new Lab(playground).open("compare");
  await lab.start({ setup: "", statement: "UNWIND range(1, 1000000000000) AS i RETURN sum(i % 2)" });
  await expect(lab.view).toContainText("A: warm-up");
  await playground.press("Cancel");
  await expect(lab.view.getByRole("status")).toHaveText("Cancelled.");

  await lab.run({ statement: "RETURN '<img src=x>' + missing" });
  await expect(lab.view.getByRole("alert")).toContainText("RETURN '<img src=x>' + missing");
  await lab.run({ statement: "MATCH (n) DELETE n RETURN 1 / count(*)", ...QUICKLY });
  await expect(lab.view.getByRole("alert")).toContainText("by zero");
  await lab.view.getByLabel("copy of my database").check();
  await lab.run({});
  await expect(lab.findings).toContainText("are the same");
  await lab.run({ runs: "1" });
  await expect(lab.view.getByRole("alert")).toContainText("runs must be a whole number from 2 to 100");
  await expect(lab.findings, "those of an earlier run do not stay").toHaveCount(0);

  await page.getByRole("banner").getByRole("link", { name: "Playground" }).click();
  await playground.run("MATCH (n:Item) RETURN n.name");
  await expect(playground.cells.last()).toContainText("mine");
});

test("a copy is measured in the graph in use, and the visitor's statement outlasts a reload @full", async ({
  playground,
  page,
}) => {
  await playground.finished();
  const lab = await new Lab(playground).open("compare");
  await lab.view.getByLabel("copy of my database").check();
  await page.getByRole("banner").getByRole("link", { name: "Playground" }).click();
  await playground.run("CREATE GRAPH `my own`; USE `my own`; UNWIND range(1, 7) AS i CREATE (:Mine)");
  await lab.open("compare");
  await expect(lab.view).toContainText("In the graph my own: 7 vertices");
  await lab.run({ setup: "CREATE (:Mine)", statement: "MATCH (n:Mine) RETURN n", ...QUICKLY });
  await expect(lab.findings).toContainText("Rows returned: A 8; B 8.");

  await page.reload();
  await expect(lab.view.getByLabel("Statement", { exact: true })).toHaveValue("MATCH (n:Mine) RETURN n");
  await expect(lab.view.getByLabel("copy of my database")).toBeChecked();
});
