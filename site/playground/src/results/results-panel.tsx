import "./results.css";
import type { Value } from "ebbgraph";
import { useEffect, useState } from "preact/hooks";
import { formatCount } from "../format";
import { useModel } from "../model";
import type { ScriptRun } from "../session/script-run";
import type { Session } from "../session/session";
import { lazy } from "../ui/lazy";
import { Tabs } from "../ui/tabs";
import { areNumbers, typeOf } from "../values/types";
import { ExportButtons } from "./export-buttons";
import { FailureView } from "./failure-view";
import type { Outcome } from "./outcome";
import { StatementList } from "./statement-list";
import { summarise } from "./summary";
import { arrangementOf } from "./table/arrangement";
import { ResultTable } from "./table/result-table";

const GraphView = lazy(() => import("./graph/graph-view"));
const ChartView = lazy(() => import("./chart/chart-view"));
const PlanView = lazy(() => import("./plan-view"));

type View = "Graph" | "Table" | "Chart" | "Plan" | "Text";

/** The visitor's choice of statement and view, which lasts until the next run. */
interface Choice {
  outcome: Outcome;
  view?: View;
}

export function ResultsPanel({ session }: { session: Session }) {
  useModel(session);
  const { run } = session;
  const [choice, setChoice] = useState<Choice>();
  // Forgetting the choice also lets go of the earlier run's rows.
  useEffect(() => () => setChoice(undefined), [run]);
  const chosen = choice && run?.outcomes.includes(choice.outcome) ? choice : undefined;
  const outcome = chosen?.outcome ?? (run && mostTelling(run));
  const failure = run?.failure?.outcome === outcome ? run?.failure : undefined;
  const views = outcome && !failure ? viewsOf(outcome) : [];
  const view = chosen?.view ?? (outcome && !failure ? firstView(outcome) : undefined);
  const isScript = run !== undefined && run.statementCount > 1;

  return (
    <section class="results" aria-labelledby="results-title" aria-busy={session.running}>
      <header class="bar">
        <h2 id="results-title">Results</h2>
        {outcome && view && views.length > 1 && (
          <Tabs
            label="View of the result"
            names={views}
            selected={view}
            onSelect={(view) => setChoice({ outcome, view })}
          />
        )}
        <p class="spacer hint" aria-live="polite">
          {outcome && view && !isScript && <span class="summary">{summarise(outcome)}</span>}
        </p>
        {outcome && view && !outcome.isPlanText && (
          <ExportButtons
            outcome={outcome}
            arrangement={view === "Table" ? arrangementOf(outcome) : undefined}
          />
        )}
      </header>
      {isScript && (
        <StatementList
          run={run}
          shown={outcome}
          fills={!view && !failure}
          onChoose={(outcome) => setChoice({ outcome })}
        />
      )}
      {!run && <p class="empty hint">Run the script to see what it returns.</p>}
      {run && !run.running && !run.failure && !outcome && (
        <p class="empty hint">The script has no statement.</p>
      )}
      {run && failure && (
        <FailureView failure={failure} remaining={run.statementCount - (outcome?.number ?? 0)} />
      )}
      {outcome && !view && !failure && !isScript && <p class="empty summary">{summarise(outcome)}</p>}
      {outcome && view && !failure && <OutcomeView key={outcome} {...{ session, outcome, view }} />}
    </section>
  );
}

function OutcomeView({ session, outcome, view }: { session: Session; outcome: Outcome; view: View }) {
  const { rows, rowCount, plan, number } = outcome;
  if (view === "Graph") return <GraphView session={session} outcome={outcome} />;
  if (view === "Chart") return <ChartView outcome={outcome} />;
  if (view === "Plan" && plan)
    return <PlanView plan={plan} source={outcome.statement} focus={session.focus} />;
  if (view === "Text") {
    const lines = Array.from(rows, ([line]) => line);
    return (
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll the plan
      <section class="plan-text" aria-label={`Plan of statement ${number}`} tabIndex={0}>
        <pre>{lines.join("\n")}</pre>
      </section>
    );
  }
  return (
    <>
      <ResultTable outcome={outcome} />
      {rowCount > rows.length && (
        <p class="foot hint">
          The page has room for the first {formatCount(rows.length, "row")}, and counts the rest. Downloads
          hold only those.
        </p>
      )}
    </>
  );
}

/** The statement that is running or has failed, or else the last that returned something. */
function mostTelling({ running, failure, outcomes }: ScriptRun): Outcome | undefined {
  if (failure) return failure.outcome;
  return (running ? undefined : outcomes.findLast(({ columns }) => columns.length > 0)) ?? outcomes.at(-1);
}

function viewsOf({ plan, isPlanText, columns, types, rows, hasEntities, memory }: Outcome): View[] {
  if (isPlanText) return ["Plan", "Text"];
  if (plan) return columns.length === 0 ? ["Plan"] : ["Plan", "Table"];
  if (columns.length === 0) return [];
  if (!memory) return ["Table"];
  const views: View[] = hasEntities ? ["Graph", "Table"] : ["Table"];
  return rows.length > 1 && types.some(areNumbers) ? [...views, "Chart"] : views;
}

/** A graph would hide any column that is not a vertex, an edge or a path. */
function firstView(outcome: Outcome): View | undefined {
  const [first] = viewsOf(outcome);
  if (first !== "Graph") return first;
  return outcome.rows.cached(0).every(isDrawn) ? "Graph" : "Table";
}

function isDrawn(value: Value): boolean {
  return Array.isArray(value)
    ? value.every(isDrawn)
    : ["vertex", "edge", "path", "null"].includes(typeOf(value));
}
