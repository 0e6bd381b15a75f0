// What the memory pane keeps, tested without a browser.
import { expect, test } from "@playwright/test";
import { Trace } from "../src/memory/trace.ts";

test("a long trace is thinned, and keeps its spikes and its order", () => {
  const trace = new Trace();
  for (const spike of [777, 31_234]) {
    const { onSample } = trace.watch({ text: "" }, "samples", () => {});
    for (let i = 1; i <= 50_000; i++) {
      const contexts = { graph: i, undo: 0, statement: 0, scratch: i === spike ? spike : 8 };
      onSample({ contexts, work: 10 * i, stats: { elapsed_ms: Math.floor(i / 3) } });
    }
  }
  const { points } = trace;
  expect(points.length).toBeLessThanOrEqual(600);
  expect(points.map(({ working }) => working).filter((bytes) => bytes > 8)).toEqual([777, 31_234]);
  expect(
    points.every(({ ms, rows }, i) => i === 0 || (ms > points[i - 1].ms && rows > points[i - 1].rows)),
  ).toBe(true);
  expect(points.at(-1).rows).toBe(1_000_000);
});
