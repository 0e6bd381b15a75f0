import { expect } from "@playwright/test";
import { Playground, test } from "./playground.js";

const MARKUP = "<img src=x onerror=alert(1)><b>bold";

test("files are previewed and imported, and markup in them stays text", async ({ playground, page }) => {
  const { dialog, notices, cells, schema } = playground;
  const button = dialog.getByRole("button", { name: "Import", exact: true });
  const typeOf = (column) => dialog.getByRole("combobox", { name: `Type of ${column}`, exact: true });

  await playground.drop({
    [`${MARKUP}.csv`]: `\ufeffid;name;zip;height;floor;born\r\n1;Ada;007;1,70;3;01/02/1815\r\n2;${MARKUP};010;1,82;4;03/04/1906\r\n`,
    "knows.json": JSON.stringify([{ source: 1, target: 2, since: 2020 }]),
  });
  const people = dialog.getByRole("region", { name: `${MARKUP}.csv`, exact: true });
  await expect(people.getByRole("cell", { name: MARKUP })).toBeVisible();
  const types = { zip: "string", height: "float", floor: "integer", born: "string", since: "integer" };
  for (const [column, type] of Object.entries(types)) await expect(typeOf(column)).toHaveValue(type);
  await expect(dialog.getByRole("combobox", { name: "Import as" }).last()).toHaveValue("edges");
  await expect(schema).not.toContainText("height");
  await playground.checkAccess();
  await people.getByRole("textbox", { name: "Label" }).fill(MARKUP);
  await typeOf("floor").selectOption("string");
  await people.getByText("How the file is read").click();
  await people.getByRole("combobox", { name: "Dates" }).selectOption("dmy");
  await expect(typeOf("born")).toHaveValue("date");
  await button.click();
  await expect(notices).toContainText("Imported 2 vertices and 1 edge into the graph main.");

  await playground.run();
  await expect(playground.results).toContainText("1 row");
  await schema.getByRole("button", { name: `${MARKUP} 2` }).click();
  await playground.run();
  await expect(playground.results).toContainText("2 rows");
  await playground.run(
    "MATCH (a)-[r]->() RETURN a.zip = '007', a.height, a.floor = '3', a.born.month, r.since",
  );
  await expect(cells).toHaveText(["true", "1.7", "true", "2", "2020"]);
  await playground.run(`CREATE (:Keyed {\`${MARKUP}\`: 1})`);
  await playground.run(`RETURN \`${MARKUP}\``);
  await expect(schema.getByRole("listitem").filter({ hasText: "Keyed" })).toContainText(MARKUP);
  await expect(playground.alert).toContainText(MARKUP);
  await expect(playground.query.getByRole("status")).toContainText(MARKUP);

  await test.step("a bad row is named, and stops the import unless it is to be skipped", async () => {
    await playground.choose("Import data", { "ports.csv": "id,name\n7,Genoa\n7,Again\n8,Nice\n" });
    await expect(dialog.getByRole("alert")).toContainText(/ports.csv, line 3/);
    await expect(button).toBeDisabled();
    await dialog.getByRole("checkbox", { name: "Skip bad rows" }).check();
    await button.click();
    await expect(notices).toContainText(
      "Imported 2 vertices and 0 edges into the graph main. Skipped 1 bad row, from ports.csv, line 3",
    );
  });

  await test.step("a file becomes a table, and a script that is not UTF-8 is refused", async () => {
    await playground.drop({ "Price list.csv": "item,price\npen,2.5\n" });
    await dialog.getByRole("combobox", { name: "Import as" }).selectOption("tables");
    await button.click();
    await expect(notices).toContainText("Imported 1 row into the table");
    await playground.run();
    await expect(cells).toHaveText([/^"?pen"?$/, "2.5"]);
    await playground.choose("Import data", {
      "old.cypher": Buffer.from("RETURN 'é'", "latin1"),
    });
    await expect(notices).toContainText("The script old.cypher is not UTF-8 text");
  });

  await test.step("LOAD CSV reads a file of any name, until it is removed", async () => {
    const name = `it's "100%" #1 é ${MARKUP}.csv`;
    await playground.addFile(name, "n\n1\n2");
    await playground.run();
    await expect(cells).toHaveText(['{n: "1"}', '{n: "2"}']);
    await expect(page.locator("img[src=x], b")).toHaveCount(0);
    await playground.press(`Remove ${name}`);
    await playground.run();
    await expect(playground.alert).toContainText("no file of that name has been added");
  });

  await test.step("an exported script, dropped on the page, makes the graph and the table again", async () => {
    await playground.press("Export graph");
    const script = String(await playground.download("Export"));
    await playground.run("DROP TABLE price_list; DROP GRAPH main");
    await expect(schema).toContainText("This graph is empty");
    await playground.drop({ "graph.cypher": script });
    await expect(playground.editor).not.toHaveText("DROP TABLE price_list; DROP GRAPH main");
    await playground.run();
    await expect(schema.getByRole("button", { name: `${MARKUP} 2` })).toBeVisible();
  });
});

test("the database is kept, downloaded, reset and opened, and a transaction is plain to see @full", async ({
  playground,
  page,
  context,
  site,
}) => {
  const { schema, transaction, notices } = playground;
  const labels = schema.getByRole("region", { name: "Vertices" }).getByRole("button");

  await playground.run("CREATE GRAPH mine; USE mine; BEGIN; CREATE (:Kept)");
  await expect(transaction).toContainText("A transaction is open");
  await playground.press("Commit");
  await expect(transaction).toHaveCount(0);
  await playground.run("BEGIN; CREATE (:Undone); RETURN 1 / 0");
  await expect(transaction).toContainText("The transaction has failed");
  await playground.press("Roll back");
  await expect(transaction).toHaveCount(0);
  await playground.run("BEGIN; CREATE (:Uncommitted)");
  await expect(labels).toHaveText(["Kept 1", "Uncommitted 1"]);
  await playground.checkAccess();
  await page.reload();
  await expect(labels).toHaveText(["Kept 1"]);

  await test.step("a second tab gets a scratch database, and is told why", async () => {
    const second = new Playground(await context.newPage());
    await second.page.goto(site.url);
    await expect(second.notices).toContainText("Your database is open in another tab.");
    await second.run("USE main; CREATE (:Elsewhere)");
    await second.page.close();
  });

  const file = await playground.download("Download");
  await playground.choose("Open file", { "notes.ebb": "not a database" });
  await playground.press("Replace my database");
  await expect(notices.getByRole("alert")).toContainText(/not an? .*database/);
  await playground.run("MATCH (n:Kept) RETURN count(n)");
  await expect(playground.cells).toHaveText(["1"]);

  await playground.press("Reset");
  await playground.press("Delete everything");
  await expect(schema.getByRole("option")).toHaveText(["main"]);
  await expect(labels).toHaveCount(0);

  await playground.choose("Open file", { "playground.ebb": file });
  await playground.press("Replace my database");
  await expect(labels).toHaveText(["Kept 1"]);
  await page.reload();
  await expect(labels).toHaveText(["Kept 1"]);

  await test.step("a damaged database is left alone until the visitor gives it up", async () => {
    const blank = { contentType: "text/html", body: '<link rel="icon" href="icon.svg">' };
    await page.route("**/blank", (route) => route.fulfill(blank));
    await page.goto(`${site.url}blank`);
    await page.evaluate(() =>
      navigator.locks.request("ebb-database-playground", async () => {
        const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle("ebb-databases");
        const file = await (await folder.getFileHandle("playground.ebb")).createWritable();
        await file.write("scribble".repeat(2000));
        await file.close();
      }),
    );
    await page.goto(site.url);
    await expect(notices).toContainText("Your stored database could not be opened.");
    await playground.finished();
    await playground.press("Discard it");
    await playground.press("Discard");
    await expect(schema.getByRole("option")).toHaveText(["main"]);
    await expect(notices).toBeEmpty();
  });
});
