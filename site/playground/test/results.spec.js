import { expect } from "@playwright/test";
import { test } from "./playground.js";

const MARKUP = "<img src=x onerror=alert(1)>";

const tab = (playground, name) => playground.results.getByRole("tab", { name }).click();

test("the table reaches every one of a million rows, and draws only those in view @full", async ({
  playground,
  page,
}) => {
  const { results } = playground;
  await playground.run("UNWIND range(1, 1000000) AS i RETURN i");
  await expect(results.locator(".summary")).toHaveText(/^1,000,000 rows · [\d.]+\sm?s$/);
  const frame = results.getByRole("region", { name: "Rows of statement 1" });
  const inView = async () => (await frame.getByRole("gridcell").allTextContents()).map(Number);
  const firstInView = async () => (await inView())[0];
  expect((await inView()).length).toBeLessThan(40);
  expect(await frame.evaluate(({ scrollHeight }) => scrollHeight)).toBeLessThan(2 ** 23);

  await test.step("the scroll bar stands for all the rows, and the wheel skips none", async () => {
    await frame.evaluate((element) => element.scrollTo(0, (element.scrollHeight - element.clientHeight) / 2));
    await expect.poll(async () => Math.abs((await firstInView()) - 500_000)).toBeLessThan(30);
    const before = await firstInView();
    await frame.hover();
    await page.mouse.wheel(0, 3 * 28);
    await expect.poll(firstInView).toBe(before + 3);
    await frame.evaluate((element) => element.scrollTo(0, element.scrollHeight));
    await expect(frame.getByRole("gridcell", { name: "1000000" })).toBeInViewport({ ratio: 0.9 });
  });

  await test.step("the keyboard moves by rows, and opens one", async () => {
    for (const key of ["Home", "End", "ArrowUp", "Enter"]) await frame.press(key);
    await expect(results.getByRole("region", { name: "Row 999,999" }).getByRole("definition")).toHaveText(
      "999999",
    );
    await playground.checkAccess();
    await frame.press("Home");
    await expect.poll(firstInView).toBe(1);
  });

  const lines = (await playground.download("Download CSV")).toString().split("\r\n");
  expect(lines.length).toBe(1_000_002);
  expect(lines.slice(1, -1).every((line, i) => line === `${i + 1}`)).toBe(true);
});

test("cells are exact on the screen and in files, and a script shows each statement", async ({
  playground,
}) => {
  const { results, cells } = playground;
  await playground.run(`CREATE (:A {k: 1})-[:R]->(:B:\`C d\`);
    MATCH p = (:B)<--(a) RETURN -9223372036854775807 AS n, 1.0 AS f, 0.0 / 0.0 AS nan, 1.5::numeric AS d, null AS none,
      '' AS empty, '=1+1' AS \`@a\`, '-5' AS minus, 'é,"\\n${MARKUP}' AS \`${MARKUP}\`, date('2024-05-01') AS day, a, p;
    MATCH (n) DETACH DELETE n`);
  await expect(results.locator(".summary")).toHaveText([
    /^2 vertices created · 1 edge created · 1 property set · 3 labels added · /,
    /^1 row · /,
    /^2 vertices deleted · 1 edge deleted · /,
  ]);
  await expect(cells).toHaveText([
    ...["-9223372036854775807", "1.0", "NaN", "1.5", "null", "", "=1+1", "-5"],
    ...[`é,"↵${MARKUP}`, "2024-05-01", "(:A {k: 1})", "(:B:`C d`)<-[:R]-(:A {k: 1})"],
  ]);
  await expect(results.getByRole("columnheader").nth(8)).toHaveText(MARKUP);
  await expect(results.locator("img")).toHaveCount(0);

  const csv = (await playground.download("Download CSV")).toString();
  expect(csv.slice(0, csv.indexOf(',"{'))).toBe(
    `\ufeffn,f,nan,d,none,empty,'@a,minus,${MARKUP},day,a,p\r\n` +
      `-9223372036854775807,1.0,NaN,1.5,,"",'=1+1,-5,"é,""\n${MARKUP}",2024-05-01`,
  );
  const json = (await playground.download("Download JSON")).toString();
  expect(json).toContain('"n": -9223372036854775807, "f": 1.0, "nan": "NaN", "d": 1.5, "none": null');
  expect(JSON.parse(json)).toMatchObject([
    { "@a": "=1+1", [MARKUP]: `é,"\n${MARKUP}`, day: "2024-05-01", a: { label: "A", properties: { k: 1 } } },
  ]);

  await results.getByRole("button", { name: /DETACH DELETE/ }).click();
  await expect(cells).toHaveCount(0);

  await test.step("what the page keeps is bounded, and says so", async () => {
    await playground.run(`${"CREATE ();".repeat(30)} RETURN '${"x".repeat(3000)}'`);
    await expect(cells).toHaveText([/^x{400}… \(2,600 more characters\)$/]);
    await cells.click();
    await expect(results.getByRole("definition")).toHaveText(/^x{3000}$/);
  });

  await test.step("a plan gives each operator's rows, time and memory", async () => {
    await playground.run(`SET work_mem = '64kB';
      EXPLAIN ANALYZE UNWIND range(1, 9000) AS i WITH i WHERE i % 3 = 0 OR '${MARKUP}' = toString(i)
      CALL { WITH i UNWIND [i, 2] AS j RETURN j } RETURN i, j ORDER BY -i`);
    const figures = (name) =>
      results
        .getByRole("row")
        .filter({ has: playground.page.getByRole("rowheader", { name }) })
        .locator(".amount");
    await expect(figures(/^Filter .*<img/)).toHaveText(["3,000", /m?s$/, /\d KiB$/]);
    await expect(figures(/^for each row.* Unwind/).first()).toHaveText("6,000");
    await expect(results.getByRole("row", { name: /^Sort/ })).toContainText(/spilled \d+ KiB/);
    await playground.checkAccess();
    await tab(playground, "Text");
    await expect(results.getByRole("region", { name: "Plan of statement 2" })).toContainText("Storage: Disk");
    await playground.run("RETURN 'a' AS plan");
    await expect(cells).toHaveText(["a"]);
  });
});
