import { expect } from "@playwright/test";
import { Drawing } from "./drawing.js";
import { test } from "./playground.js";

test("a sample never takes, or is taken for, a graph of the visitor's @full", async ({
  playground,
  page,
}) => {
  const { graphChoice, labels, notices } = playground;
  const generate = async () => {
    await page.getByRole("combobox", { name: "Vertices" }).selectOption("10000");
    await playground.press("Generate");
  };
  const names = ["airports", "generated", "shop"];
  await playground.run(names.map((name) => `CREATE GRAPH ${name}; USE ${name}; CREATE (:Mine)`).join(";"));
  await playground.press("Share");
  await expect(playground.dialog).toContainText("Your own data is not in the link");
  await playground.press("Close");

  await playground.show("Samples");
  await expect(page.getByRole("list", { name: "Examples" })).toHaveCount(0);
  await playground.press("Open A shop, in SQL");
  await expect(notices).toContainText("so this one is shop_2");
  await expect(playground.editor).toContainText("GRAPH_TABLE (shop_2");
  await playground.run();
  await expect(playground.cells.first()).toBeVisible();
  const sold = await playground.cells.allTextContents();
  await playground.press("The same with joins");
  await playground.press("Share");
  await expect(playground.dialog.getByRole("textbox")).toHaveValue(/#v1\./);
  const tab = await playground.openTab(await playground.dialog.getByRole("textbox").inputValue());
  await expect(tab.editor).toContainText("shop_2_orders");
  await tab.run();
  await expect(tab.cells).toHaveText(sold);
  await tab.page.close();
  await playground.press("Close");
  await playground.press("Open US airports");
  await expect(notices).toContainText("so this one is airports_2");
  await playground.finished();
  await generate();
  await expect(notices).toContainText("so this one is generated_2");
  await playground.run("CREATE (:Added)");
  await generate();
  await expect(playground.dialog).toContainText("Replace the graph generated_2?");
  await playground.press("Keep it, and make another");
  await expect(notices).toContainText("so this one is generated_3");
  await playground.finished();
  await generate();
  await playground.press("Replace");
  await playground.finished();
  await playground.press("Open US airports");

  await playground.show("Data");
  await expect(graphChoice).toHaveValue("airports_2");
  await expect(graphChoice.getByRole("option")).toHaveCount(8);
  for (const name of [...names, "generated_2"]) {
    await graphChoice.selectOption(name);
    await expect(labels).toHaveText(name === "generated_2" ? ["Account 10,000", "Added 1"] : ["Mine 1"]);
  }
});

test.describe("on a first visit", () => {
  test.use({ firstVisit: true });

  test("a dropped script does not run in the sample", async ({ playground }) => {
    await playground.drop({ "mine.cypher": "CREATE (:Mine)" });
    await expect(playground.notices).toContainText("will run in your graph main");
    await playground.run();
    await expect(playground.labels).toHaveText(["Mine 1"]);
  });

  test("a drawing reads more of its own graph, whichever is in use @full", async ({ playground }) => {
    const { results, graphChoice } = playground;
    const drawing = new Drawing(playground);
    const myriel = "MATCH (n {name: 'Myriel'}) RETURN n";
    await playground.run("USE main; CREATE (:Stranger {name: 'ABE'})-[:TO]->(:Stranger)");
    for (const script of [
      `USE miserables; ${myriel}`,
      `SELECT * FROM cypher('miserables', $$ ${myriel} $$) AS (n agtype)`,
    ]) {
      await playground.run(script);
      await graphChoice.selectOption("main");
      await expect(drawing.vertices).toHaveCount(1);
      await drawing.dblclick("Myriel");
      await expect(results).toContainText("11 vertices and 10 edges");
      await expect(results).not.toContainText("ABE");
      await expect(graphChoice).toHaveValue("main");
    }

    await playground.run("MATCH (n {name: 'ABE'}) RETURN n; DROP GRAPH main; CREATE (:New)-[:TO]->(:New)");
    await drawing.dblclick("ABE");
    await expect(results).toContainText("The graph main, which this result is from, has been dropped.");
  });
});
