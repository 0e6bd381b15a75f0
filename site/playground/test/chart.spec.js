import { expect } from "@playwright/test";
import { coloursOf } from "./drawing.js";
import { test } from "./playground.js";

const MARKUP = "<img src=x onerror=alert(1)>";
const [FIRST, SECOND] = ["rgb(58, 148, 163)", "rgb(224, 138, 60)"];

test("a table of numbers can be charted as bars, a line or a scatter", async ({ playground, page }) => {
  const { results } = playground;
  const chart = results.getByRole("slider");
  const tab = (name) => results.getByRole("tab", { name });
  const show = async (script) => {
    await playground.run(script);
    await tab("Chart").click();
  };
  const read = async (...keys) => {
    for (const key of keys) await chart.press(key);
    return results.locator(".foot").textContent();
  };
  /** How many pixels of a colour each run of the canvas's columns has at most. */
  const heights = (colour) =>
    chart.locator("canvas").evaluate((canvas, colour) => {
      const { width, height } = canvas;
      const copy = new OffscreenCanvas(width, height).getContext("2d");
      copy.drawImage(canvas, 0, 0);
      const { data } = copy.getImageData(0, 0, width, height);
      const columns = Array(width).fill(0);
      for (let i = 0; i < data.length; i += 4) {
        if (`rgb(${data[i]}, ${data[i + 1]}, ${data[i + 2]})` === colour) columns[(i / 4) % width]++;
      }
      const runs = columns.join(" ").split(/\b0\b/);
      return runs.filter((run) => run.trim()).map((run) => Math.max(...run.trim().split(" ")));
    }, colour);

  await playground.run("UNWIND ['a', 'b'] AS text RETURN text");
  await expect(playground.cells).toHaveCount(2);
  await expect(tab("Chart")).toHaveCount(0);

  await test.step("names make bars, as long as their values", async () => {
    await show(`UNWIND [['${MARKUP}', 40, 1.5], ['b', 10, null], ['c', -20, 3.0]] AS r
      RETURN r[0] AS name, r[1] AS amount, r[2] AS \`${MARKUP}\``);
    await expect(chart).toHaveAccessibleName("Bar chart of amount by name");
    await expect.poll(() => heights(FIRST)).toHaveLength(3);
    const [a, b, c] = await heights(FIRST);
    expect([a / b, c / b]).toEqual([expect.closeTo(4, 0), expect.closeTo(2, 0)]);
    await results.getByRole("checkbox", { name: MARKUP }).click();
    await expect.poll(() => heights(SECOND)).toHaveLength(2);
    expect(await read("Home")).toBe(`name: ${MARKUP} · amount: 40 · ${MARKUP}: 1.5`);
    await expect(results.locator("img")).toHaveCount(0);
    await playground.checkAccess();
  });

  await test.step("a scatter sets one number against another", async () => {
    await tab("Scatter").click();
    await expect(chart).toHaveAccessibleName(`Scatter chart of ${MARKUP} by amount`);
    expect(await read("Home")).toBe(`name: c · amount: -20 · ${MARKUP}: 3.0`);
    const { x, y, width, height } = await chart.boundingBox();
    await page.mouse.move(x + 0.8 * width, y + 0.6 * height);
    await expect(results.locator(".foot")).toContainText("amount: 40");
  });

  await test.step("times make a line, in their order and not the rows'", async () => {
    await show(`UNWIND [['2024-03-01T00:30+02:00', 2], ['2024-02-29T23:00Z', 3], [null, 9], ['2024-01-01T00:00Z', 1]] AS r
      RETURN datetime(r[0]) AS at, r[1] AS n`);
    await expect(chart).toHaveAccessibleName("Line chart of n by at");
    await expect(results).toContainText("It leaves out 1 row with no place on the axis.");
    expect([await read("Home"), await read("ArrowRight"), await read("ArrowRight")]).toEqual(
      [1, 2, 3].map((n) => expect.stringMatching(`n: ${n}$`)),
    );
    expect(await coloursOf(page, await chart.screenshot())).toContain(FIRST);
  });

  await test.step("a long result is cut, and says so", async () => {
    await show("UNWIND range(1, 500) AS i RETURN 'n' + i AS name, i");
    await expect(results).toContainText("This chart has the first 200 of 500 rows.");
  });
});
