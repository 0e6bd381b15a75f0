import "./story.css";
import { useEffect, useMemo, useState } from "preact/hooks";
import { Bytes, formatBytes, formatNumber } from "../format";
import { AXES } from "../memory/axes";
import { Plot, type Series } from "../memory/plot";
import { useModel } from "../model";
import { describe } from "../session/describe";
import { Dialog } from "../ui/dialog";
import { Tabs } from "../ui/tabs";
import { type Lane, Race, UPDATE, VERTICES } from "./race";

const SCALES = ["One scale", "Own scales"] as const;

const TITLES = {
  statement: { title: "The bug", about: "Scratch is kept until the statement ends." },
  row: { title: "The fix", about: "Scratch is reset after each batch of rows." },
};

/** The story of Apache AGE's bug: one update under both lifetimes of scratch, side by side. */
export default function Story({ onClose }: { onClose(): void }) {
  const [race, setRace] = useState(() => new Race());
  const [scale, setScale] = useState<(typeof SCALES)[number]>("One scale");
  useModel(race);
  useEffect(() => {
    void race.run();
    return () => race.stop();
  }, [race]);
  useEffect(() => {
    addEventListener("hashchange", onClose);
    return () => removeEventListener("hashchange", onClose);
  }, [onClose]);
  const reach = scale === "One scale" ? Math.max(...race.lanes.map(({ highest }) => highest)) : 0;

  return (
    <Dialog
      wide
      title="The update that ate a gigabyte"
      dismiss="Close"
      action={{ label: "Play again", run: () => setRace(new Race()), disabled: race.stage !== "over" }}
      onClose={onClose}
    >
      <p>
        Apache AGE once took over 1 GiB to update {formatNumber(VERTICES)} vertices. Each row needs a few
        temporary values, and AGE took them from a pool that was emptied only when the statement ended. Ebb
        can work both ways, so here is one update, live and slowed down, in two scratch databases.
      </p>
      <div class="story-bar">
        <code>{UPDATE}</code>
        <Tabs
          label="Scale of the charts"
          names={SCALES}
          selected={scale}
          onSelect={(name) => setScale(name)}
        />
      </div>
      <div class="story-lanes">
        {race.lanes.map((lane) => (
          <LaneView key={lane.lifetime} lane={lane} reach={reach} />
        ))}
      </div>
      <p class={race.failure ? "failure" : "story-moral notice"} role="status">
        {moralOf(race)}{" "}
        {race.stage === "over" && !race.failure && <a href="#lab/write-memory">Measure more in the Lab</a>}
      </p>
    </Dialog>
  );
}

function LaneView({ lane, reach }: { lane: Lane; reach: number }) {
  const { curve, latest, lifetime } = lane;
  const { title, about } = TITLES[lifetime];
  const series = useMemo(
    (): Series[] => [{ values: curve.scratch, colour: "scratch", style: "band" }],
    [curve],
  );
  return (
    <section class="story-lane" aria-label={title}>
      <header>
        <h3>{title}</h3>
        <p data-figure="scratch">
          <Bytes value={latest && lane.highest} /> <span class="hint">of scratch</span>
        </p>
      </header>
      <p class="hint">
        {about} <code>scratch_lifetime = {lifetime}</code>
      </p>
      <Plot
        label={`Scratch against the vertices updated, with scratch_lifetime set to ${lifetime}`}
        x={curve.x}
        series={series}
        extent={VERTICES}
        reach={reach}
        formatX={AXES.Rows.tick}
      />
      <p class="hint" data-figure="updated">
        {formatNumber(latest?.stats.properties_set ?? 0)} vertices updated
      </p>
    </section>
  );
}

function moralOf({ stage, failure, lanes: [kept, reset] }: Race): string {
  if (failure) return `The update could not be run. ${describe(failure)}.`;
  if (stage === "preparing")
    return `Making ${formatNumber(VERTICES)} vertices for each side. Your own database is left alone.`;
  if (stage === "running")
    return "Both sides do the same work, one batch at a time. Only one of them takes its scratch back.";
  const times = formatNumber(Math.round(kept.highest / reset.highest));
  return `The bug took ${times} times the scratch: ${formatBytes(kept.highest)} against ${formatBytes(reset.highest)}. It grows with every row, while the fix reuses the bytes of one batch. AGE’s temporaries are far larger than Ebb’s, and the same fix brought it down to about 25 MiB.`;
}
