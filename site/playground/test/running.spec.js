import { expect } from "@playwright/test";
import { test } from "./playground.js";

test("a script with a mistake does not run, and one that fails can go on", async ({ playground, page }) => {
  const { alert, labels, stopped, results } = playground;
  for (const mistake of ["CRATE (:B)", "RETURN missing", "SELECT * FROM nowhere"]) {
    await playground.run(`CREATE (:A);\n${mistake}`);
    await expect(alert).toContainText(/at line 2.*Nothing was run/s);
  }
  await playground.run("CREATE (:A); CREATE (:B)");
  await expect(labels).toHaveText(["A 1", "B 1"]);

  await playground.run("CREATE (:C {s: '😀'}); CREATE (:D {k: 1 / 0}); CREATE (:E)");
  await expect(stopped).toContainText("Statement 1 ran, and what it committed is kept.");
  await playground.checkAccess();
  await playground.write("CREATE (:Other); CREATE (:D {k: 1}); CREATE (:E)");
  await expect(stopped.getByRole("button")).toHaveCount(0);
  await playground.write("CREATE (:C {s: '😀'}); CRATE (:D {k: 1}); CREATE (:E)");
  await playground.press("Go on from statement 2");
  await expect(alert).toContainText("Nothing was run");
  await playground.write("CREATE (:C {s: '😀'}); CREATE (:D {k: 1}); CREATE (:E)");
  await playground.press("Go on from statement 2");
  await expect(labels).toHaveText(["A 1", "B 1", "C 1", "D 1", "E 1"]);
  await expect(stopped).toHaveCount(0);

  await test.step("a failed transaction runs again from its start", async () => {
    const script = (k) => `DROP GRAPH main;\nCREATE (:A);\nBEGIN; CREATE (:B); CREATE (:C {k: ${k}}); COMMIT`;
    await playground.run(script("1 / 0"));
    await expect(stopped).toContainText("Statements 1 to 2 ran");
    await playground.write(script("1"));
    await playground.press("Roll back, and go on from statement 3");
    await expect(labels).toHaveText(["A 1", "B 1", "C 1"]);
    await expect(results).toContainText("Committed");
    await playground.run(script("1 / 0"));
    await playground.press("Roll back");
    await playground.write(script("1"));
    await playground.press("Go on from statement 3");
    await expect(results).toContainText("Committed");
  });

  await test.step("a double click or a held key runs once", async () => {
    await playground.write("CREATE (:Once)");
    const run = page.getByRole("button", { name: "Run", exact: true });
    await run.click();
    await playground.finished();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await playground.editor.focus();
    await page.keyboard.down("Control");
    for (let repeat = 0; repeat < 3; repeat++) {
      await page.keyboard.down("Enter");
      await playground.finished();
    }
    await page.keyboard.up("Enter");
    await page.keyboard.up("Control");
    await playground.run("MATCH (n:Once) RETURN count(n)");
    await expect(playground.cells).toHaveText(["2"]);
  });
});

test("the page says what became of a transaction, and what is kept @full", async ({ playground, page }) => {
  const { results, schema } = playground;
  const database = page.getByRole("region", { name: "Database", exact: true });
  await playground.run("BEGIN; CREATE (:A)");
  await expect(database).toContainText("not stored unless it commits");
  await playground.press("Commit");
  await expect(results).toContainText("Committed");
  await playground.run("BEGIN; CREATE (:B); ROLLBACK");
  await expect(results).toContainText(/1 label added · rolled back.*Rolled back/);
  await playground.run("COMMIT");
  await expect(results).toContainText("No transaction was open");

  await playground.run("CREATE GRAPH other; USE other; BEGIN; CREATE (:C); RETURN 1 / 0");
  await expect(schema).toContainText("cannot be read until");
  await expect(playground.labels).toHaveCount(0);
  await playground.run("COMMIT");
  await expect(playground.alert).toContainText("Rolled back");
  await expect(playground.graphChoice).toHaveValue("other");

  for (const [granted, text] of [
    [false, "the browser may clear it"],
    [true, "Kept in this browser"],
  ]) {
    await page.addInitScript((granted) => {
      StorageManager.prototype.persist = StorageManager.prototype.persisted = async () => granted;
    }, granted);
    await page.reload();
    await expect(database).toContainText(text);
  }
});
