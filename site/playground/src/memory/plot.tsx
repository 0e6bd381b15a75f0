import "uplot/dist/uPlot.min.css";
import "./plot.css";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import { formatBytes } from "../format";
import { BYTE_STEPS, mountChart, themedAxis } from "../ui/plotting";
import { theme } from "../ui/theme";

export interface Series {
  values: (number | null)[];
  /** Its own places along the axis, if they are not the plot's. A band cannot have any. */
  x?: number[];
  /** A token of styles/theme.css. */
  colour: string;
  /** Bands are stacked, the first at the bottom. */
  style: "band" | "line" | "dashed";
}

/** A level that is marked across the plot. One that is far above the data is named in the corner. */
export interface Rule {
  value: number;
  label: string;
  /** Draws it however high it is. */
  always?: boolean;
}

interface Props {
  label: string;
  /** In rising order. The plot draws again when it is given another `x` or `series`. */
  x: number[];
  series: Series[];
  formatX(value: number): string;
  rules?: Rule[];
  /** The end of the x axis, which is otherwise the last place. */
  extent?: number;
  /** The y axis reaches at least this high, as when two plots share a scale. */
  reach?: number;
  /** Laid over the area inside the axes. */
  children?: ComponentChildren;
}

/** The room around the area inside the axes, in pixels. */
const MARGIN = { top: 14, right: 1, bottom: 24, left: 56 };
const HEADROOM = 1.1;
/** A rule up to this many times the highest value stretches the axis. */
const RULE_REACH = 2;

/** A chart of bytes from zero on both axes, which follows its box's size and the page's theme. */
export function Plot(props: Props) {
  const { label, x, series, rules = [], children } = props;
  const box = useRef<HTMLDivElement>(null);
  const chart = useRef<uPlot>(null);

  const drawn = stack(series);
  const highest = drawn.reduce((most, { values }) => Math.max(most, ...values.map(Number)), 0);
  const inReach = rules.filter(({ value, always }) => always || value <= highest * RULE_REACH);
  const top = (Math.max(highest, props.reach ?? 0, ...inReach.map(({ value }) => value)) || 1024) * HEADROOM;
  const extent = props.extent ?? Math.max(...[{ x }, ...series].map(({ x }) => x?.at(-1) ?? 0));
  const latest = useRef({ ...props, top, extent });
  latest.current = { ...props, top, extent };

  const shape = series.map(({ colour, style }) => colour + style).join();
  useLayoutEffect(() => {
    const mounted = mountChart(box.current as HTMLElement, options(drawn, latest), [
      [],
      ...drawn.map(() => []),
    ]);
    chart.current = mounted.chart;
    return mounted.unmount;
  }, [shape]);

  useLayoutEffect(() => {
    const tables = drawn.map(({ values, x: own }): uPlot.AlignedData => [own ?? x, values]);
    if (tables.length > 0) chart.current?.setData(uPlot.join(tables));
  }, [shape, x, series, top, extent]);

  return (
    <div class="plot" data-points={x.length}>
      <div class="plot-canvas" ref={box} role="img" aria-label={label} />
      <div
        class="plot-area"
        style={{
          inset: Object.values(MARGIN)
            .map((side) => `${side}px`)
            .join(" "),
        }}
      >
        {rules.map((rule) => (
          <span
            class="plot-rule"
            data-in-reach={inReach.includes(rule)}
            style={{ "--level": rule.value / top }}
          >
            <span>{rule.label}</span>
          </span>
        ))}
        {children}
      </div>
    </div>
  );
}

/** Adds the bands up, and puts them top first: the outline of an empty one then lies under its neighbour's. */
function stack(series: Series[]): Series[] {
  const bands: Series[] = [];
  for (const band of series.filter(({ style }) => style === "band")) {
    const below = bands[0]?.values;
    bands.unshift({ ...band, values: band.values.map((value, i) => (value ?? 0) + (below?.[i] ?? 0)) });
  }
  return [...bands, ...series.filter(({ style }) => style !== "band")];
}

const FILL_ALPHA = { band: "73", line: "00", dashed: "12" };

function options(drawn: Series[], latest: { current: Props & { top: number; extent: number } }) {
  const axis = themedAxis();
  const bandCount = drawn.filter(({ style }) => style === "band").length;
  return {
    legend: { show: false },
    cursor: { show: false },
    padding: [MARGIN.top, MARGIN.right, 0, 0],
    scales: {
      x: { time: false, range: () => [0, latest.current.extent || 1] },
      y: { range: () => [0, latest.current.top] },
    },
    axes: [
      {
        ...axis,
        grid: { show: false },
        size: MARGIN.bottom,
        gap: 9,
        space: 64,
        // A label at the very end would be cut in half.
        values: (plot, ticks) =>
          ticks.map((tick) =>
            plot.width - MARGIN.left - plot.valToPos(tick, "x") < 20 ? null : latest.current.formatX(tick),
          ),
      },
      {
        ...axis,
        size: MARGIN.left,
        space: (_plot, _axis, _least, _most, height) => Math.max(28, height / 6),
        incrs: BYTE_STEPS,
        values: (_, ticks) => ticks.map(formatBytes),
      },
    ],
    series: [
      {},
      ...drawn.map(({ colour, style }) => ({
        stroke: () => theme.token(colour),
        fill: () => theme.token(colour) + FILL_ALPHA[style],
        width: style === "band" ? 1 : 1.25,
        dash: style === "dashed" ? [4 * devicePixelRatio, 3 * devicePixelRatio] : [],
        // Each value is drawn across the interval that it ends.
        paths: uPlot.paths.stepped?.({ align: -1 }),
        spanGaps: true,
        points: { show: false },
      })),
    ],
    bands: drawn.slice(1, bandCount).map((_, i) => ({ series: [i + 1, i + 2] })),
  } satisfies Omit<uPlot.Options, "width" | "height">;
}
