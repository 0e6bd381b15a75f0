import { X } from "lucide-preact";
import { useMemo } from "preact/hooks";
import { Bytes, formatBytes, SPILL_PLACES } from "../format";
import { lazy } from "../ui/lazy";
import type { Axis } from "./axes";
import { type Curves, curvesOf } from "./curves";
import { Figures } from "./figures";
import type { Focus } from "./focus";
import { Plot } from "./plot";
import { type Moment, type Point, sizesOf } from "./point";
import { Scrubber } from "./scrubber";
import { bytesOf } from "./selection";
import { LASTING, SERIES, type SeriesKey, WORKING } from "./series";

const Marks = lazy(() => import("./marks"));

/** More lines between statements than this would be a hatching. */
const MOST_STARTS = 24;

/**
 * Two charts on one axis. Working memory has a scale of its own, since beside a big graph it would be a
 * hairline, and its flatness is what there is to see.
 */
export function Timeline({ focus, axis }: { focus: Focus; axis: Axis }) {
  const { trace, picked, selection, live } = focus;
  const pinned = focus.pinned === trace ? undefined : focus.pinned;
  const { latest, peak, end, limits, spilled, refused } = trace;
  const running = !trace.isOver;
  const { working, whole } = useMemo(
    () => curvesOf(trace, pinned, axis, selection),
    [trace, trace.sampleCount, pinned, axis, selection],
  );
  const extent = Math.max(...[trace, pinned].map((run) => run?.points.at(-1)?.[axis.key] ?? 0));
  const share = (moment: Moment) => Math.min(1, moment[axis.key] / extent);
  const placeOf = (point: Point) => (point.source ? axis.place(point[axis.key]) : "the end");

  const plot = { extent, formatX: axis.tick };
  const overlay = (label: string, keys: SeriesKey[], promise: string) => {
    if (!latest) return <p class="plot-note">{promise}</p>;
    const shown = picked ?? end ?? latest;
    const sizes = keys.map((key) => `${SERIES[key].name} ${formatBytes(shown[key])}`).join(", ");
    return (
      <>
        {trace.starts.length <= MOST_STARTS &&
          trace.starts
            .slice(1)
            .map((start) => <span class="statement-start" style={{ "--at": share(start) }} />)}
        <Scrubber {...{ label, focus, axis, extent }} reading={`At ${placeOf(shown)}: ${sizes}`} />
      </>
    );
  };
  const present = picked ?? (running ? latest : undefined);
  const when = picked ? `at ${placeOf(picked)}` : present && "now";
  // A series that is compared or drawn alone is given at its own peak. Otherwise the figures add up.
  const isApart = pinned || working.chosen?.selection.kind === "series";
  const atPeak = latest && isApart ? trace.highest : peak;
  const heading = (curves: Curves) =>
    curves.chosen && <Chosen {...{ focus, present, when }} {...curves.chosen} />;
  const isSpillable = !working.chosen || working.series.some(({ colour }) => /undo|statement/.test(colour));

  return (
    <>
      <section class="tier working" aria-labelledby="working-title">
        <header>
          <h3 id="working-title" class={working.chosen && "unseen"}>
            Working memory
          </h3>
          {heading(working) ??
            (atPeak && (
              <p data-figure="working">
                <Bytes value={(present ?? atPeak).working} />{" "}
                <span class="hint">{when ?? "at its peak"}</span>
              </p>
            ))}
        </header>
        <Plot
          {...plot}
          label={working.chosen?.selection.name ?? "Scratch, statement and undo memory, stacked"}
          x={working.x}
          series={working.series}
          rules={
            limits && isSpillable
              ? [{ value: limits.workMem, label: `work_mem ${formatBytes(limits.workMem)} per buffer` }]
              : []
          }
        >
          {trace.spills.map(({ from, to }) => (
            <span class="spill" style={{ "--at": share(from), "--to": share(to) }} />
          ))}
          {trace.marks.length > 0 && <Marks marks={trace.marks} share={share} />}
          {overlay("Moment of working memory", WORKING, "Run a script to watch what it needs, row by row")}
        </Plot>
        <Figures focus={focus} keys={WORKING} sizes={present ?? atPeak} pinned={pinned?.highest} />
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
          <h3 id="whole-title" class={whole.chosen && "unseen"}>
            The whole module
          </h3>
          {heading(whole) ?? (
            <p class="hint">
              {picked?.source ? (
                <code>{picked.source.text.slice(0, 120)}</code>
              ) : (
                (when ?? (latest && "at the end"))
              )}
            </p>
          )}
        </header>
        <Plot
          {...plot}
          label={
            whole.chosen?.selection.name ??
            "The graph, working memory and the Go heap, stacked under the size of linear memory"
          }
          x={whole.x}
          series={whole.series}
          rules={
            limits && [
              {
                value: limits.memoryLimit,
                label: `memory_limit ${formatBytes(limits.memoryLimit)}`,
                always: refused && !whole.chosen,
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
        <Figures
          focus={focus}
          keys={LASTING}
          sizes={picked ?? end ?? latest ?? (live && sizesOf(live))}
          pinned={pinned?.end}
        />
      </section>
    </>
  );
}

type ChosenProps = NonNullable<Curves["chosen"]> & {
  focus: Focus;
  present: Point | undefined;
  when: string | undefined;
};

/** The heading of a chart that draws the selection alone. */
function Chosen({ focus, selection, highest, present, when }: ChosenProps) {
  const { scene } = focus;
  const held =
    selection.kind === "series"
      ? present?.[selection.key]
      : present && scene && bytesOf(selection, scene).all;
  return (
    <>
      <button
        type="button"
        class="chosen"
        aria-label={`Let go of ${selection.name}`}
        title="Draw everything again"
        onClick={() => focus.select(undefined)}
      >
        <span>{selection.name}</span>
        <X />
      </button>
      <p data-figure="chosen">
        <Bytes value={held ?? highest} /> <span class="hint">{when ?? "at its peak"}</span>
      </p>
    </>
  );
}
