import "./memory.css";
import { EbbError } from "ebbgraph";
import { Pin, X } from "lucide-preact";
import { useRef, useState } from "preact/hooks";
import { Bytes, formatNumber } from "../format";
import { useModel } from "../model";
import type { Session } from "../session/session";
import { lazy } from "../ui/lazy";
import { Tabs } from "../ui/tabs";
import { AXES, type AxisName } from "./axes";
import { useLiveInspection } from "./live-inspection";
import { Timeline } from "./timeline";
import { sizesOf, Trace } from "./trace";

const BlockMap = lazy(() => import("./block-map"));
const ContextTree = lazy(() => import("./context-tree"));
const SettingsForm = lazy(() => import("./settings-form"));

const DETAILS = ["Map", "Contexts", "Settings"] as const;
const MOMENTS = ["Peak", "Now"] as const;
const NO_RUN = new Trace();

export function MemoryPanel({ session }: { session: Session }) {
  useModel(session);
  // The last run stays until the next has something to draw, or each run would begin with a blink.
  const shownRun = useRef(session.run);
  if (!session.running || session.run?.trace.latest) shownRun.current = session.run;
  const run = shownRun.current;
  const [trace, running] = [run?.trace ?? NO_RUN, run?.running ?? false];
  const [axisName, setAxisName] = useState<AxisName>("Time");
  const { pinned } = session;
  const [detail, setDetail] = useState<(typeof DETAILS)[number]>("Map");
  const [moment, setMoment] = useState<(typeof MOMENTS)[number]>("Peak");
  const live = useLiveInspection(session);

  const axis = AXES[axisName];
  const canPin = !running && trace.latest !== undefined;
  const other = pinned === trace ? undefined : pinned;
  const error = run?.failure?.error;
  const nearPeak = running ? undefined : trace.nearPeak;
  const past = moment === "Peak" ? nearPeak : undefined;
  const inspection = past?.inspection ?? live;

  return (
    <section class="memory" aria-labelledby="memory-title">
      <header class="bar">
        <h2 id="memory-title">Memory</h2>
        <span class="spacer" />
        <Tabs
          label="Draw against"
          names={Object.keys(AXES) as AxisName[]}
          selected={axisName}
          onSelect={(name) => setAxisName(name)}
        />
        <button
          type="button"
          class="quiet"
          title="Keep this run in the charts, to compare the next with it"
          aria-pressed={pinned === trace}
          aria-disabled={!canPin}
          onClick={() => canPin && session.pin(pinned === trace ? undefined : trace)}
        >
          <Pin />
          Pin
        </button>
      </header>
      {pinned && (
        <Comparison
          pinned={pinned}
          trace={canPin ? trace : undefined}
          onUnpin={() => session.pin(undefined)}
        />
      )}
      <Timeline
        {...{ trace, running, axis }}
        refused={error instanceof EbbError && error.code === "MemoryLimitExceeded"}
        pinned={other}
        idle={live && sizesOf(live)}
      />
      <div class="bar details">
        <Tabs
          label="Detail of memory"
          names={DETAILS}
          selected={detail}
          onSelect={(name) => setDetail(name)}
        />
        <span class="spacer" />
        {nearPeak && detail !== "Settings" && (
          <Tabs label="Moment shown" names={MOMENTS} selected={moment} onSelect={(name) => setMoment(name)} />
        )}
      </div>
      <div class="detail" role="tabpanel" aria-label={detail}>
        {detail !== "Settings" && past && (
          <p class="hint">Shown at {axis.place(past.at[axis.key])}, near the peak of working memory.</p>
        )}
        {detail === "Settings" && <SettingsForm session={session} />}
        {detail === "Map" && inspection && <BlockMap inspection={inspection} />}
        {detail === "Contexts" && inspection && <ContextTree inspection={inspection} />}
      </div>
    </section>
  );
}

/** `trace` is the latest run, once it has ended. */
function Comparison({
  pinned,
  trace,
  onUnpin,
}: {
  pinned: Trace;
  trace: Trace | undefined;
  onUnpin(): void;
}) {
  return (
    <div class="comparison">
      <span class="swatch" data-colour="pinned" />
      <p role="status">
        Pinned peak <Bytes value={pinned.peak?.working} />.{" "}
        {trace === pinned ? "Run another to compare." : trace && compare(trace, pinned)}
      </p>
      <button type="button" class="quiet" aria-label="Unpin" onClick={onUnpin}>
        <X />
      </button>
    </div>
  );
}

function compare(latest: Trace, pinned: Trace): string {
  const ratio = (latest.peak?.working ?? 0) / (pinned.peak?.working ?? 0);
  if (!Number.isFinite(ratio) || ratio === 0) return "";
  if (Math.abs(ratio - 1) < 0.05) return "This run’s is about the same.";
  const times = formatNumber(Number(Math.max(ratio, 1 / ratio).toPrecision(2)));
  return `This run’s is ${times}× ${ratio > 1 ? "higher" : "lower"}.`;
}
