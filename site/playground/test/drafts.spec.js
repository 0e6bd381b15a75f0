import { deflateSync } from "node:zlib";
import { expect } from "@playwright/test";
import { test } from "./playground.js";

const region = ({ page }, name) => page.getByRole("region", { name, exact: true });

test("each tab keeps its own draft, and Try again asks before it loses anything @full", async ({
  playground,
}) => {
  await playground.run("CREATE (:Stored)");
  await playground.write("// first tab");
  const second = await playground.openTab();
  await expect(second.notices).toContainText("Your database is open in another tab.");
  await second.labels.first().click();
  await second.page.reload();
  await expect(second.notices).toContainText("Your database is open in another tab.");
  await playground.page.reload();
  await expect(playground.editor).toHaveText("// first tab");
  await expect(playground.labels).toHaveText(["Stored 1"]);

  await second.finished();
  expect(await second.warnsOfLeaving()).toBe(false);
  await second.run("USE main; CREATE (:Scratch)");
  await second.write("// second tab");
  expect(await second.warnsOfLeaving()).toBe(true);
  await second.press("Try again");
  await expect(second.dialog).toContainText("scratch database is lost");
  await second.press("Open the stored one");
  await expect(second.notices).toContainText("It still cannot be opened");
  await expect(second.labels).toHaveText(["Scratch 1"]);

  await playground.page.close();
  await second.press("Try again");
  await second.press("Open the stored one");
  await expect(second.labels).toHaveText(["Stored 1"]);
  await expect(second.notices).toBeEmpty();
  await second.page.reload();
  await expect(second.editor).toHaveText("// second tab");

  await second.show("Queries");
  const others = region(second, "Other drafts");
  await expect(others.locator("code")).toHaveText(["// first tab"]);
  await second.checkAccess();
  await others.getByRole("button", { name: "// first tab" }).click();
  await expect(second.editor).toHaveText("// first tab");
  await expect(others).toHaveCount(0);
  await expect(region(second, "History")).toContainText("// second tab");
});

test("a long draft and the edits to a link outlast a reload @full", async ({ playground, page, site }) => {
  const { editor, cells } = playground;
  await playground.drop({ "long.cypher": `// long\n${`// ${"x".repeat(996)}\n`.repeat(6000)}RETURN 41` });
  await expect(editor).toContainText("// long");
  await editor.press("ControlOrMeta+End");
  await page.keyboard.insertText(" + 1");
  await expect.poll(() => playground.warnsOfLeaving()).toBe(false);
  await page.reload();
  await expect(editor).toContainText("// long");
  await playground.run();
  await expect(cells).toHaveText(["42"]);

  await test.step("the history has no room for it, so it stays a draft when it is replaced", async () => {
    await playground.show("Samples");
    await playground.press("Open Les Misérables");
    await playground.show("Queries");
    await region(playground, "Other drafts").getByRole("button", { name: "// xxx" }).click();
    await expect(editor).toContainText("// long");
    await playground.run();
    await expect(cells).toHaveText(["42"]);
    await playground.write("// my own");
  });

  const link = `#v1.${deflateSync(JSON.stringify({ script: "RETURN $n" })).toString("base64url")}`;
  const shared = await playground.openTab(site.url + link);
  await expect(shared.editor).toHaveText("RETURN $n");
  await shared.write("RETURN $n + 1");
  await shared.page.getByRole("textbox", { name: "$n" }).fill("2");
  await shared.page.reload();
  await expect(shared.editor).toHaveText("RETURN $n + 1");
  await shared.run();
  await expect(shared.cells).toHaveText(["3"]);
  await shared.page.getByRole("link", { name: "Go to your own database" }).click();
  await expect(shared.editor).toHaveText("// my own");
  await expect((await playground.openTab(site.url + link)).editor).toHaveText("RETURN $n");
});

test("the browser asks before an open transaction or an unstored draft is lost", async ({
  playground,
  page,
}) => {
  await playground.run("CREATE (:Kept)");
  expect(await playground.warnsOfLeaving()).toBe(false);
  await playground.run("BEGIN; CREATE (:Open)");
  const asked = page.waitForEvent("dialog");
  await page.close({ runBeforeUnload: true });
  expect((await asked).type()).toBe("beforeunload");
  await (await asked).dismiss();
  await playground.run("COMMIT");
  await expect(playground.labels).toHaveText(["Kept 1", "Open 1"]);

  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await playground.write("// nowhere to go");
  await expect(playground.notices).toContainText("The browser would not store your script.");
  expect(await playground.warnsOfLeaving()).toBe(true);
});

test("the history keeps no script that sets a password", async ({ playground }) => {
  await playground.show("Queries");
  await playground.run("CREATE ROLE reader PASSWORD 'secret'");
  await playground.run("ALTER ROLE reader PASSWORD $$secret$$");
  await playground.run("MATCH (u:User) RETURN u.password");
  await expect(region(playground, "History").locator("code")).toHaveText([
    "MATCH (u:User) RETURN u.password",
  ]);
});

test("deleted and replaced queries, and a cleared history, can be brought back @full", async ({
  playground,
}) => {
  const saved = region(playground, "Saved").getByRole("listitem");
  const history = region(playground, "History").locator("code");
  await playground.show("Queries");
  await playground.save("a", "RETURN 'old a'");
  await playground.save("b", "RETURN 'b'");
  await playground.page.getByRole("button", { name: "Delete b" }).dblclick();
  await expect(saved).toHaveText(["a"]);
  await playground.press("Delete a");
  await playground.save("a", "RETURN 'new a'");
  await playground.show("Data");
  await playground.show("Queries");
  await playground.press("Bring back “b”");
  await playground.press("Bring back “a”");
  await playground.save("b", "RETURN 'new b'");
  await playground.press("Bring back “b”");
  const scripts = { a: "'new a'", "a (2)": "'old a'", b: "'new b'", "b (2)": "'b'" };
  for (const [name, script] of Object.entries(scripts)) {
    await playground.press(name);
    await expect(playground.editor).toHaveText(`RETURN ${script}`);
  }

  await playground.run("RETURN 1");
  await playground.press("Clear the history");
  await playground.run("RETURN 2");
  await expect(history).toHaveText(["RETURN 2"]);
  await playground.press("Bring back the history");
  await expect(history).toHaveText(["RETURN 2", "RETURN 1", "RETURN 'new b'"]);
});
