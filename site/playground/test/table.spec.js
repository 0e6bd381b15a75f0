import { expect } from "@playwright/test";
import { test } from "./playground.js";

const header = ({ results }, name) => results.getByRole("columnheader", { name, exact: true });
const column = ({ results }, number) => results.locator(`tbody td:nth-of-type(${number})`);

/** Copies with the keyboard, pastes as another program would, and gives one form of what came. */
async function copied({ page, results }, type = "text/plain") {
  await page.keyboard.press("ControlOrMeta+c");
  await expect(results.getByText(/^Copied/)).toBeVisible();
  await page.evaluate((type) => {
    window.pasted = new Promise((resolve) => {
      addEventListener("paste", ({ clipboardData }) => resolve(clipboardData.getData(type)), { once: true });
    });
  }, type);
  await page.keyboard.press("ControlOrMeta+v");
  return page.evaluate(() => window.pasted);
}

async function drag({ page }, from, by) {
  const { x, y, width, height } = await from.boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width / 2 + by.x, y + height / 2 + by.y, { steps: 2 });
}

test("sorting, finding and filtering reach all the rows, and a download follows them", async ({
  playground,
  page,
}) => {
  const { results, cells } = playground;
  await playground.run(`UNWIND range(1, 30000) AS i
    RETURN i, CASE WHEN i > 1 THEN (i * 7919) % 30011 END AS k, CASE WHEN i % 10000 = 0 THEN 'Née (a.b)' ELSE 'axb' END AS s`);
  const keys = Array.from({ length: 29_999 }, (_, i) => ((i + 2) * 7919) % 30011).sort((a, b) => a - b);
  const downloaded = async () =>
    String(await playground.download("Download CSV"))
      .split("\r\n")
      .slice(1, -1);

  await header(playground, "k").click();
  await expect(header(playground, "k")).toHaveAttribute("aria-sort", "ascending");
  await expect(cells.nth(1)).toHaveText(`${keys[0]}`);
  expect((await downloaded()).map((line) => line.split(",")[1]).join()).toBe([...keys, ""].join());
  await header(playground, "k").click();
  await expect(cells.nth(1)).toHaveText(`${keys.at(-1)}`);
  await page.keyboard.press("End");
  await expect(column(playground, 2).last()).toHaveText("null");
  for (const key of ["Home", "ArrowUp", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await expect(cells.first()).toHaveText("1");

  await page.keyboard.press("ControlOrMeta+f");
  await page.keyboard.insertText("NÉE (A.");
  await expect(results).toContainText("1 of 3 matching rows");
  await expect(results.locator("mark")).toHaveText(["Née (a."]);
  await page.keyboard.press("Shift+Enter");
  await expect(results).toContainText("3 of 3 matching rows");
  await expect(results.getByRole("gridcell", { name: "30000", exact: true })).toBeInViewport();
  await playground.press("Filter");
  await expect(column(playground, 1)).toHaveText(["10000", "20000", "30000"]);
  await header(playground, "i").dblclick();
  await expect(column(playground, 1)).toHaveText(["30000", "20000", "10000"]);
  expect((await downloaded()).map((line) => line.split(",")[0])).toEqual(["30000", "20000", "10000"]);
  await playground.checkAccess();

  const find = results.getByRole("searchbox", { name: "Find in the rows" });
  await find.fill("29999");
  await expect(results).toContainText("2 matching rows");
  await results.getByRole("combobox").selectOption("i");
  await expect(column(playground, 1)).toHaveText(["29999"]);
  await find.fill("nowhere");
  await expect(results).toContainText("No row matches");
  await find.fill("");
  await expect(cells.first()).toHaveText("30000");
});

test("a sort and a filter take in the rows that come later @full", async ({ playground }) => {
  const { results, cells } = playground;
  await playground.start(`UNWIND range(1, 1000000000000) AS i WITH i WHERE i % 100000 = 0 RETURN i`);
  await header(playground, "i").dblclick();
  await expect(header(playground, "i")).toHaveAttribute("aria-sort", "descending");
  await expect(cells.nth(1)).toBeVisible();
  const highest = async () => Number(await cells.first().textContent());
  await expect.poll(highest).toBeGreaterThan(100_000);
  await expect.poll(highest).toBeGreaterThan(await highest());
  await playground.press("Cancel");
  await expect(results).toContainText("Cancelled");
});

test("cells, rows, columns and everything are copied as a spreadsheet expects", async ({
  playground,
  page,
}) => {
  const { results, cells } = playground;
  await playground.run(`UNWIND [['007', '-1.50'::numeric, null], ['=1+1', 9223372036854775807, 'a\\t"b"\\n<i>'],
    ['say "hi"', -1.0 / 0, [1, 'x']]] AS r RETURN r[0] AS \`+a\`, r[1] AS b, r[2] AS c`);
  const lines = [
    "'+a\tb\tc",
    "007\t-1.50\t",
    `'=1+1\t9223372036854775807\t"a\t""b""\n<i>"`,
    `say "hi"\t'-Infinity\t[1, "x"]`,
  ];

  await cells.nth(6).click();
  expect(await copied(playground)).toBe('say "hi"');
  await cells.nth(1).click({ modifiers: ["Shift"] });
  await expect(results.getByRole("gridcell", { selected: true })).toHaveCount(6);
  await page.keyboard.press("Shift+ArrowDown");
  expect(await copied(playground)).toBe(`'=1+1\t9223372036854775807\nsay "hi"\t'-Infinity`);
  await results.getByRole("rowheader", { name: "1" }).click();
  await results.getByRole("rowheader", { name: "2" }).click({ modifiers: ["Shift"] });
  expect(await copied(playground)).toBe(lines.slice(1, 3).join("\n"));
  await header(playground, "b").click({ modifiers: ["ControlOrMeta"] });
  expect(await copied(playground)).toBe("b\n-1.50\n9223372036854775807\n'-Infinity");
  await page.keyboard.press("ControlOrMeta+a");
  expect(await copied(playground)).toBe(lines.join("\n"));

  const html = await copied(playground, "text/html");
  const marked = Array.from(
    html.matchAll(/<td [^>]*mso-number-format[^>]*>(.*?)<\/td>/gs),
    ([, text]) => text,
  );
  expect(marked.slice(3, 6)).toEqual(["007", "'=1+1", "9223372036854775807"]);
  expect(html).not.toContain("<i>");

  await test.step("a drag scrolls on past the edge, and everything is every row", async () => {
    await playground.run("UNWIND range(1, 30000) AS i RETURN i");
    await drag(playground, cells.nth(1), { x: 0, y: 600 });
    await expect.poll(async () => Number(await cells.first().textContent())).toBeGreaterThan(30);
    await page.mouse.up();
    const numbers = (await copied(playground)).split("\n");
    expect(numbers.length).toBeGreaterThan(30);
    expect(numbers).toEqual(numbers.map((_, i) => `${i + 2}`));
    await page.keyboard.press("ControlOrMeta+a");
    expect((await copied(playground)).split("\n")).toHaveLength(30_001);
  });
});

test("text shows as text, types stay apart, and columns can be resized @full", async ({
  playground,
  page,
}) => {
  const { results, cells } = playground;
  await playground.run(`UNWIND [1, '1', 'null', null, ''] AS v
    RETURN v, '1530.00'::numeric AS price, 'one\\n"two"' AS lines, [date('2024-05-01'), '1', 1.0] AS list`);
  await expect(column(playground, 1)).toHaveText(["1", "1", "null", "null", ""]);
  await expect(results.getByRole("row").nth(1).getByRole("gridcell")).toHaveText([
    "1",
    "1530.00",
    'one↵"two"',
    '[date("2024-05-01"), "1", 1.0]',
  ]);
  const typesShown = (locator) =>
    locator.evaluateAll((all) =>
      all.map((one) => /"(.*?)"/.exec(getComputedStyle(one, "::after").content)?.[1]),
    );
  expect(await typesShown(results.getByRole("columnheader"))).toEqual(["mixed", "numeric", "text", "list"]);
  expect(await typesShown(column(playground, 1))).toEqual(["integer", "text", "text", undefined, "text"]);

  await cells.first().click();
  const inspector = results.getByRole("region", { name: /^Row \d/ });
  expect(await inspector.getByRole("definition").nth(2).innerText()).toBe('one\n"two"');
  expect(await typesShown(inspector.getByRole("term"))).toEqual(["integer", "numeric", "text", "list"]);
  await playground.checkAccess();
  await playground.press("Close");
  await cells.nth(5).click();
  await expect(cells.nth(5)).toHaveAttribute("aria-selected", "true");
  await expect(inspector).toHaveCount(0);
  await cells.nth(5).dblclick();
  await expect(inspector).toHaveAccessibleName("Row 2");

  const width = async () => Math.round((await cells.nth(1).boundingBox()).width);
  const [natural, edge] = [await width(), header(playground, "price").locator(".column-edge")];
  await drag(playground, edge, { x: 60, y: 0 });
  await page.mouse.up();
  await expect.poll(width).toBe(natural + 60);
  await page.keyboard.press("-");
  await expect.poll(width).toBe(natural + 28);
  await edge.dblclick();
  await expect.poll(width).toBe(natural);
  await expect(results.locator("[aria-sort]")).toHaveCount(0);
});

test("any statement of a long script can be looked at @full", async ({ playground }) => {
  const { results, cells } = playground;
  await playground.run(Array.from({ length: 300 }, (_, i) => `RETURN ${i + 1} AS n${i + 1}_;`).join(" "));
  await expect(cells).toHaveText(["300"]);
  expect(await results.getByRole("button", { name: /RETURN/ }).count()).toBeLessThan(60);
  await results.locator(".statements").evaluate((list) => list.scrollTo(0, 0));
  await results.getByRole("button", { name: "RETURN 1 AS" }).click();
  await expect(cells).toHaveText(["1"]);
  for (const [sought, value] of [
    ["N150_", "150"],
    ["77", "77"],
  ]) {
    await results.getByRole("searchbox", { name: "Find a statement" }).fill(sought);
    await results
      .getByRole("button", { name: /RETURN/ })
      .first()
      .click();
    await expect(cells).toHaveText([value]);
  }
});
