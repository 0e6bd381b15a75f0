import { expect } from "@playwright/test";
import { coloursOf, Drawing } from "./drawing.js";
import { test } from "./playground.js";

const MARKUP = "<img src=x onerror=alert(1)>";

test("the graph draws every edge, and can be inspected, expanded and saved @full", async ({
  playground,
  page,
}) => {
  const { results } = playground;
  const drawing = new Drawing(playground);
  const { status } = drawing;
  const FRIENDS = "MATCH (a:Person)-[r]->(b:Person) RETURN a, r, b";

  await playground.run(`CREATE (a:Person {name: 'Ada', born: 1815})-[:KNOWS {since: 1833}]->(b:Person {name: 'Charles'}),
      (a)-[:WRITES]->(b), (b)-[:ANSWERS]->(a), (a)-[:DOUBTS]->(a), (a)-[:TRUSTS]->(a),
      (b)-[:\`<b>\`]->(:\`<i>\` {name: '</text><b>&\\u0001', \`${MARKUP}\`: 1});
    ${FRIENDS}`);
  await expect(status).toContainText("2 vertices and 5 edges");
  const types = ["ANSWERS", "DOUBTS", "KNOWS", "TRUSTS", "WRITES"];
  expect((await drawing.captions.allTextContents()).sort()).toEqual(["Ada", "Charles", ...types].sort());

  await test.step("parallel edges and loops each have a curve of their own, under their caption", async () => {
    for (const type of types) {
      await drawing.click(drawing.captions.getByText(type));
      await expect(results.getByRole("region", { name: "Edge" })).toContainText(type);
      await page.keyboard.press("Escape");
    }
  });

  await test.step("the same result is drawn the same way", async () => {
    await playground.run(FRIENDS);
    await expect(status).toContainText("2 vertices and 5 edges");
    const discs = await drawing.discs();
    await playground.run(FRIENDS);
    await expect.poll(() => drawing.discs()).toEqual(discs);
  });

  await test.step("a click inspects, and a double click expands", async () => {
    await drawing.click("Ada");
    await expect(results.getByRole("region", { name: "Ada" }).getByRole("definition")).toHaveText([
      "1815",
      "Ada",
    ]);
    await results.getByText("5 edges drawn").click();
    await results.getByRole("button", { name: "Outgoing KNOWS Charles" }).click();
    await expect(results.getByRole("region", { name: "Edge" })).toContainText("since1833");
    await playground.checkAccess();
    await playground.press("Close");
    await playground.press("Zoom out");
    const offset = ({ Ada, Charles }) =>
      [Ada.x - Charles.x, Ada.y - Charles.y].map((d) => expect.closeTo(d, 0));
    const before = offset(await drawing.discs());
    await drawing.dblclick("Charles");
    await expect(status).toContainText("3 vertices and 6 edges");
    const { Ada, Charles } = await drawing.discs();
    expect([Ada.x - Charles.x, Ada.y - Charles.y], "expanding moves no vertex").toEqual(before);
  });

  await test.step("so does the keyboard, and markup stays text", async () => {
    await drawing.stage.press("0");
    await drawing.stage.press("PageDown");
    await expect(results.locator(".inspector")).toContainText(MARKUP);
    await page.keyboard.press("Enter");
    await expect(status).toContainText("All its edges are drawn");
    await expect(results.locator("img, b, i")).toHaveCount(0);
    await page.keyboard.press("Escape");
  });

  await test.step("the wheel zooms and a drag pans, and the canvas keeps in step with what lies over it", async () => {
    const [person] = await drawing.legendColours();
    const span = ({ Ada, Charles }) => Math.hypot(Ada.x - Charles.x, Ada.y - Charles.y);
    const before = span(await drawing.discs());
    await page.mouse.move(...(await drawing.middleOf("Charles")));
    await page.mouse.wheel(0, 120);
    await expect.poll(async () => before / span(await drawing.discs())).toBeCloseTo(1.4, 2);
    const { x, y } = await drawing.stage.boundingBox();
    const [start] = await drawing.middleOf("Ada");
    await page.mouse.move(x + 10, y + 10);
    await page.mouse.down();
    await page.mouse.move(x + 50, y + 10, { steps: 4 });
    expect((await drawing.middleOf("Ada"))[0] - start).toBeCloseTo(40, 0);
    expect(await drawing.colourOf("Ada")).toBe(person);
    await page.mouse.up();
    await playground.press("Fit to the frame");
  });

  await test.step("the canvas and the images have the legend's colours", async () => {
    const [person, other] = await drawing.legendColours();
    expect(person).not.toBe(other);
    await expect.poll(() => drawing.colourOf("Ada")).toBe(person);
    await expect.poll(() => drawing.colourOf(drawing.vertices.last())).toBe(other);
    const svg = (await playground.download("Save as SVG")).toString();
    expect(svg).toContain(">&lt;/text&gt;&lt;b&gt;&amp; </text>");
    expect(svg).not.toMatch(/<[bi]>/);
    for (const part of ["lines", "arrows"]) {
      const shapes = svg
        .match(new RegExp(`class="${part}" d="([^"]*)"`))[1]
        .split("M")
        .slice(1);
      expect(new Set(shapes).size).toBe(6);
    }
    const png = await playground.download("Save as PNG");
    expect(await coloursOf(page, png)).toEqual(expect.arrayContaining([person, other]));
  });

  await test.step("edges come without their ends, and vertices without their edges", async () => {
    await playground.run("MATCH ()-[r:DOUBTS]->() RETURN r");
    await drawing.dblclick(drawing.stage.getByRole("option", { name: /^Vertex \d+$/ }));
    await expect(drawing.vertex("Ada")).toBeVisible();
    await playground.run("MATCH (n) RETURN collect(n)");
    await expect(status).toContainText("3 vertices and 0 edges");
    await playground.press("Connect");
    await expect(status).toContainText("3 vertices and 6 edges");
  });

  await test.step("a hub is expanded by type, fifty edges at a time", async () => {
    await playground.run(`CREATE (hub:Hub {name: 'Hub'})<-[:\`"'\`]-(:Owner {name: 'Olga'}), (hub)-[:\`"'\`]->(:Other)
      WITH hub UNWIND range(1, 60) AS i CREATE (hub)-[:R]->(:Leaf {id: i}) RETURN DISTINCT hub`);
    await drawing.click("Hub");
    await results.getByText("Expand by type").click();
    await playground.press(`Incoming "' 1`);
    await expect(status).toContainText("2 vertices and 1 edge.");
    await expect(drawing.vertex("Olga")).toBeVisible();
    await playground.press("Outgoing R 60");
    await expect(status).toContainText("52 vertices and 51 edges. It has more edges");
  });

  await test.step("a vertex is found in the drawing, or in the whole graph", async () => {
    await drawing.find("olg");
    await expect(results.getByRole("region", { name: "Olga" })).toBeVisible();
    await results.getByRole("combobox", { name: "Find a vertex" }).fill("CHARL");
    await expect(results.getByRole("listbox", { name: "Matches" })).toHaveText(/^Search the whole graph/);
    await playground.checkAccess();
    await page.keyboard.press("Enter");
    await expect(results.getByRole("region", { name: "Charles" })).toBeVisible();
    await expect(status).toContainText("53 vertices");
  });

  await test.step("a slow analysis can be stopped, and does not start again", async () => {
    await playground.run(`UNWIND range(1, 60000) AS i CREATE (n:Chain) WITH collect(n) AS chain
      UNWIND range(1, 59999) AS i WITH chain[i - 1] AS a, chain[i] AS b CREATE path = (a)-[:NEXT]->(b)
      WITH path LIMIT 1 RETURN path`);
    await playground.press("Analyse");
    const centrality = results.getByRole("combobox", { name: "Centrality" });
    await centrality.selectOption({ label: "Closeness" });
    await expect(status).toHaveText("Running Closeness…");
    await playground.press("Stop");
    await expect(status).toContainText("2 vertices and 1 edge.");
    await expect(centrality).toHaveValue("");
  });
});

test("without WebGL the view says so, and still saves the drawing", async ({ playground, page }) => {
  await page.evaluate(() => {
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
      return kind.startsWith("webgl") ? null : getContext.call(this, kind, ...rest);
    };
  });
  await playground.run("CREATE path = (:A {name: 'Ada'})-[:R]->(:B) RETURN path");
  await expect(playground.results).toContainText("this browser has no WebGL 2");
  expect((await playground.download("Save as SVG")).toString()).toContain(">Ada</text>");
  await playground.results.getByRole("tab", { name: "Table" }).click();
  await expect(playground.cells).toHaveText(['(:A {name: "Ada"})-[:R]->(:B)']);
});
