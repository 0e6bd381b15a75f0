import "./plan.css";
import type { Actual, Plan, PlanStep } from "ebbgraph";
import type { ComponentChildren } from "preact";
import { Bytes, formatCount, formatNumber, formatTime } from "../format";
import { clip } from "../values/text";

const DETAIL_CHARACTERS = 300;
/** A generated statement can have tens of thousands. */
const MOST_STEPS = 300;

/** A step, and its place in the drawing. */
interface Line {
  step: PlanStep;
  depth: number;
  startsPipeline: boolean;
  endsPipeline: boolean;
}

export default function PlanView({ plan }: { plan: Plan }) {
  const actuals = plan.steps.flatMap(({ actual }) => actual ?? []);
  const analysed = actuals.length > 0;
  const most = (figure: keyof Actual & ("rows" | "ms" | "peak_bytes")) =>
    actuals.reduce((most, actual) => Math.max(most, actual[figure]), 0);
  const [mostRows, mostMs, mostBytes] = [most("rows"), most("ms"), most("peak_bytes")];
  const mostExpected = plan.steps.reduce((most, step) => Math.max(most, step.estimated_rows), 0);

  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll the plan */}
      <section class="plan" aria-label="Operators" tabIndex={0}>
        <table>
          <thead>
            <tr>
              <th scope="col">Operator</th>
              <th scope="col">{analysed ? "Rows" : "Expected rows"}</th>
              {analysed && <th scope="col">Time</th>}
              {analysed && <th scope="col">Memory</th>}
            </tr>
          </thead>
          <tbody>
            {linesOf(plan.steps.slice(0, MOST_STEPS)).map((line) => {
              const { actual, estimated_rows } = line.step;
              return (
                <tr>
                  <Operator {...line} />
                  {actual ? (
                    <>
                      <Measure
                        share={actual.rows / mostRows}
                        colour="graph"
                        note={actual.rows !== estimated_rows && `${formatNumber(estimated_rows)} expected`}
                      >
                        {formatNumber(actual.rows)}
                      </Measure>
                      <Measure share={actual.ms / mostMs} colour="undo">
                        {formatTime(actual.ms).replace("under ", "< ")}
                      </Measure>
                      <Measure
                        share={actual.peak_bytes / mostBytes}
                        colour="statement"
                        note={<Spill {...actual} />}
                      >
                        <Bytes value={actual.peak_bytes} />
                      </Measure>
                    </>
                  ) : analysed ? (
                    <td colSpan={3} class="hint">
                      not measured
                    </td>
                  ) : (
                    <Measure share={estimated_rows / mostExpected} colour="graph">
                      {formatNumber(estimated_rows)}
                    </Measure>
                  )}
                </tr>
              );
            })}
          </tbody>
        </table>
      </section>
      <p class="foot hint">
        {plan.steps.length > MOST_STEPS &&
          `The first ${MOST_STEPS} operators are drawn, and Text has them all. `}
        Rows flow from the top down. Planned in {formatTime(plan.planning_ms)}
        {analysed
          ? `, and ran in ${formatTime(plan.execution_ms)}. Memory is each operator’s own peak; they need not come at once.`
          : ". EXPLAIN ANALYZE also runs it, and adds rows, time and memory."}
      </p>
    </>
  );
}

function linesOf(steps: PlanStep[]): Line[] {
  const lines: Line[] = [];
  const latestUnder = new Map<number, Line>();
  for (const step of steps) {
    const before = latestUnder.get(step.parent);
    const startsPipeline = before?.step.role !== step.role;
    if (before && !startsPipeline) before.endsPipeline = false;
    const line = { step, depth: (lines[step.parent]?.depth ?? -1) + 1, startsPipeline, endsPipeline: true };
    latestUnder.set(step.parent, line);
    lines.push(line);
  }
  return lines;
}

function Operator({ step, depth, startsPipeline, endsPipeline }: Line) {
  const loops = step.actual?.loops ?? 1;
  return (
    <th
      scope="row"
      class="operator"
      style={{ "--depth": depth }}
      data-starts={startsPipeline}
      data-ends={endsPipeline}
    >
      {startsPipeline && depth > 0 && (
        <span class="role">{loops === 1 ? step.role : `${step.role}, ${formatCount(loops, "loop")}`}</span>
      )}{" "}
      <strong>{step.operator}</strong> <code>{clip(step.detail, DETAIL_CHARACTERS)}</code>
    </th>
  );
}

/** A figure over a bar, which compares it with the largest in its column. */
function Measure(props: {
  share: number;
  colour: string;
  note?: ComponentChildren;
  children: ComponentChildren;
}) {
  return (
    <td class="measure" style={{ "--share": props.share || 0, "--colour": `var(--${props.colour})` }}>
      <span class="amount">{props.children}</span>
      <span class="hint">{props.note}</span>
    </td>
  );
}

function Spill({ spilled_bytes }: Actual) {
  if (!spilled_bytes) return null;
  return (
    <span class="spilled">
      spilled <Bytes value={spilled_bytes} />
    </span>
  );
}
