import "./memory.css";
import { ListTree, Pin } from "lucide-preact";
import { useState } from "preact/hooks";
import { useModel } from "../model";
import type { Session } from "../session/session";
import { lazy } from "../ui/lazy";
import { Tabs } from "../ui/tabs";
import { AXES, type AxisName } from "./axes";
import { useLiveInspection } from "./live-inspection";
import { Timeline } from "./timeline";

const BlockMap = lazy(() => import("./block-map"));
const Comparison = lazy(() => import("./comparison"));
const ContextTree = lazy(() => import("./context-tree"));
const Playhead = lazy(() => import("./playhead"));
const SettingsForm = lazy(() => import("./settings-form"));
const Verdict = lazy(() => import("./verdict"));

const DETAILS = ["Map", "Contexts", "Settings"] as const;
/** The contexts move beside the plan while that is shown. */
const DETAILS_BESIDE_PLAN = ["Map", "Settings"] as const;

export function MemoryPanel({ session }: { session: Session }) {
  const { focus } = session;
  useModel(session);
  useModel(focus);
  useLiveInspection(session);
  const [axisName, setAxisName] = useState<AxisName>("Time");
  const [wanted, setDetail] = useState<(typeof DETAILS)[number]>("Map");
  /** The setting that the visitor has asked for. It is a new object each time that they do. */
  const [sought, setSought] = useState<{ name: string }>();

  const { trace, pinned, scene, showsPlan } = focus;
  const axis = AXES[axisName];
  const hasEnded = trace.isOver && trace.latest !== undefined;
  const isRecorded = trace.recording.frames.length > 0;
  const detail = showsPlan && wanted === "Contexts" ? "Map" : wanted;
  const seek = (name: string) => {
    setDetail("Settings");
    setSought({ name });
  };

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
          aria-disabled={!hasEnded}
          onClick={() => hasEnded && focus.set({ pinned: pinned === trace ? undefined : trace })}
        >
          <Pin />
          <span class="pin-word">Pin</span>
        </button>
        {isRecorded && (
          <button
            type="button"
            class="quiet"
            title="Show the operators and their contexts in the place of the results"
            aria-pressed={showsPlan}
            onClick={() => focus.set({ showsPlan: !showsPlan })}
          >
            <ListTree />
            <span class="operators-word">Operators</span>
          </button>
        )}
      </header>
      {pinned && <Comparison focus={focus} pinned={pinned} />}
      <Timeline focus={focus} axis={axis} />
      {hasEnded && <Verdict focus={focus} onSetting={seek} />}
      <div class="bar details">
        <Tabs
          label="Detail of memory"
          names={showsPlan ? DETAILS_BESIDE_PLAN : DETAILS}
          selected={detail}
          onSelect={(name) => {
            setDetail(name);
            setSought(undefined);
          }}
        />
        <span class="spacer" />
        {isRecorded && detail !== "Settings" && <Playhead focus={focus} axis={axis} />}
      </div>
      <div class="detail" role="tabpanel" aria-label={detail}>
        {detail === "Settings" && <SettingsForm session={session} sought={sought} />}
        {detail === "Map" && scene && <BlockMap focus={focus} scene={scene} />}
        {detail === "Contexts" && scene && <ContextTree focus={focus} scene={scene} />}
      </div>
    </section>
  );
}
