import { readdirSync, readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { Playground, test } from "./playground.js";

const PAGES = readdirSync(new URL("../../../docs", import.meta.url)).filter((file) => file.endsWith(".md"));

test("the manual has every page of docs, with links that lead somewhere, and a search", async ({
  playground,
  context,
}) => {
  const [manual] = await Promise.all([
    context.waitForEvent("page"),
    playground.page.getByRole("link", { name: "Manual" }).click(),
  ]);
  await expect(manual.getByRole("heading", { level: 1 })).toHaveText("Tutorial");

  const { places, links } = await manual.evaluate(async () => {
    const all = (selector, read) => Array.from(document.querySelectorAll(selector), read);
    const [places, links] = [[], []];
    for (const hash of all("nav li > a:not(.section)", ({ hash }) => hash).reverse()) {
      location.hash = hash;
      while (!document.querySelector(`h1[id^="${hash.slice(1)}/"]`))
        await new Promise((resolve) => setTimeout(resolve));
      places.push(hash, ...all("main [id]", ({ id }) => `#${id}`));
      links.push(...all("main a:not([href^=http])", (link) => link.getAttribute("href")));
    }
    return { places, links };
  });
  const pages = places.filter((place) => !place.includes("/"));
  expect(pages.map((page) => `${page.slice(1)}.md`).sort()).toEqual(PAGES.toSorted());
  expect(links.length).toBeGreaterThan(100);
  expect(links.filter((link) => !places.includes(link))).toEqual([]);

  await manual.getByRole("searchbox").fill("cheapest costs");
  await manual.getByRole("link", { name: "Paths: Costs" }).click();
  await expect(manual.getByRole("heading", { name: "Costs" })).toBeInViewport();
  await expect(manual.getByRole("heading", { name: "Paths", exact: true })).not.toBeInViewport();
  await new Playground(manual).checkAccess();
});

test("the list of licences has every library that the page depends on, in a worker or not", () => {
  const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
  const listed = Array.from(read("../dist/licenses.md").matchAll(/^## (\S+) - /gm), ([, name]) => name);
  const libraries = Object.keys(JSON.parse(read("../package.json")).dependencies);
  const isCode = (name) => name !== "ebbgraph" && !name.startsWith("@fontsource");
  expect(listed).toEqual(expect.arrayContaining(libraries.filter(isCode)));
});
