import { expect } from "@playwright/test";
import { test } from "./playground.js";

/** Changes the stored database's bytes while no tab has it open, and comes back to the page. */
async function tamper({ page }, site, content, append) {
  const blank = { contentType: "text/html", body: '<link rel="icon" href="icon.svg">' };
  await page.route("**/blank", (route) => route.fulfill(blank));
  await page.goto(`${site.url}blank`);
  await page.evaluate(
    ([content, append]) =>
      navigator.locks.request("ebb-database-playground", async () => {
        const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle("ebb-databases");
        const handle = await folder.getFileHandle("playground.ebb");
        const file = await handle.createWritable({ keepExistingData: append });
        if (append) await file.seek((await handle.getFile()).size);
        await file.write(new Uint8Array(content));
        await file.close();
      }),
    [[...content], append],
  );
  await page.goto(site.url);
}

test("half a copy changes nothing, a good one mends a damaged database, and a warning is shown @full", async ({
  playground,
  page,
  site,
}) => {
  const { notices, labels } = playground;
  const open = async (content) => {
    await playground.choose("Open file", { "copy.ebb": content });
    await playground.press("Replace my database");
  };
  await playground.run("UNWIND range(1, 500) AS i CREATE (:Copied {i: i})");
  const copy = await playground.download("Download");
  const half = copy.subarray(0, copy.length >> 1);

  await playground.run("BEGIN; CREATE (:Later)");
  await open(half);
  await expect(notices.getByRole("alert")).toContainText("A transaction is open");
  await playground.run("COMMIT");
  await open(half);
  await expect(notices.getByRole("alert")).toContainText(/damaged|cut short/);
  await page.reload();
  await expect(labels).toHaveText(["Copied 500", "Later 1"]);

  await tamper(playground, site, Buffer.from("an unfinished write".repeat(5)), true);
  await expect(notices.getByRole("alert")).toContainText(/unfinished|incomplete/);
  await expect(labels).toHaveText(["Copied 500", "Later 1"]);

  await tamper(playground, site, half, false);
  await expect(notices).toContainText("Your stored database could not be opened.");
  await open(half);
  await expect(notices.getByRole("alert")).toContainText(/damaged|cut short/);
  await open(copy);
  await expect(notices).toHaveText("Opened copy.ebb.");
  await page.reload();
  await expect(labels).toHaveText(["Copied 500"]);
  await expect(notices).toBeEmpty();
});
