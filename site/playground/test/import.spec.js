import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { zipSync } from "fflate";
import { test } from "./playground.js";

const sample = (name) =>
  readFileSync(new URL(`../../../tests/transfer/testdata/formats/${name}`, import.meta.url));

function partsOf({ dialog, notices }) {
  return {
    choice: (name) => dialog.getByRole("combobox", { name, exact: true }),
    group: (name) => dialog.getByRole("group", { name, exact: true }),
    /** Expects the dialog to foretell some counts, and the import to give them. */
    async finish(counts, graph = "main") {
      await expect(dialog).toContainText(`This will import ${counts}.`);
      await dialog.getByRole("button", { name: "Import", exact: true }).click();
      await expect(notices).toContainText(`Imported ${counts} into the graph ${graph}.`);
    },
  };
}

test("a sheet's model is proposed, edited in its diagram, and imported into a new graph", async ({
  playground,
}) => {
  const { dialog, cells } = playground;
  const { choice, group, finish } = partsOf(playground);
  await playground.drop({
    "sales.csv":
      "Order No,Customer,Customer City,Product,Qty,Depot\n1,Brix,Oslo,Bolt,2,North\n1,Brix,Oslo,Nut,2,North\n2,Cole,Rome,Bolt,1,North\n",
  });
  await expect(group("Thing Customer")).toContainText("name, city2 new");
  await expect(group("Link PLACED")).toContainText("2 new");
  await expect(group("Link CONTAINS")).toContainText(/3 new.*qty, depot/);
  await playground.checkAccess();

  await choice("Use of Depot").selectOption("A thing of its own");
  await expect(group("Thing Depot")).toContainText("1 new");
  await group("Link HAS_DEPOT").getByRole("button", { name: "Remove" }).click();
  await choice("Add a link").selectOption("Order → Depot");
  await group("Link LINKED_TO").getByRole("textbox").fill("SENT");
  await group("Link SENT").getByRole("button", { name: "Reverse" }).click();
  await dialog.getByRole("textbox", { name: "Key of Qty" }).fill("how many");
  await choice("Into the graph").selectOption("A new graph…");
  await expect(dialog).toContainText("This will import 7 vertices");
  await expect(playground.graphChoice.getByRole("option", { includeHidden: true })).not.toContainText([
    "sales",
  ]);
  await finish("7 vertices and 7 edges", "sales");
  await playground.run(`MATCH (:Depot)-[:SENT]->(o:Order)<-[:PLACED]-(c:Customer {city: 'Oslo'}), (o)-[r:CONTAINS]->(:Product)
    RETURN c.name, o.id, sum(r.\`how many\`)`);
  await expect(cells).toHaveText(["Brix", "1", "4"]);
});

test("edges find the vertices that were imported before them, and invent none @full", async ({
  playground,
}) => {
  const { group, finish } = partsOf(playground);
  await playground.drop({ "crew.csv": "Sailor ID,Name,Mentor ID\n11,Ann,\n12,Bob,11\n13,Cy,11\n" });
  await expect(group("Link MENTOR")).toContainText("2 new");
  await finish("3 vertices and 2 edges");
  await playground.drop({ "trusts.csv": "Sailor ID,Friend ID\n12,13\n" });
  await finish("0 vertices and 1 edge");
  await playground.drop({ "calls.csv": "from,to\nAnn,Cy\nCy,Bob\n" });
  await expect(group("From vertex")).toContainText("name2 found");
  await finish("0 vertices and 2 edges");
});

test("where two readings are likely, the dialog asks @full", async ({ playground }) => {
  const { dialog, cells } = playground;
  const { choice, group, finish } = partsOf(playground);
  await playground.drop({ "ships.csv": "id,name\n1,Tern\n", "ports.csv": "id,name\n1,Oslo\n" });
  await expect(dialog).toContainText("This will import 2 vertices");
  await playground.drop({ "calls.csv": "from,to\n1,1\n" });
  await expect(dialog).toContainText("Which end is which?");
  await choice("From label").selectOption("Ships");
  await choice("To label").selectOption("Ports");
  await finish("2 vertices and 1 edge");

  await playground.choose("Import data", { "towns.csv": Buffer.from("7,\xA3\xF3d\x9F\n8,Brno\n", "latin1") });
  await group("Which reads right?").getByRole("button", { name: "Łódź" }).click();
  await playground.press("No, it is data");
  await dialog.getByRole("textbox", { name: "Names, if no header" }).fill("id, name");
  await expect(dialog.getByRole("columnheader")).toHaveText(["id", "name"]);
  await finish("2 vertices and 0 edges");
  await playground.run(
    "MATCH (t:Towns {id: 7}), (s:Ships)-[:CALLS]->(p:Ports) RETURN t.name, s.name, p.name",
  );
  await expect(cells).toHaveText(["Łódź", "Tern", "Oslo"]);

  await playground.run("CREATE TABLE fees (n int); INSERT INTO fees VALUES (1)");
  await playground.drop({ "fees.csv": "n\n2\n" });
  await choice("Import as").selectOption("tables");
  await expect(dialog).toContainText("The table fees exists, with 1 row.");
});

/** One whose sheet is large enough for the reader's library to want a worker, which the page's policy forbids. */
function largeWorkbook(rows) {
  const row = (n, cell) => `<row r="${n}"><c r="A${n}" ${cell}</c></row>`;
  const cells = Array.from({ length: rows }, (_, i) => row(i + 2, `><v>${i * 7919}</v>`));
  const parts = {
    "xl/workbook.xml":
      '<workbook xmlns:r="r"><sheets><sheet name="S" sheetId="1" r:id="a"/></sheets></workbook>',
    "xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="a" Target="worksheets/sheet1.xml"
      Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet"/></Relationships>`,
    "xl/worksheets/sheet1.xml": `<worksheet><sheetData>${row(1, 't="inlineStr"><is><t>n</t></is>')}${cells.join("")}</sheetData></worksheet>`,
  };
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, text]) => [name, Buffer.from(text)])));
}

test("each format's library is fetched when a file needs it @full", async ({ playground, page }) => {
  const { finish } = partsOf(playground);
  const fetched = () =>
    page.evaluate(() =>
      performance
        .getEntriesByType("resource")
        .map(({ name }) => name)
        .join(),
    );
  await playground.choose("Import data", { "two.xlsx": sample("two.xlsx") });
  await finish("2 vertices and 1 edge");
  expect(await fetched()).not.toContain("parquet");
  await playground.choose("Import data", {
    "kinds.parquet": sample("kinds.parquet"),
    "large.xlsx": largeWorkbook(15_000),
    "a.graphml": '<graphml><graph><node id="a"/><edge source="a" target="a"/></graph></graphml>',
    "b.gexf": '<gexf><graph><nodes><node id="a"/></nodes></graph></gexf>',
    "c.gml": "graph [ node [ id 1 ] ]",
  });
  await finish("15,005 vertices and 1 edge");
  expect(await fetched()).toContain("parquet");
});

test("scripts get their files, from the drop or from the visitor, and a long one runs as it is @full", async ({
  playground,
}) => {
  const { dialog, cells } = playground;
  await playground.drop({
    "load.cypher": `LOAD CSV FROM 'file:///a.csv' AS a LOAD CSV FROM 'https://example.invalid/b.csv' AS b
      // LOAD CSV FROM 'https://example.invalid/unused.csv' AS unused
      CREATE (:N {text: a[0] + b[0]})`,
    "ask.cypher": "MATCH (n:N) LOAD CSV FROM 'https://example.invalid/' + 'c.csv' AS c RETURN n.text + c[0]",
    "a.csv": "a",
    "other.csv": "id\n1\n",
  });
  await expect(dialog.getByRole("heading", { level: 3 })).toHaveText([/^other.csv/]);
  await dialog.getByRole("button", { name: "Cancel" }).click();
  await expect(playground.editor).toContainText("LOAD CSV");
  await playground.start();
  await expect(dialog.getByRole("link")).toHaveText(["https://example.invalid/b.csv"]);
  await playground.choose("Choose file", { "b (1).csv": "b" });
  await expect(dialog.getByRole("link")).toHaveText(["https://example.invalid/c.csv"]);
  await playground.drop({ "c.csv": "c" });
  await expect(cells).toHaveText(["abc"]);

  const comments = `// ${"x".repeat(996)}\n`.repeat(17_000);
  await playground.choose("Import data", { "long.cypher": `CREATE (:Long);\n${comments}CREATE (:Long)` });
  await dialog.getByRole("button", { name: "Run" }).click();
  await expect(playground.schema.getByRole("button", { name: "Long 2" })).toBeVisible();
});
