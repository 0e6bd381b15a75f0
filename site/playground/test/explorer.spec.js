import { inflateSync } from "node:zlib";
import { expect } from "@playwright/test";
import { Drawing } from "./drawing.js";
import { test } from "./playground.js";

/** It would end a string, a name and an element, were it not kept as text. */
const LABEL = "T\"'`<b>\\";
const KEY = "<i>`coast";
const name = (text) => `\`${text.replaceAll("`", "``")}\``;

// Two triangles of roads, a bridge from Cam to Dun, and a ferry from Fal back to Aby.
const TOWNS = `UNWIND [['Aby', 0, 4, 10, 'west'], ['Bly', 0, 0, 20, 'west'], ['Cam', 3, 2, 90, 'west'],
    ['Dun', 7, 2, 40, 'east'], ['Ely', 10, 5, 50, 'east'], ['Fal', 10, 0, 60, null]] AS t
  CREATE (:${name(LABEL)} {name: t[0], x: t[1], y: t[2], people: t[3], ${name(KEY)}: t[4], at: point({x: -t[1], y: t[2]})});
  UNWIND ['AB', 'AC', 'BC', 'CD', 'DE', 'DF', 'EF'] AS road
  MATCH (a), (b) WHERE left(a.name, 1) + left(b.name, 1) = road CREATE (a)-[:ROAD]->(b);
  MATCH (a {name: 'Fal'}), (b {name: 'Aby'}) CREATE (a)-[:FERRY]->(b);
  MATCH path = ()-->() RETURN path`;

const FULL = process.env.EBB_TEST_FULL === "1";
/** Each list ends with the one that was chosen before. */
const OTHER_ANALYSES = [
  ["Community", ["Louvain", "Label propagation", "Components", "Leiden"]],
  ["Centrality", ["Betweenness", "Closeness", "Degree"]],
];

const sortedBy = (discs, part) => Object.keys(discs).sort((a, b) => discs[a][part] - discs[b][part]);

test("a drawing is styled, analysed, thinned and searched for paths, and its style lasts", async ({
  playground,
  page,
}) => {
  const { results } = playground;
  const drawing = new Drawing(playground);
  const { status, entries } = drawing;
  await playground.run(TOWNS);
  await expect(status).toContainText("6 vertices and 8 edges");

  await test.step("the shortest path keeps to the arrows and the types that are asked for", async () => {
    await drawing.click("Aby");
    await playground.press("Path to…");
    await drawing.find("ely");
    await expect(status).toHaveText("The shortest path has 2 edges: Aby – Fal – Ely.");
    await results.getByRole("checkbox", { name: "Follow the arrows" }).click();
    await expect(status).toHaveText("The shortest path has 3 edges: Aby → Cam → Dun → Ely.");
    await playground.checkAccess();
    await entries.filter({ hasText: "ROAD" }).click();
    await expect(status).toHaveText("No path leads from Aby to Ely along the arrows.");
    await playground.press("Clear the path");
    await expect(status).toContainText("6 vertices and 1 edge, with 7 more hidden");
    await playground.press("Show all");
  });

  await test.step("colour, size and caption follow any property", async () => {
    await playground.press("Style");
    await drawing.choose("Colour", KEY);
    await expect(entries).toHaveText(["west (3)", "east (2)", "no value (1)", "ROAD (7)", "FERRY (1)"]);
    const [west, east] = await drawing.legendColours();
    await expect.poll(() => drawing.colourOf("Bly")).toBe(west);
    await expect.poll(() => drawing.colourOf("Ely")).toBe(east);
    await drawing.choose("Size", "people");
    expect(sortedBy(await drawing.discs(), "r")).toEqual(["Aby", "Bly", "Dun", "Ely", "Fal", "Cam"]);
    await expect(drawing.legend).toContainText(/people\s+10 to\s+90/);
    await drawing.choose("Caption", "people");
    await expect(drawing.captions.getByText("90")).toBeVisible();
    await drawing.choose("Caption", "Automatic");
    await playground.checkAccess();
    await expect(results.locator("b, i")).toHaveCount(0);
  });

  await test.step("the legend and the keyboard hide vertices", async () => {
    await entries.filter({ hasText: "west" }).click();
    await expect(status).toContainText("3 vertices and 3 edges, with 8 more hidden");
    await drawing.click("Dun");
    await page.keyboard.press("Delete");
    await expect(drawing.vertices).toHaveCount(2);
    await playground.press("Show all");
    await expect(drawing.vertices).toHaveCount(6);
  });

  await test.step("numbers are coloured by their ranges", async () => {
    await drawing.choose("Colour", "people");
    await drawing.choose("Numbers", "Ranges");
    await expect(entries).toContainText(["10 (1)", "20 (1)", "40 (1)", "50 (1)", "60 to 90 (2)"]);
  });

  await test.step("a hierarchy has levels, and coordinates make a map", async () => {
    await entries.filter({ hasText: "FERRY" }).click();
    await drawing.choose("Layout", "Hierarchy");
    expect(sortedBy(await drawing.discs(), "y")).toEqual(["Aby", "Bly", "Cam", "Dun", "Ely", "Fal"]);
    await playground.press("Show all");
    await drawing.choose("Layout", "Coordinates");
    const mirrored = await drawing.discs();
    expect(mirrored.Aby.x, "by the points").toBeGreaterThan(mirrored.Cam.x);
    await drawing.choose("Across", "x");
    await drawing.choose("Up", "y");
    const { Aby, Bly, Fal } = await drawing.discs();
    expect([Aby.x, Fal.y]).toEqual([Bly.x, Bly.y]);
    expect((Fal.x - Bly.x) / (Bly.y - Aby.y)).toBeCloseTo(10 / 4, 1);
  });

  await test.step("a vertex that is dragged is pinned, and no layout moves it until it is let go", async () => {
    const [[x, y], [, lower]] = [await drawing.middleOf("Cam"), await drawing.middleOf("Bly")];
    await page.mouse.move(x, y);
    await page.mouse.down();
    await page.mouse.move(x, lower, { steps: 3 });
    await page.mouse.up();
    await playground.press("Lay out again");
    const pinned = await drawing.discs();
    expect(Math.abs(pinned.Cam.y - pinned.Bly.y)).toBeLessThan(2);
    await drawing.click("Cam");
    await results.getByRole("button", { name: "Pin", pressed: true }).click();
    await playground.press("Lay out again");
    const { Cam, Dun } = await drawing.discs();
    expect(Cam.y).toBe(Dun.y);
    await drawing.stage.press("Escape");
  });

  await test.step("Analyse styles the drawing, shows Cypher that runs, and writes nothing", async () => {
    const before = await playground.download("Download");
    await playground.press("Analyse");
    await playground.press("Find communities and hubs");
    await expect(entries).toContainText([/^around (Aby|Cam) \(3\)/, /^around (Dun|Fal) \(3\)/]);
    const [west, east] = await drawing.legendColours();
    await expect.poll(() => drawing.colourOf("Bly")).toBe(west);
    expect([await drawing.colourOf("Cam"), await drawing.colourOf("Dun")]).toEqual([west, east]);
    await drawing.choose("Centrality", "Degree");
    const { Aby, Bly, Cam, Dun } = await drawing.discs();
    expect([Aby.r === Dun.r, Bly.r === Cam.r, Aby.r > Bly.r]).toEqual([true, true, true]);
    await playground.checkAccess();
    for (const [menu, titles] of FULL ? OTHER_ANALYSES : []) {
      for (const title of titles) {
        await drawing.choose(menu, title);
        await expect(results.getByRole("region", { name: title })).toContainText("CALL gds.");
      }
    }
    expect((await playground.download("Download")).equals(before)).toBe(true);
    const cypher = await results.getByRole("region", { name: "Degree" }).locator("pre").textContent();
    await playground.run(`${cypher} ORDER BY score`);
    await expect(playground.cells.filter({ hasText: "." })).toHaveText([
      "1.0",
      "1.0",
      "1.0",
      "1.0",
      "2.0",
      "2.0",
    ]);
  });

  const expectStyle = async () => {
    await expect(drawing.legend).toContainText(/^Leiden.*Degree/);
    const { Aby, Bly } = await drawing.discs();
    expect(Aby.x).toBe(Bly.x);
  };

  await test.step("the style is kept for its graph alone", async () => {
    await page.reload();
    await playground.run("CREATE GRAPH other; USE other; CREATE (n:Plain {people: 1}) RETURN n");
    await expect(drawing.legend).toHaveText("Plain (1)");
    await playground.graphChoice.selectOption("main");
    await expect(playground.labels).toHaveText([`${LABEL} 6`]);
    await playground.press("Draw all");
    await expectStyle();
  });

  await test.step("and goes in a link, which leaves the visitor's own alone", async () => {
    await playground.write(TOWNS);
    await playground.press("Share");
    const field = playground.dialog.getByRole("textbox", { name: "Link" });
    await expect(field).toHaveValue(/#v1\./);
    const link = await field.inputValue();
    expect(JSON.parse(inflateSync(Buffer.from(link.split("#v1.")[1], "base64url"))).style).toEqual({
      colour: "analysis:leiden",
      size: "analysis:degree",
      shades: "ranges",
      layout: "coordinates",
      x: "x",
      y: "y",
    });
    await page.evaluate(() => localStorage.removeItem("ebb.playground.v1.style.main"));
    await Promise.all([page.waitForEvent("load"), page.goto(link)]);
    await expect(playground.editor).toContainText("UNWIND");
    await playground.run();
    await expectStyle();
    await playground.press("Style");
    await drawing.choose("Layout", "Force");
    expect(await page.evaluate(() => Object.keys(localStorage).join())).not.toContain("style");
  });
});
