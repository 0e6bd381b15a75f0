import { useState } from "preact/hooks";
import type { Query } from "../editor/draft";
import { formatNumber } from "../format";
import { useModel } from "../model";
import { Dialog } from "../ui/dialog";
import { once } from "../ui/once";
import type { Workbench } from "../workbench";
import { findLoaded, makeSample, openSample, sampleInUse } from "./loading";
import { exampleFor, SAMPLES, type Sample } from "./samples";

interface Props {
  bench: Workbench;
  onOpen(query: Query): void;
}

export function SamplesPanel(props: Props) {
  useModel(props.bench.session);
  return (
    <>
      <p class="hint group">Opening one leaves your data alone.</p>
      {SAMPLES.map((sample) => (
        <SampleCard key={sample.id} sample={sample} {...props} />
      ))}
    </>
  );
}

function SampleCard({ sample, bench, onOpen }: Props & { sample: Sample }) {
  const { session } = bench;
  const { busy } = session;
  const [vertices, setVertices] = useState(sample.sizes?.[1]);
  /** The graph that was generated before, while the visitor is asked about it. */
  const [earlier, setEarlier] = useState<string>();
  const inUse = sampleInUse(session) === sample;
  const open = () => {
    if (busy) return;
    const [first] = sample.examples;
    openSample(session, sample).then(() => {
      // Only now is its name known.
      if (bench.draft.script === first.script) bench.open(exampleFor(sample, first, session.graph));
    }, session.report);
    onOpen(first);
  };
  const load = (replaced?: string) => {
    setEarlier(undefined);
    makeSample(session, { sample, vertices, replaced }).catch(session.report);
    onOpen(sample.examples[0]);
  };
  const generate = () => {
    if (busy) return;
    session
      .borrow((database) => findLoaded(session, database, sample))
      .then((name) => (name ? setEarlier(name) : load()), session.report);
  };
  return (
    <section class="sample" aria-label={sample.title} data-in-use={inUse}>
      <header>
        <h2>{sample.title}</h2>
        {!sample.sizes && (
          <button type="button" aria-disabled={busy} onClick={once(open)}>
            Open<span class="unseen"> {sample.title}</span>
          </button>
        )}
      </header>
      <p>{sample.about}</p>
      {sample.sizes && (
        <div class="generator">
          <select
            aria-label="Vertices"
            value={vertices}
            onChange={(e) => setVertices(Number(e.currentTarget.value))}
          >
            {sample.sizes.map((size) => (
              <option key={size} value={size}>
                {formatNumber(size)}
              </option>
            ))}
          </select>
          <button type="button" aria-disabled={busy} onClick={once(generate)}>
            Generate
          </button>
        </div>
      )}
      {inUse && (
        <ul aria-label="Examples">
          {sample.examples.map((example) => (
            <li key={example.title}>
              <button
                type="button"
                class="row"
                onClick={() => onOpen(exampleFor(sample, example, session.graph))}
              >
                <span class="name">{example.title}</span>
              </button>
            </li>
          ))}
        </ul>
      )}
      {sample.credit && <p class="credit">{sample.credit}</p>}
      {earlier && (
        <Dialog
          title={`Replace the graph ${earlier}?`}
          action={{ label: "Replace", destroys: true, run: () => load(earlier) }}
          onClose={() => setEarlier(undefined)}
        >
          <p>It is deleted for good, with any changes that you have made to it.</p>
          <p>
            <button type="button" onClick={() => load()}>
              Keep it, and make another
            </button>
          </p>
        </Dialog>
      )}
    </section>
  );
}
