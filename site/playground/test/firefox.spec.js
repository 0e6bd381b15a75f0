// The main things again in Firefox, as it is installed, over WebDriver BiDi. Puppeteer drives it, since
// Playwright needs a patched Firefox, or commands that the extended-support release lacks.
import { expect, test } from "@playwright/test";
import puppeteer from "puppeteer-core";
import { findFirefox, servePage } from "./browser.js";

const COUNT = "MATCH (n:Kept) RETURN count(n), sum(n.k)";
const EDITOR = ".editor >>> .cm-content";
const CELLS = ".results tbody td";
const PARAMETER = ".parameter input";

class Tab {
  constructor(page) {
    this.page = page;
  }

  /** Waits for the texts of some elements, or the values of some fields. */
  expect(selector) {
    return expect.poll(() =>
      this.page.$$eval(selector, (all) => all.map((one) => one.value ?? one.textContent)),
    );
  }

  press(name) {
    return this.page.click(`button::-p-text(${name})`);
  }

  async shortcut(letter) {
    const modifier = process.platform === "darwin" ? "Meta" : "Control";
    await this.page.keyboard.down(modifier);
    await this.page.keyboard.press(letter);
    await this.page.keyboard.up(modifier);
  }

  async selectAll(selector) {
    await (await this.page.waitForSelector(selector)).click();
    await this.shortcut("a");
  }

  async write(text, selector = EDITOR) {
    await this.selectAll(selector);
    await this.page.keyboard.press("Backspace");
    await this.page.evaluate((text) => document.execCommand("insertText", false, text), text);
  }

  async run(script) {
    if (script) await this.write(script);
    await this.press("Run");
    await this.page.waitForSelector('.query[data-busy="false"]');
  }
}

test("Firefox keeps, spills and shares data, tells a second tab, and passes 64 bits", async () => {
  const executablePath = findFirefox();
  test.skip(!executablePath, "Firefox was not found. Put it on PATH, or name it in EBB_FIREFOX.");
  test.slow();
  const site = await servePage();
  const defaultViewport = { width: 1280, height: 720 };
  const browser = await puppeteer.launch({ browser: "firefox", executablePath, defaultViewport });
  try {
    await visit(browser, site.url);
  } finally {
    await browser.close();
    await site.close();
  }
});

async function visit(browser, home) {
  const problems = [];
  const open = async (url) => {
    const page = await browser.newPage();
    page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    page.on("pageerror", ({ message }) => problems.push(message));
    await page.goto(url);
    return new Tab(page);
  };
  const tab = await open(home);

  await test.step("a write outlasts a reload", async () => {
    await tab.run("UNWIND range(1, 100) AS k CREATE (:Kept {k: k})");
    await tab.expect(".results .summary").toEqual([expect.stringContaining("100 vertices created")]);
    await tab.page.reload();
    await tab.expect(EDITOR).toEqual([expect.stringContaining("CREATE (:Kept {k: k})")]);
    await tab.run(COUNT);
    await tab.expect(CELLS).toEqual(["100", "5050"]);
  });

  await test.step("a sort spills", async () => {
    await tab.run(
      "SET work_mem = '64kB'; UNWIND range(0, 19999) AS i WITH i * 7919 % 20000 AS k ORDER BY k " +
        "RETURN collect(k) = range(0, 19999)",
    );
    await tab.expect(CELLS).toEqual(["true"]);
    await tab.expect('[data-figure="spilled"]').toEqual([expect.stringContaining("OPFS")]);
  });

  await test.step("a parameter keeps 64 bits, on the screen and in a copy", async () => {
    await tab.write("RETURN $n - 1");
    await tab.write("9223372036854775807", PARAMETER);
    await tab.run();
    await tab.expect(CELLS).toEqual(["9223372036854775806"]);
    await tab.page.click(CELLS);
    await tab.shortcut("c");
    await tab.selectAll(PARAMETER);
    await tab.shortcut("v");
    await tab.expect(PARAMETER).toEqual(["9223372036854775806"]);
  });

  await test.step("a link carries the script and its parameter", async () => {
    await tab.press("Share");
    await tab.expect("dialog input").toEqual([expect.stringMatching(/#v\d\./)]);
    const shared = await open(await tab.page.$eval("dialog input", ({ value }) => value));
    await shared.expect(EDITOR).toEqual(["RETURN $n - 1"]);
    await shared.run();
    await shared.expect(CELLS).toEqual(["9223372036854775805"]);
    await shared.page.close();
  });

  await test.step("a second tab gets a scratch database, and the stored one once the first has closed", async () => {
    const second = await open(home);
    await second.expect('[aria-label="Notices"]').toEqual([expect.stringContaining("scratch database")]);
    await second.run(COUNT);
    await second.expect(CELLS).toEqual(["0", "0"]);
    await tab.page.close();
    const third = await open(home);
    await third.run(COUNT);
    await third.expect(CELLS).toEqual(["100", "5050"]);
  });
  expect(problems).toEqual([]);
}
