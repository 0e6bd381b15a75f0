import "./details.css";
import { Tabs } from "../ui/tabs";
import type { Axis } from "./axes";
import type { Focus } from "./focus";

/** Chooses the recorded moment that the map, the contexts and the plan show. */
export default function Playhead({ focus, axis }: { focus: Focus; axis: Axis }) {
  const { trace, frame, moment } = focus;
  const { frames } = trace.recording;
  const shown = frame && trace.recording.at(frame);
  const index = shown ? frames.indexOf(shown) : frames.length - 1;
  const place = frame?.source ? axis.brief(frame[axis.key]) : "the end";
  const reading = !frame
    ? "Now"
    : frame === trace.recording.peak && trace.isOver
      ? `Peak, at ${place}`
      : `At ${place}`;

  const isHeld = typeof moment === "object";
  const words = trace.isOver ? (["Peak", "Now"] as const) : (["Now"] as const);
  return (
    <>
      {(trace.isOver || isHeld) && (
        <Tabs
          label="Moment shown"
          names={words}
          selected={isHeld ? undefined : moment}
          onSelect={(name) => focus.set({ moment: trace.isOver ? name : "Peak" })}
        />
      )}
      <div class="playhead">
        <input
          type="range"
          aria-label="Recorded moment"
          aria-valuetext={reading}
          min={0}
          max={frames.length - 1}
          value={index}
          onInput={({ currentTarget }) =>
            focus.set({ moment: frames[currentTarget.valueAsNumber] ?? "Peak" })
          }
        />
        <span class="hint">{reading}</span>
      </div>
    </>
  );
}
