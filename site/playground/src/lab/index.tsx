import { useEffect, useState } from "preact/hooks";
import "uplot/dist/uPlot.min.css";
import { useModel } from "../model";
import type { Session } from "../session/session";
import { bench } from "./bench";
import { ExperimentView, FailureNotice } from "./experiment-view";
import "./lab.css";
import "./results.css";

const PREFIX = "#lab/";

export default function Lab({ session }: { session: Session }) {
  useModel(bench);
  useModel(session);
  useEffect(() => void bench.load(session), [session]);
  const chosen = useChosenName();
  const { stations, running, failure } = bench;
  const shown = stations.find(({ experiment }) => experiment.name === chosen) ?? stations[0];

  if (!shown) {
    return (
      <div class="lab lab-waiting">
        {failure ? <FailureNotice failure={failure} /> : <p class="hint">Loading the experiments…</p>}
      </div>
    );
  }
  return (
    <div class="lab">
      <nav class="side-nav" aria-label="Experiments">
        {stations.map((station) => (
          <a
            key={station.experiment.name}
            href={PREFIX + station.experiment.name}
            aria-current={station === shown ? "page" : undefined}
          >
            <strong>{station.experiment.title}</strong>
            <code>
              {station.experiment.name}
              {running?.station === station && ` · ${Math.floor(100 * running.fraction)}%`}
            </code>
          </a>
        ))}
        <p class="hint">
          Five published experiments from PostgreSQL and Apache AGE, run afresh in this tab. They never change
          your database.
        </p>
      </nav>
      <ExperimentView key={shown.experiment.name} station={shown} running={running} />
    </div>
  );
}

/** The last experiment that the address named, which a plain #lab returns to. */
let lastChosen = "";

function useChosenName(): string {
  const [, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = () => setHash(location.hash);
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  if (location.hash.startsWith(PREFIX)) lastChosen = location.hash.slice(PREFIX.length);
  return lastChosen;
}
