import "./debugger.css";
import { X } from "lucide-preact";
import { Bytes, formatNumber } from "../format";
import { changesIn } from "../memory/changes";
import ContextTree from "../memory/context-tree";
import type { Focus } from "../memory/focus";
import { operatorSelection } from "../memory/naming";
import type { Scene } from "../memory/point";
import { bytesOf, operatorsOf } from "../memory/selection";
import { useModel } from "../model";
import { linesOf, MOST_STEPS, Operator } from "../results/plan-lines";
import type { Session } from "../session/session";
import { deedOf, effectsOf } from "./narration";

/** The plan beside the contexts, at the moment that the memory pane shows. */
export default function OperatorsPanel({ session }: { session: Session }) {
  const { focus } = session;
  useModel(session);
  useModel(focus);
  const { scene, frame, paused, picked, trace } = focus;
  const changes = changesIn(focus);
  const isPeak = !changes && frame !== undefined;
  return (
    <section class="operators" aria-labelledby="operators-title">
      <header class="bar">
        <h2 id="operators-title">Operators and contexts</h2>
        <p class="spacer hint">Choose one, or a clause above, to see its memory everywhere.</p>
        <button type="button" class="quiet" onClick={() => focus.set({ showsPlan: false })}>
          <X /> Show results
        </button>
      </header>
      {scene && (
        <>
          <p class="narration" aria-live={paused && !picked ? "polite" : "off"}>
            <strong>
              {isPeak
                ? "This is the recording’s peak."
                : changes || trace.isOver
                  ? deedOf(scene)
                  : "The statement is running."}
            </strong>{" "}
            {changes && effectsOf(changes, scene.inspection)}
            {isPeak && "Drag along the chart to see any other moment."}
          </p>
          <div class="operators-body">
            <Plan focus={focus} scene={scene} />
            <ContextTree focus={focus} scene={scene} />
          </div>
        </>
      )}
    </section>
  );
}

function Plan({ focus, scene }: { focus: Focus; scene: Scene }) {
  const { source, activity } = scene;
  if (!source || !activity?.operators.length)
    return <p class="hint no-plan">There is no plan at this moment.</p>;
  const { operators, rows, spilled } = activity;
  const chosen = focus.selection && operatorsOf(focus.selection, scene);
  return (
    <div class="plan">
      <table aria-label="Plan">
        <thead>
          <tr>
            <th scope="col">Operator</th>
            <th scope="col">Rows</th>
            <th
              scope="col"
              title="The blocks of its own contexts, and of the scratch and undo that it shares"
            >
              Memory
            </th>
          </tr>
        </thead>
        <tbody>
          {linesOf(operators).map((line, index) => {
            const selection = operatorSelection(source, index, line.step);
            return (
              <tr aria-current={index === activity.operator && "step"} data-chosen={chosen?.has(index)}>
                <Operator {...line} pressed={chosen?.has(index)} onPress={() => focus.toggle(selection)} />
                <td>{formatNumber(rows[index] ?? 0)}</td>
                <td>
                  <Bytes value={bytesOf(selection, scene).all} />
                  {Boolean(spilled[index]) && (
                    <span class="hint spilled">
                      spilled <Bytes value={spilled[index]} />
                    </span>
                  )}
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
      {operators.length > MOST_STEPS && (
        <p class="hint no-plan">The first {MOST_STEPS} operators are drawn.</p>
      )}
    </div>
  );
}
