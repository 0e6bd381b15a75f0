import { useMemo, useState } from "preact/hooks";
import { Bytes, formatBytes, SPILL_PLACES } from "../format";
import type { Axis } from "./axes";
import { Figures } from "./figures";
import { Plot, type Series } from "./plot";
import { Scrubber } from "./scrubber";
import { SERIES, type SeriesKey } from "./series";
import type { Moment, Point, Sizes, Trace } from "./trace";

const WORKING: SeriesKey[] = ["scratch", "statement", "undo"];
const LASTING: SeriesKey[] = ["graph", "heap", "linear"];
/** The Go heap is on top because memory_limit bounds only what is under it. */
const WHOLE_STACK: SeriesKey[] = ["graph", ...WORKING, "heap"];
/** More lines between statements than this would be a hatching. */
const MOST_STARTS = 24;

interface Props {
  trace: Trace;
  running: boolean;
  /** Whether the run ended at memory_limit. */
  refused: boolean;
  pinned: Trace | undefined;
  axis: Axis;
  /** The figures to show before any run. */
  idle: Partial<Sizes> | undefined;
}

/**
 * Two charts on one axis. Working memory has a scale of its own, since beside a big graph it would be a
 * hairline, and its flatness is what there is to see.
 */
export function Timeline({ trace, running, refused, pinned, axis, idle }: Props) {
  const [picked, setPicked] = useState<{ trace: Trace; point: Point | undefined }>();
  const point = picked?.trace === trace ? picked.point : undefined;
  const { points, latest, peak, end, limits, spilled } = trace;
  const { x, working, whole } = useMemo(
    () => seriesOf(trace, pinned, axis),
    [trace, trace.sampleCount, pinned, axis],
  );
  const extent = Math.max(x.at(-1) ?? 0, pinned?.points.at(-1)?.[axis.key] ?? 0);
  const share = (moment: Moment) => Math.min(1, moment[axis.key] / extent);

  const placeOf = (point: Point) => (point === end ? "the end" : axis.place(point[axis.key]));

  const plot = { x, extent, stepped: true, formatX: axis.tick };
  const overlay = (label: string, keys: SeriesKey[], promise: string) => {
    if (!latest) return <p class="plot-note">{promise}</p>;
    const shown = point ?? end ?? latest;
    const sizes = keys.map((key) => `${SERIES[key].name} ${formatBytes(shown[key])}`).join(", ");
    return (
      <>
        {trace.starts.length <= MOST_STARTS &&
          trace.starts
            .slice(1)
            .map((start) => <span class="statement-start" style={{ "--at": share(start) }} />)}
        <Scrubber
          {...{ label, points, axis, extent, point }}
          reading={`At ${placeOf(shown)}: ${sizes}`}
          onPoint={(point) => setPicked({ trace, point })}
        />
      </>
    );
  };
  const workingSizes = point ?? (running ? latest : peak);
  const when = point ? `at ${placeOf(point)}` : running ? "now" : undefined;

  return (
    <>
      <section class="tier working" aria-labelledby="working-title">
        <header>
          <h3 id="working-title">Working memory</h3>
          {workingSizes && (
            <p data-figure="working">
              <Bytes value={workingSizes.working} /> <span class="hint">{when ?? "at its peak"}</span>
            </p>
          )}
        </header>
        <Plot
          {...plot}
          label="Scratch, statement and undo memory, stacked"
          series={working}
          rules={
            limits && [{ value: limits.workMem, label: `work_mem ${formatBytes(limits.workMem)} per buffer` }]
          }
        >
          {trace.spills.map(({ from, to }) => (
            <span class="spill" style={{ "--at": share(from), "--to": share(to) }} />
          ))}
          {overlay("Moment of working memory", WORKING, "Run a script to watch what it needs, row by row")}
        </Plot>
        <Figures keys={WORKING} sizes={workingSizes} pinned={pinned?.peak} />
        {spilled && (
          <p class="hint key" data-figure="spilled">
            <span class="swatch" data-colour="spill" />
            <span>
              Spilled <Bytes value={spilled.bytes} /> to {SPILL_PLACES[spilled.storage]}
            </span>
          </p>
        )}
      </section>

      <section class="tier whole" aria-labelledby="whole-title">
        <header>
          <h3 id="whole-title">The whole module</h3>
          <p class="hint">{point?.text ? <code>{point.text}</code> : (when ?? (latest && "at the end"))}</p>
        </header>
        <Plot
          {...plot}
          label="The graph, working memory and the Go heap, stacked under the size of linear memory"
          series={whole}
          rules={
            limits && [
              {
                value: limits.memoryLimit,
                label: `memory_limit ${formatBytes(limits.memoryLimit)}`,
                always: refused,
              },
            ]
          }
        >
          {refused && latest && (
            <span class="refusal" style={{ "--at": share(latest) }}>
              refused
            </span>
          )}
          {overlay("Moment of the whole module", LASTING, "The same, on top of your data and all else")}
        </Plot>
        <Figures keys={LASTING} sizes={point ?? end ?? latest ?? idle} pinned={pinned?.end} />
      </section>
    </>
  );
}

function seriesOf({ points }: Trace, pinned: Trace | undefined, axis: Axis) {
  const places = (points: Point[]) => points.map((point) => point[axis.key]);
  const drawn = (key: SeriesKey, style: Series["style"]): Series => ({
    values: points.map((point) => point[key]),
    colour: key,
    style,
  });
  const outline = (height: (point: Point) => number): Series[] =>
    pinned
      ? [{ x: places(pinned.points), values: pinned.points.map(height), colour: "accent", style: "dashed" }]
      : [];
  return {
    x: places(points),
    working: [...WORKING.map((key) => drawn(key, "band")), ...outline(({ working }) => working)],
    whole: [
      ...WHOLE_STACK.map((key) => drawn(key, "band")),
      drawn("linear", "line"),
      ...outline(({ graph, working, heap }) => graph + working + heap),
    ],
  };
}
