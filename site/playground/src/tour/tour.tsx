import { X } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Sizes } from "../memory/point";
import { Trace } from "../memory/trace";
import { useModel } from "../model";
import { runWhole } from "../session/aside";
import { hasChanges } from "../session/changes";
import type { ScriptRun } from "../session/script-run";
import type { Session } from "../session/session";
import type { Workbench } from "../workbench";
import { type Seen, STEPS, type Step } from "./steps";
import "./tour.css";

/** Takes back whatever the visitor has set or made since the last step. */
const FRESH_START = ["ROLLBACK", "RESET ROLE", "RESET ALL", "DROP GRAPH main", "USE main"];

/** `bench` is the tour's own, with a scratch database. */
export default function Tour({ bench, onEnd }: { bench: Workbench; onEnd(): void }) {
  const { session } = bench;
  useModel(session);
  const [index, setIndex] = useState(0);
  const [compared, setCompared] = useState<Sizes>();
  const wanted = useRef(index);
  const heading = useRef<HTMLHeadingElement>(null);
  const step = STEPS[index] as Step;

  const go = (next: number) => {
    session.cancel();
    setIndex(next);
    bench.open(STEPS[next] as Step);
    heading.current?.focus();
    wanted.current = next;
    prepare(session, next, () => wanted.current === next).then(setCompared, session.report);
  };
  useEffect(() => go(0), []);

  const seen = session.run?.script === step.script ? seenIn(session.run, compared) : undefined;
  const isLast = index === STEPS.length - 1;

  return (
    <section class="tour" aria-label="Tour">
      <div aria-live="polite">
        <h2 ref={heading} tabIndex={-1}>
          <span class="hint">
            {index + 1} of {STEPS.length}
          </span>{" "}
          {step.title}
        </h2>
        <p>{seen ? step.moral(seen) : `${step.text}${index === 0 ? " Press Run." : ""}`}</p>
        <p class="hint">The tour has a scratch database, and leaves yours alone.</p>
      </div>
      <div class="tour-actions">
        <button
          type="button"
          class="quiet"
          aria-disabled={index === 0}
          onClick={() => index > 0 && go(index - 1)}
        >
          Back
        </button>
        <button type="button" onClick={() => (isLast ? onEnd() : go(index + 1))}>
          {isLast ? "Finish" : "Next"}
        </button>
        <button type="button" class="quiet" aria-label="End the tour" onClick={onEnd}>
          <X />
        </button>
      </div>
    </section>
  );
}

/** Sets up a step from nothing. Gives the peak of the run that it is compared with, if it has one. */
function prepare(session: Session, index: number, isWanted: () => boolean): Promise<Sizes | undefined> {
  const { setup, compared, series } = STEPS[index] as Step;
  const earlier = STEPS.slice(0, index).map(({ script }) => script);
  return session.setUp("Preparing the tour", async (database, options) => {
    if (!isWanted()) return undefined;
    session.forgetRun();
    session.focus.set({ pinned: undefined });
    session.focus.select(series && { kind: "series", key: series, name: series });
    for (const text of FRESH_START) await database.query(text);
    await runWhole(database, setup ?? earlier.join(";"), options);
    if (!compared) return undefined;
    const trace = new Trace();
    const watching = trace.watch({ text: compared, line: 1, column: 1 }, "samples", () => {});
    await database.query(compared, undefined, { ...options, ...watching });
    trace.finish(await database.inspect());
    session.focus.set({ pinned: trace });
    return trace.highest;
  });
}

function seenIn(run: ScriptRun, other: Sizes | undefined): Seen | undefined {
  const { running, failure, outcomes, trace, settings } = run;
  const last = outcomes.at(-1);
  const stats = outcomes.find(({ stats }) => stats && hasChanges(stats))?.stats ?? last?.stats;
  if (running || failure || !last || !stats || !trace.peak) return undefined;
  return { stats, rows: last.rowCount, peak: trace.highest, other, lifetime: settings.scratch_lifetime };
}
