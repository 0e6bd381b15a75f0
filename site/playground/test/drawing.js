import { expect } from "@playwright/test";

/** The graph view, as a visitor works it. Its vertices are on a canvas, under the elements that stand for them. */
export class Drawing {
  constructor(playground) {
    const { page, results } = playground;
    Object.assign(this, { page, results });
    this.stage = results.getByRole("listbox", { name: /^Vertices/ });
    this.vertices = this.stage.getByRole("option");
    this.captions = this.stage.locator("text");
    this.status = results.getByRole("status");
    this.legend = results.getByRole("region", { name: "Legend" });
    this.entries = this.legend.getByRole("switch");
  }

  vertex(name) {
    return this.stage.getByRole("option", { name, exact: true });
  }

  settled(timeout) {
    return expect(this.results.locator(".explorer")).toHaveAttribute("aria-busy", "false", { timeout });
  }

  /** The middle of a vertex on the page, once the canvas has caught up. */
  async middleOf(name) {
    const vertex = typeof name === "string" ? this.vertex(name) : name;
    await vertex.waitFor();
    await this.settled();
    await this.page.evaluate(async () => {
      for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
    });
    const { x, y, width, height } = await vertex.boundingBox();
    return [x + width / 2, y + height / 2];
  }

  async click(name) {
    await this.page.mouse.click(...(await this.middleOf(name)));
  }

  async dblclick(name) {
    await this.page.mouse.dblclick(...(await this.middleOf(name)));
  }

  async choose(menu, option) {
    await this.results.getByRole("combobox", { name: menu, exact: true }).selectOption({ label: option });
    await this.settled();
  }

  async find(text) {
    await this.results.getByRole("combobox", { name: "Find a vertex" }).fill(text);
    await this.page.keyboard.press("Enter");
  }

  /** Each vertex's x, y and radius in the frame, by its name. */
  async discs() {
    await this.settled();
    const discs = await this.vertices.evaluateAll((all) =>
      all.map(({ ariaLabel, cx, cy, r }) => [
        ariaLabel,
        { x: cx.baseVal.value, y: cy.baseVal.value, r: r.baseVal.value },
      ]),
    );
    return Object.fromEntries(discs);
  }

  /** Those of the legend's colours that are on the screen within a rectangle. Sigma rounds off a channel's last bit. */
  async coloursIn(clip) {
    const channels = (colour) => colour.match(/\d+/g);
    const seen = (await coloursOf(this.page, await this.page.screenshot({ clip }))).map(channels);
    const isSeen = (wanted) =>
      seen.some((colour) => colour.every((part, i) => Math.abs(part - wanted[i]) <= 1));
    return (await this.legendColours()).filter((colour) => isSeen(channels(colour)));
  }

  async colourOf(name) {
    const [x, y] = (await this.middleOf(name)).map(Math.round);
    return (await this.coloursIn({ x, y, width: 1, height: 1 }))[0];
  }

  /** The colours of the legend's entries, in their order. */
  legendColours() {
    return this.entries
      .locator(".colour")
      .evaluateAll((all) => all.map((one) => getComputedStyle(one).backgroundColor));
  }
}

export function coloursOf(page, png) {
  return page.evaluate(async (base64) => {
    const bytes = Uint8Array.from(atob(base64), (unit) => unit.charCodeAt(0));
    const image = await createImageBitmap(new Blob([bytes]));
    const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
    pen.drawImage(image, 0, 0);
    const pixels = new Set(new Uint32Array(pen.getImageData(0, 0, image.width, image.height).data.buffer));
    return Array.from(
      pixels,
      (pixel) => `rgb(${[0, 8, 16].map((shift) => (pixel >> shift) & 255).join(", ")})`,
    );
  }, png.toString("base64"));
}
