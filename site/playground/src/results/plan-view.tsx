import type { Actual, Plan, ScriptStatement } from "ebbgraph";
import type { ComponentChildren } from "preact";
import { Bytes, formatNumber, formatTime } from "../format";
import type { Focus } from "../memory/focus";
import { operatorSelection } from "../memory/naming";
import { operatorsOf } from "../memory/selection";
import { useModel } from "../model";
import { linesOf, MOST_STEPS, Operator } from "./plan-lines";

interface Props {
  plan: Plan;
  /** The EXPLAIN that gave it. */
  source: ScriptStatement;
  focus: Focus;
}

export default function PlanView({ plan, source, focus }: Props) {
  useModel(focus);
  const { selection, scene, trace } = focus;
  const isRecorded = trace.recording.frames.some(
    (frame) => frame.source === source && frame.activity?.operators.length,
  );
  const chosen = selection && scene?.source === source ? operatorsOf(selection, scene) : undefined;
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
            {linesOf(plan.steps).map((line, index) => {
              const select = () => focus.toggle(operatorSelection(source, index, line.step));
              const { actual, estimated_rows } = line.step;
              return (
                <tr data-chosen={chosen?.has(index)}>
                  <Operator
                    {...line}
                    pressed={chosen?.has(index)}
                    onPress={isRecorded ? select : undefined}
                  />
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
