import type { Report } from "ebbgraph/lab";
import { download } from "../ui/download";
import { Excerpt } from "../ui/excerpt";
import type { Failure, Running, Station } from "./bench";
import { Charts } from "./charts";
import { Controls } from "./controls";
import { toCsv } from "./csv";
import { featuredCase } from "./figures";
import { MeasureTable } from "./measure-table";
import { PublishedCard } from "./published";

export function ExperimentView({ station, running }: { station: Station; running: Running | undefined }) {
  const { experiment, report, failure, cancelled } = station;
  const busy = running?.station === station;
  return (
    <article aria-labelledby="lab-title" aria-busy={busy}>
      <header>
        <h2 id="lab-title">{experiment.question}</h2>
        {experiment.explanation.map((paragraph) => (
          <p key={paragraph}>{paragraph}</p>
        ))}
      </header>
      <Controls station={station} running={running} />
      {failure && <FailureNotice failure={failure} />}
      <div role="status" class="lab-status">
        {cancelled && <p class="notice">Cancelled.{report && " The cases that had finished are below."}</p>}
        {report?.findings && (
          <ul class="lab-findings" aria-label="Findings">
            {report.findings.map((finding) => (
              <Finding key={finding} text={finding} />
            ))}
          </ul>
        )}
      </div>
      {report && <LimitsMet report={report} />}
      {report && <Charts report={report} />}
      {experiment.source && <PublishedCard station={station} idle={!running} />}
      {report && <AllFigures report={report} />}
    </article>
  );
}

function Finding({ text }: { text: string }) {
  const end = text.indexOf(": ") + 1;
  return (
    <li>
      <strong>{text.slice(0, end)}</strong>
      {text.slice(end)}
    </li>
  );
}

function LimitsMet({ report: { cases } }: { report: Report }) {
  const met = cases.flatMap(({ label, outcomes }) =>
    outcomes.flatMap(({ variant, failure }) => (failure ? [`${label}, ${variant}: ${failure}`] : [])),
  );
  if (met.length === 0) return null;
  return (
    <ul class="lab-findings lab-limits" aria-label="Limits met">
      {met.map((text) => (
        <Finding key={text} text={text} />
      ))}
    </ul>
  );
}

function AllFigures({ report }: { report: Report }) {
  const save = (ending: string, type: string, text: string) =>
    download(`${report.experiment}.${ending}`, new Blob([text], { type }));
  const { statement } = featuredCase(report);
  return (
    <section class="lab-card" aria-labelledby="lab-figures">
      <div class="lab-row">
        <h3 id="lab-figures">All figures</h3>
        <span class="spacer" />
        <button type="button" onClick={() => save("csv", "text/csv", toCsv(report))}>
          Export CSV
        </button>
        <button
          type="button"
          onClick={() => save("json", "application/json", `${JSON.stringify(report, null, 2)}\n`)}
        >
          Export JSON
        </button>
      </div>
      {report.axis && statement && <pre class="lab-statement">{statement}</pre>}
      {report.measures.map((measure) => (
        <MeasureTable key={measure.name} report={report} measure={measure} />
      ))}
      <p class="hint">
        Each variant is warmed up, and then run {report.parameters.runs} times in AB/BA order, each time on a
        new database that is filled outside the timing. A figure is the median, with ± the coefficient of
        variation, and how it stands to the first variant’s. Two medians are within noise if they are no
        further apart than their standard deviations together. Bytes are the allocator’s own exact counts.
      </p>
    </section>
  );
}

export function FailureNotice({ failure: { message, excerpt, column } }: { failure: Failure }) {
  return (
    <div class="failure" role="alert">
      <strong>The experiment did not run:</strong> {message}
      {excerpt && <Excerpt {...{ excerpt, column }} />}
    </div>
  );
}
