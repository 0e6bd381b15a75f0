// What the charts of the memory pane and of the lab have in common.
import uPlot from "uplot";
import { theme } from "./theme";

/** Steps that are round in KiB, MiB and GiB. */
export const BYTE_STEPS = Array.from({ length: 35 }, (_, power) => 2 ** power);

/** Its colours are functions, so that a redraw follows the theme. */
export function themedAxis(): uPlot.Axis {
  return {
    font: `11px ${theme.token("sans")}`,
    stroke: () => theme.token("muted"),
    grid: { stroke: () => theme.token("rule"), width: 1 },
    ticks: { show: false },
  };
}

/** Fills an element with a chart, which follows its size and the theme until `unmount` is called. */
export function mountChart(
  element: HTMLElement,
  options: Omit<uPlot.Options, "width" | "height">,
  data: uPlot.AlignedData,
): { chart: uPlot; unmount(): void } {
  const size = () => ({ width: element.clientWidth, height: element.clientHeight });
  const chart = new uPlot({ ...options, ...size() }, data, element);
  const resizing = new ResizeObserver(() => chart.setSize(size()));
  resizing.observe(element);
  const unsubscribe = theme.subscribe(() => chart.redraw(false, true));
  return {
    chart,
    unmount() {
      unsubscribe();
      resizing.disconnect();
      chart.destroy();
    },
  };
}
