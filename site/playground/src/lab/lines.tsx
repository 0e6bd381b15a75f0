import type { Measure } from "ebbgraph/lab";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type uPlot from "uplot";
import { BYTE_STEPS, mountChart, themedAxis } from "../ui/plotting";
import { theme } from "../ui/theme";
import { FORMATS } from "./figures";

interface Props {
  label: string;
  /** The x values, and then a series for each variant. */
  data: uPlot.AlignedData;
  xUnit: Measure["unit"];
  yUnit: Measure["unit"];
  logX?: boolean | undefined;
}

/** Each variant's look, whose colour lab.css repeats. Widths and dashes keep coinciding lines apart. */
const LOOKS = [
  { colour: "label-1", width: 3, dash: [] },
  { colour: "label-2", width: 1.75, dash: [] },
  { colour: "label-0", width: 1.75, dash: [6, 5] },
];

const WHOLE_STEPS = Array.from({ length: 10 }, (_, power) => [1, 2, 5].map((n) => n * 10 ** power)).flat();
const STEPS: Partial<Record<Measure["unit"], number[]>> = { bytes: BYTE_STEPS, count: WHOLE_STEPS };

/** A line for each variant, with the values under the pointer written below. */
export function Lines(props: Props) {
  const { label, data, xUnit, yUnit } = props;
  const box = useRef<HTMLDivElement>(null);
  const [hovered, setHovered] = useState<number | null>(null);

  useLayoutEffect(() => {
    const hooks = { setCursor: [({ cursor }: uPlot) => setHovered(cursor.idx ?? null)] };
    return mountChart(box.current as HTMLElement, { ...options(props), hooks }, data).unmount;
  }, [data]);

  const [xs, ...series] = data;
  const x = hovered === null ? undefined : xs[hovered];
  return (
    <>
      <div class="lab-plot" ref={box} role="img" aria-label={label} />
      <p class="lab-readout hint" aria-hidden="true">
        {x !== undefined && <span>{FORMATS[xUnit](x)}:</span>}
        {x !== undefined &&
          series.map((values, variant) => (
            <span key={LOOKS[variant]?.colour}>
              <span class="lab-swatch" data-variant={variant} />
              {show(values, hovered ?? 0, yUnit)}
            </span>
          ))}
      </p>
    </>
  );
}

/** Between two of its points, where it is undefined, a series has the level of the first. */
function show(values: ArrayLike<number | null | undefined>, index: number, unit: Measure["unit"]): string {
  if (Array.from(values).findLastIndex((value) => value !== undefined) < index) return "ended";
  let at = index;
  while (at > 0 && values[at] === undefined) at--;
  const value = values[at];
  return value == null ? "–" : FORMATS[unit](value);
}

function options({ data, xUnit, yUnit, logX }: Props): Omit<uPlot.Options, "width" | "height"> {
  const axis = (unit: Measure["unit"]): uPlot.Axis => ({
    ...themedAxis(),
    incrs: STEPS[unit],
    values: (_, ticks) => ticks.map((tick) => (tick == null ? "" : FORMATS[unit](tick))),
  });
  return {
    legend: { show: false },
    cursor: { y: false, points: { show: false }, drag: { x: false, y: false } },
    padding: [10, 30, 0, 0],
    scales: {
      x: logX
        ? { time: false, distr: 3, log: 2, range: (_, __, most) => [1, Math.max(most, 2)] }
        : { time: false, range: (_, __, most) => [0, most || 1] },
      y: { range: (_, __, most) => [0, (most || 1) * 1.06] },
    },
    axes: [
      { ...axis(xUnit), grid: { show: false }, size: 28, space: logX ? 36 : 70 },
      { ...axis(yUnit), size: 62, space: 36 },
    ],
    series: [
      {},
      ...LOOKS.slice(0, data.length - 1).map(({ colour, width, dash }) => ({
        stroke: () => theme.token(colour),
        width,
        dash: dash.map((length) => length * devicePixelRatio),
        points: { show: xUnit === "count", size: 5, fill: () => theme.token(colour) },
      })),
    ],
  };
}
