/** The memory pane, as a visitor reads it. */
export class MemoryPane {
  constructor({ memory, page }) {
    this.root = memory;
    this.page = page;
    this.working = memory.getByRole("region", { name: "Working memory" });
    this.whole = memory.getByRole("region", { name: "The whole module" });
  }

  show(name) {
    return this.root.getByRole("tab", { name, exact: true }).click();
  }

  async set(name, value) {
    await this.show("Settings");
    await this.root.getByRole("combobox", { name }).selectOption(value);
  }

  async figure(name) {
    return (await sizesIn(this.root.locator(`[data-figure="${name}"]`)))[0];
  }

  /** How high a colour reaches in a chart, near a share of its width, as a share of its height. */
  drawnHeight(chart, colour, across) {
    return chart.locator(".plot").evaluate(
      (plot, [colour, across]) => {
        const wanted = getComputedStyle(plot)
          .getPropertyValue(`--${colour}`)
          .match(/\w\w/g)
          .map((pair) => Number.parseInt(pair, 16));
        const { offsetLeft, offsetTop, offsetWidth, offsetHeight } = plot.querySelector(".plot-area");
        const strip = new OffscreenCanvas(8, offsetHeight).getContext("2d");
        strip.drawImage(
          plot.querySelector("canvas"),
          -Math.round(offsetLeft + offsetWidth * across),
          -offsetTop,
        );
        const { data } = strip.getImageData(0, 0, 8, offsetHeight);
        for (let pixel = 0; pixel < data.length / 4; pixel++) {
          const matches = wanted.every((channel, i) => Math.abs(data[4 * pixel + i] - channel) < 16);
          if (matches && data[4 * pixel + 3] > 100) return 1 - pixel / 8 / offsetHeight;
        }
        return 0;
      },
      [colour, across],
    );
  }
}

export function sizesIn(locator) {
  return locator.locator("data").evaluateAll((all) => all.map(({ value }) => Number(value)));
}

export const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
