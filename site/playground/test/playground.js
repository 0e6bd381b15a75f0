import { readFile } from "node:fs/promises";
import { AxeBuilder } from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";
import { servePage } from "./browser.js";

/** The page, as a visitor works it. */
export class Playground {
  constructor(page) {
    this.page = page;
    const region = (name) => page.getByRole("region", { name, exact: true });
    this.query = region("Query");
    this.editor = page.getByRole("textbox", { name: "Script" });
    this.results = region("Results");
    this.memory = page.getByRole("region", { name: /^Memory/ }).first();
    this.schema = region("Schema");
    this.notices = region("Notices");
    this.transaction = region("Transaction");
    this.stopped = region("Stopped script");
    this.graphChoice = this.schema.getByRole("combobox", { name: "Graph" });
    this.labels = this.schema.getByRole("region", { name: "Vertices" }).getByRole("button");
    this.dialog = page.getByRole("dialog");
    this.cells = this.results.getByRole("cell").or(this.results.getByRole("gridcell"));
    this.alert = this.results.getByRole("alert");
  }

  press(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  /** Shows a section of the sidebar. */
  show(name) {
    return this.page.getByRole("tablist", { name: "Sidebar" }).getByRole("tab", { name }).click();
  }

  async write(script) {
    await this.editor.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(script);
  }

  /** What the editor holds, if all of it is on the screen. */
  async script() {
    return (await this.editor.locator(".cm-line").allTextContents()).join("\n");
  }

  /** Starts a script, or with none, what the editor holds. */
  async start(script) {
    if (script) await this.write(script);
    await this.press("Run");
  }

  async run(script) {
    await this.start(script);
    await this.finished();
  }

  finished() {
    return expect(this.query).toHaveAttribute("data-busy", "false", { timeout: 60_000 });
  }

  /** Whether the page would have the browser ask before it is left. */
  warnsOfLeaving() {
    return this.page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
  }

  async save(name, script) {
    await this.write(script);
    await this.press("Save");
    await this.dialog.getByRole("textbox", { name: "Name" }).fill(name);
    await this.page.keyboard.press("Enter");
    await expect(this.dialog).toHaveCount(0);
  }

  /** Opens the page in a further tab. */
  async openTab(url = this.page.url()) {
    const tab = new Playground(await this.page.context().newPage());
    await tab.page.goto(url);
    return tab;
  }

  /** Presses a button that asks for files, and gives it these: `{ name: content }`. */
  async choose(button, files) {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.press(button)]);
    const toFile = ([name, content]) => ({
      name,
      mimeType: "application/octet-stream",
      buffer: Buffer.from(content),
    });
    await chooser.setFiles(Object.entries(files).map(toFile));
  }

  /** Drags files onto the page: `{ name: text }`. */
  async drop(files) {
    const dataTransfer = await this.page.evaluateHandle((files) => {
      const transfer = new DataTransfer();
      for (const [name, text] of Object.entries(files)) transfer.items.add(new File([text], name));
      return transfer;
    }, files);
    await this.editor.dispatchEvent("dragover", { dataTransfer });
    await expect(this.page.getByText("Drop to open")).toBeVisible();
    await this.editor.dispatchEvent("drop", { dataTransfer });
  }

  /** Lets LOAD CSV read a file. */
  async addFile(name, text) {
    await this.choose("Import data", { [name]: text });
    await this.press("Use with LOAD CSV instead");
  }

  /** Presses a button, and gives the bytes of the file that it downloads. */
  async download(button) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(button)]);
    return readFile(await download.path());
  }

  /** Fails on any serious or critical finding of axe's, in the page as it stands. */
  async checkAccess() {
    const { violations } = await new AxeBuilder({ page: this.page })
      .setLegacyMode()
      .options({ resultTypes: ["violations"], preload: false })
      .analyze();
    const findings = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) =>
        nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`),
      );
    expect(findings).toEqual([]);
  }
}

/** With no GPU, Chromium copies any WebGL canvas back to show it, and warns of its own copying. */
const SOFTWARE_WEBGL = /GL Driver Message \(OpenGL, Performance, .*GPU stall due to ReadPixels/;

/** Every test also fails on a console error, a breach of the page's policy, or a request to elsewhere. */
export const test = base.extend({
  /** Otherwise the visitor has been here before, and their database is empty. */
  firstVisit: [false, { option: true }],
  site: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const site = await servePage();
      await use(site);
      await site.close();
    },
    { scope: "worker" },
  ],
  playground: async ({ context, page, site, firstVisit }, use) => {
    const problems = [];
    context.on("console", (message) => {
      const text = message.text();
      if (["error", "warning"].includes(message.type()) && !SOFTWARE_WEBGL.test(text)) problems.push(text);
    });
    context.on("weberror", (report) => problems.push(report.error().message));
    context.on("request", (request) => {
      const url = request.url();
      if (!url.startsWith(site.url) && !url.startsWith("blob:")) problems.push(`a request for ${url}`);
    });
    // Spares each test the offline copy of the page.
    await context.addInitScript(() => delete Navigator.prototype.serviceWorker);
    if (!firstVisit) {
      await context.addInitScript(() => {
        if (location.protocol === "http:") localStorage["ebb.playground.v1.graph"] ??= '"main"';
      });
    }
    await page.goto(site.url);
    await use(new Playground(page));
    expect(problems).toEqual([]);
  },
});
