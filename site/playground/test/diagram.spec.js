import { expect } from "@playwright/test";
import { test } from "./playground.js";

test("the schema's diagram has a card for each kind of vertex, and an arrow for each kind of edge", async ({
  playground,
}) => {
  const { dialog, results } = playground;
  await playground.run(`CREATE (a:Person {name: 'Ada'})-[:KNOWS]->(b:Person {born: 1791}), (b)-[:KNOWS]->(a),
    (a)-[:\`<b>\`\`\`]->(:\`<i>\`:Book {\`<u>\`: 1}), (b)-[:OWNS]->(), (:Person)`);
  await playground.press("Diagram");
  await expect(dialog.locator(".kind")).toHaveText(["Person 3 born name", "(no label) 1", "<i>:Book 1 <u>"]);
  await expect(dialog.locator(".relation")).toHaveText([
    "KNOWS 2 from Person to Person",
    "<b>` 1 from Person to <i>:Book",
    "OWNS 1 from Person to (no label)",
  ]);
  await expect(dialog.locator("svg > path")).toHaveCount(3);
  await expect(dialog.locator("b, i, u")).toHaveCount(0);
  const boxes = await dialog
    .locator(".kind, .relation")
    .evaluateAll((all) => all.map((one) => one.getBoundingClientRect().toJSON()));
  const overlap = (a, b) =>
    a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  expect(boxes.filter((a) => boxes.some((b) => overlap(a, b)))).toEqual([]);
  await playground.checkAccess();

  await dialog.getByRole("button", { name: "<b>`" }).click();
  const query = await playground.script();
  expect(query).toContain("(a:Person)-[:`<b>```]->(b:`<i>`:Book)");
  await playground.run(query.replace("RETURN path", "RETURN a.name"));
  await expect(results.getByRole("gridcell")).toHaveText(["Ada"]);
});
