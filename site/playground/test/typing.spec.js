import { expect } from "@playwright/test";
import { test } from "./playground.js";

test("a script that is typed over several lines comes out as it was typed", async ({ playground, page }) => {
  for (const script of [
    "CREATE (:A {\n  k: [\n    1,\n    [2, 3]\n  ],\nm: {a: ')'\n}})\nRETURN size([1,\n2])",
    "RETURN {\na: 1}, 'one\ntwo]', (1 // )\n)",
  ]) {
    await playground.write("");
    await page.keyboard.press("Delete");
    await page.keyboard.type(script);
    const squeezed = (text) => text.replace(/\n +/g, "\n");
    expect(squeezed(await playground.script())).toBe(squeezed(script));
  }
  await playground.write("RETURN size(tail([1])");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.type(")");
  expect(await playground.script(), "a closer that is missing goes in").toBe("RETURN size(tail([1]))");
});

test("an input method types over a selection, and its Enter runs nothing @full", async ({
  playground,
  page,
}) => {
  const { cells, results } = playground;
  const devtools = await page.context().newCDPSession(page);
  const compose = (text) =>
    devtools.send("Input.imeSetComposition", {
      text,
      selectionStart: text.length,
      selectionEnd: text.length,
    });
  const enter = (modifiers) =>
    devtools.send("Input.dispatchKeyEvent", {
      type: "rawKeyDown",
      key: "Enter",
      windowsVirtualKeyCode: 229,
      modifiers,
    });

  await playground.write("RETURN 'old'");
  await page.keyboard.press("ControlOrMeta+a");
  await compose("とうきょう");
  await enter(2);
  await page.keyboard.insertText("東京");
  await expect.poll(() => playground.script()).toBe("東京");

  await playground.write("RETURN $city");
  await page.getByRole("textbox", { name: "$city" }).focus();
  await compose("とうきょう");
  await enter(0);
  await page.keyboard.insertText("東京");
  await playground.finished();
  await expect(results).toHaveCount(0);
  await page.keyboard.press("Enter");
  await expect(cells).toHaveText(["東京"]);
});

test("an error's caret stands under its place, whatever comes before @full", async ({ playground }) => {
  for (const before of [
    "東京都の人口 😀 é",
    "東".repeat(47),
    "東".repeat(48),
    "東".repeat(49),
    "京".repeat(200),
  ]) {
    await playground.run(`RETURN '${before}' + zoo`);
    await expect(playground.alert.locator("pre")).toContainText(`${before.slice(-20)}' + zoo`);
    await expect(playground.alert.locator("mark")).toHaveText("z");
  }
});

test("parameters take Cypher's literals and backticked names, and the history keeps each run's @full", async ({
  playground,
  page,
}) => {
  const { cells, notices } = playground;
  const field = (name) => page.getByRole("textbox", { name });
  await playground.write("RETURN $list[0], $`my map`.name, $day.year");
  await field("$list").fill("['a'");
  await expect(field("$list")).toHaveAccessibleDescription("expected a comma or ] at the end");
  await playground.run();
  await expect(notices).toContainText("$list cannot be read");
  await expect(playground.results).toHaveCount(0);

  await field("$`my map`").fill("{name: 'x'}");
  await field("$day").fill("date('2024-05-01')");
  for (const letter of ["a", "b"]) {
    await field("$list").fill(`['${letter}']`);
    await playground.run();
    await expect(cells).toHaveText([letter, "x", "2024"]);
  }
  await expect(field("$list")).toHaveAccessibleDescription("list");
  await playground.show("Queries");
  await page.getByRole("region", { name: "History" }).getByRole("button", { name: "$list = ['a']" }).click();
  await playground.run();
  await expect(cells).toHaveText(["a", "x", "2024"]);
});

test("a label, type or key that the graph lacks is underlined, with the likely spelling @full", async ({
  playground,
  page,
}) => {
  const { editor, query, cells } = playground;
  const underlined = editor.locator(".cm-lintRange-warning");
  await playground.run("CREATE (:Person {name: 'Ada'})-[:KNOWS]->(:Person)");
  await playground.write("MATCH (a:Persn)-[:knows]->() RETURN a.nmae");
  await expect(underlined).toHaveText(["Persn", "knows", "nmae"]);
  await expect(query.getByRole("status")).toContainText("The graph has no label Persn. Did you mean Person?");
  for (const meant of ["Person", "KNOWS", "name"]) {
    await expect(query.getByRole("status")).toContainText(`Did you mean ${meant}?`);
    await underlined.first().hover();
    await page.getByRole("button", { name: `Use ${meant}` }).click();
  }
  await playground.run();
  await expect(cells).toHaveText(["Ada"]);
  await playground.run("MATCH (n:Nobody) RETURN count(n)");
  await expect(underlined).toHaveText(["Nobody"]);
  await expect(cells).toHaveText(["0"]);
});
