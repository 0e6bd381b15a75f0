// A plan's steps as the rows of a table, each a stop on its pipeline's rail.
import "./plan.css";
import type { PlanStep } from "ebbgraph";
import { formatCount } from "../format";
import { clip } from "../values/text";

const DETAIL_CHARACTERS = 300;
/** A generated statement can have tens of thousands. */
export const MOST_STEPS = 300;

/** A step, and its place in the drawing. */
interface Line {
  step: PlanStep;
  depth: number;
  startsPipeline: boolean;
  endsPipeline: boolean;
}

export function linesOf(steps: PlanStep[]): Line[] {
  const lines: Line[] = [];
  const latestUnder = new Map<number, Line>();
  for (const step of steps.slice(0, MOST_STEPS)) {
    const before = latestUnder.get(step.parent);
    const startsPipeline = before?.step.role !== step.role;
    if (before && !startsPipeline) before.endsPipeline = false;
    const line = { step, depth: (lines[step.parent]?.depth ?? -1) + 1, startsPipeline, endsPipeline: true };
    latestUnder.set(step.parent, line);
    lines.push(line);
  }
  return lines;
}

interface Props extends Line {
  pressed?: boolean | undefined;
  /** Without this, the operator cannot be selected. */
  onPress?: (() => void) | undefined;
}

export function Operator({ step, depth, startsPipeline, endsPipeline, pressed = false, onPress }: Props) {
  const name = (
    <>
      <strong>{step.operator}</strong> <code>{clip(step.detail, DETAIL_CHARACTERS)}</code>
    </>
  );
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
      {onPress ? (
        <button type="button" aria-pressed={pressed} onClick={onPress}>
          {name}
        </button>
      ) : (
        name
      )}
    </th>
  );
}
