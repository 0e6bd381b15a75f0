import { expect } from "@playwright/test";
import { test } from "./playground.js";

test("the editor completes, underlines, takes parameters and remembers", async ({ playground, page }) => {
  const { editor, cells, alert, query, results } = playground;
  const { keyboard } = page;
  const underlined = editor.locator(".cm-lintRange-error");
  const offered = page.getByRole("listbox", { name: "Completions" }).locator(".cm-completionLabel");
  const accept = async (typed, expected) => {
    await keyboard.type(typed);
    await expect(offered).toHaveText(expected);
    // The editor ignores a key that comes as the list opens.
    await page.waitForTimeout(100);
    await keyboard.press("Tab");
  };

  await test.step("the keyboard alone reaches the editor, runs it, and leaves it", async () => {
    await playground.finished();
    const isFocused = () => editor.evaluate((element) => element.matches(":focus"));
    for (let presses = 0; presses < 25 && !(await isFocused()); presses++) await keyboard.press("Tab");
    await keyboard.press("ControlOrMeta+a");
    await keyboard.insertText(
      "CREATE (:City {name: 'Lyon', `postal code`: 69})-[:ROAD {km: 1}]->(:Port {berths: 2});",
    );
    await keyboard.press("Enter");
    await keyboard.insertText("RETURN 9223372036854775807, 1.0");
    await keyboard.press("ControlOrMeta+Enter");
    await expect(cells).toHaveText(["9223372036854775807", "1.0"]);
    await keyboard.press("Tab");
    const splitter = page.getByRole("separator", { name: "The editor’s height" });
    await expect(splitter).toBeFocused();
    const { height } = await query.boundingBox();
    await keyboard.press("ArrowDown");
    expect((await query.boundingBox()).height).toBeGreaterThan(height + 20);
  });

  await test.step("each language is coloured by its own rules", async () => {
    const colourOf = (text) =>
      editor.getByText(text, { exact: true }).evaluate((node) => getComputedStyle(node).color);
    await playground.write("MATCH (a)-->(b:City) RETURN a; // one\nSELECT 1 -- two\nGROUP BY 1");
    expect(await colourOf("-- two")).toBe(await colourOf("// one"));
    expect(await colourOf("GROUP")).toBe(await colourOf("RETURN"));
    expect(new Set(await Promise.all(["RETURN", "City", "// one"].map(colourOf))).size).toBe(3);
  });

  await test.step("completion knows keywords, functions and the live schema", async () => {
    await editor.press("ControlOrMeta+a");
    await accept("OPTIO", ["OPTIONAL MATCH"]);
    await accept(" (c:", ["City", "Port"]);
    await accept(")-[:", ["ROAD"]);
    await accept("]->() RETURN toUpp", ["toUpper", "apoc.text.toUpperCase"]);
    await accept("(c.", ["name", "postal code"]);
    await accept("), c.pos", ["postal code"]);
    expect(await playground.script()).toBe(
      "OPTIONAL MATCH (c:City)-[:ROAD]->() RETURN toUpper(c.name), c.`postal code`",
    );
  });

  await test.step("SQL is completed, checked and commented as SQL", async () => {
    await playground.write(
      "CREATE TABLE tolls (gate text, fee integer);\nINSERT INTO tolls VALUES ('a', 2);\nRETURN oops",
    );
    await expect(underlined).toHaveText(["oops"]);
    await keyboard.press("ControlOrMeta+/");
    await playground.run();
    await expect(playground.schema.getByRole("region", { name: "Tables" })).toContainText("tolls 1gate, fee");
    await playground.write("SELECT * FROM");
    await accept(" toll", ["tolls"]);
    await accept(" t\nWHERE t.", ["fee", "gate"]);
    await keyboard.insertText(" > fare");
    await expect(underlined).toHaveText(["fare"]);
    await keyboard.press("ControlOrMeta+/");
    expect(await playground.script()).toBe("SELECT * FROM tolls t\n-- WHERE t.fee > fare");
  });

  await test.step("the engine's errors are underlined before anything runs, and after", async () => {
    await playground.write("CREATE (:Kept);\nRETURN '😀'; MATCH (total) RETURN totl;\nCREATE (:Never)");
    await expect(underlined).toHaveText("totl");
    await expect(query.getByRole("status")).toContainText(/Line 2: .*total/);
    await expect(playground.schema).not.toContainText("Kept");
    await playground.run();
    await expect(alert).toContainText("line 2, column 34");
    await expect(playground.schema).not.toContainText("Kept");
    await expect(playground.schema).not.toContainText("Never");

    await playground.run("RETURN 1,\n  7 / 0");
    await expect(query.getByRole("status")).toContainText(/Line 2: .*zero/);
    for (const script of ["RETURN 1 +", "RETURN 'open", "RETURN (\n\n"]) {
      await playground.run(script);
      await expect(alert).toContainText("SyntaxError");
      await expect(underlined).toHaveCount(1);
    }
    await playground.write("RETURN 'first';\nRETURN 2");
    await expect(underlined).toHaveCount(0);
    await keyboard.press("Shift+Home");
    await keyboard.press("ControlOrMeta+Shift+Enter");
    await expect(cells).toHaveText(["2"]);
    await expect(results).not.toContainText("first");
  });

  const script = "RETURN $big - 1, $half / 2, size($text), size($list), '$not' = ''";
  const fields = { $big: "9223372036854775807", $half: "1.0", $text: "Lyon", $list: '[1, {"a": 2}]' };
  const answers = ["9223372036854775806", "0.5", "4", "2", "false"];
  await test.step("each parameter gets a field, and keeps its exact value", async () => {
    await playground.run(script);
    await expect(alert).toContainText("$big has no value");
    await expect(page.getByRole("group", { name: "Parameters" }).locator("code")).toHaveText(
      Object.keys(fields),
    );
    for (const [name, value] of Object.entries(fields)) await page.getByRole("textbox", { name }).fill(value);
    await keyboard.press("Enter");
    await expect(cells).toHaveText(answers);
  });

  await test.step("the draft, the history and saved queries outlast a reload", async () => {
    await playground.press("Save");
    await keyboard.insertText("<b>Sums</b>");
    await playground.checkAccess();
    await keyboard.press("Enter");
    await expect(page.getByRole("button", { name: "Save", exact: true })).toBeFocused();
    await playground.write("// unfinished");
    await page.reload();
    await expect(editor).toHaveText("// unfinished");
    await playground.show("Queries");
    await page.getByRole("region", { name: "History" }).getByRole("button", { name: "7 / 0" }).click();
    expect(await playground.script()).toBe("RETURN 1,\n  7 / 0");
    await playground.press("Delete <b>Sums</b>");
    await playground.press("Bring back “<b>Sums</b>”");
    await expect(page.getByRole("region", { name: "History" })).toContainText("// unfinished");
    await playground.press("<b>Sums</b>");
    await keyboard.press("ControlOrMeta+Enter");
    await expect(cells).toHaveText(answers);
    await editor.press("ControlOrMeta+z");
    await expect(editor).toContainText("7 / 0");
  });
});
