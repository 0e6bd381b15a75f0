import { expect } from "@playwright/test";
import { test } from "./playground.js";

const tourOf = ({ page }) => page.getByRole("region", { name: "Tour" });

async function goTo(playground, step) {
  await playground.press("Tour");
  for (let at = 1; at < step; at++) await playground.press("Next");
  await expect(tourOf(playground).getByRole("heading")).toContainText(`${step} of 7`);
  await playground.finished();
}

test("the tour leads from CREATE to flat memory on a phone, in the words of each run", async ({
  playground,
  page,
}) => {
  const tour = tourOf(playground);
  await page.setViewportSize({ width: 340, height: 700 });
  await page.getByRole("button", { name: "Take the tour" }).click();
  const morals = [
    ["It made 4 vertices and 3 edges"],
    ["3 rows, one for each"],
    [], // skipped, so the tour must run it itself
    ["this run made it", "changed nothing"],
    ["Turin is gone, and 2 roads", "There was no Turin"],
    [/Scratch held [\d.]+ KiB: it is emptied/],
    [/scratch held [\d.]+ MiB, against [\d.]+ KiB/],
  ];
  for (const [index, runs] of morals.entries()) {
    await expect(tour.getByRole("heading")).toContainText(`${index + 1} of 7`);
    for (const moral of runs) {
      await playground.run();
      await expect(tour).toContainText(moral);
    }
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(340);
    if (index === 0) await playground.checkAccess();
    if (index === 6) await expect(playground.memory.getByRole("status")).toContainText(/× higher/);
    await playground.press(index < 6 ? "Next" : "Finish");
  }
  await expect(tour).toHaveCount(0);
  await expect.poll(() => page.workers().length, "the tour's engine is given back").toBe(1);
});

test("the tour leaves the visitor's graphs, transaction and draft alone @full", async ({
  playground,
  page,
}) => {
  const { graphChoice, labels, editor } = playground;
  await playground.run(
    "CREATE GRAPH ebb_tour; USE ebb_tour; CREATE (:City {name: 'Turin'}); BEGIN; CREATE (:Open)",
  );
  await playground.write("// mine");

  await goTo(playground, 5);
  await expect(graphChoice.getByRole("option")).toHaveText(["main"]);
  await playground.run();
  await expect(tourOf(playground)).toContainText("Turin is gone");
  await playground.press("End the tour");
  await expect(editor).toHaveText("// mine");
  await expect(labels).toHaveText(["City 1", "Open 1"]);
  await playground.press("Commit");
  await expect(playground.transaction).toHaveCount(0);

  await goTo(playground, 4);
  await page.reload();
  await expect(editor).toHaveText("// mine");
  await expect(labels).toHaveText(["City 1", "Open 1"]);

  await test.step("what is imported or typed during the tour is kept", async () => {
    await goTo(playground, 2);
    await playground.write("// typed in the tour");
    await playground.drop({ "ports.csv": "id,name\n7,Genoa\n" });
    await playground.press("Import");
    await expect(labels).toHaveCount(3);
    await page.reload();
    await expect(labels).toHaveCount(3);
    await playground.show("Queries");
    await expect(page.getByRole("region", { name: "History" })).toContainText("// typed in the tour");
  });
});

test("a step is set up whatever came before, and tells only of its own run @full", async ({ playground }) => {
  const { memory } = playground;
  const tour = tourOf(playground);
  await goTo(playground, 5);
  await playground.run(
    "CREATE GRAPH other; USE other; SET scratch_lifetime = statement; SET memory_limit = '1MB'; BEGIN; RETURN 1 / 0",
  );
  await expect(tour).toContainText("A vertex cannot leave its edges dangling");
  await playground.press("Next");
  await playground.run();
  await expect(tour).toContainText(/Scratch held [\d.]+ KiB: it is emptied/);

  await memory.getByRole("tab", { name: "Settings" }).click();
  await memory.getByRole("combobox", { name: "scratch_lifetime" }).selectOption("statement");
  await playground.run();
  const scratch = memory.locator('[data-figure="scratch"] data');
  await expect(tour).toContainText(`Scratch held ${await scratch.textContent()}, because scratch_lifetime`);

  await playground.run("RETURN 1");
  await playground.press("Pin");
  await playground.press("Next");
  await playground.run();
  const [reached, pinned] = await scratch.allTextContents();
  await expect(tour).toContainText(`scratch held ${reached}, against ${pinned}`);
});
