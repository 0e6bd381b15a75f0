import "./details.css";
import type { ContextReport, Family } from "ebbgraph";
import { ChevronRight } from "lucide-preact";
import { useMemo, useState } from "preact/hooks";
import { Bytes, formatBytes, formatCount } from "../format";
import { type Change, changesIn } from "./changes";
import type { Focus } from "./focus";
import { contextSelection } from "./naming";
import type { Scene } from "./point";
import { contextsOf } from "./selection";

/** A generated statement can have thousands of contexts. */
const MOST_LINES = 200;

/** A context, with figures that count all below it. */
interface Branch {
  context: ContextReport;
  index: number;
  /** Tells it from the others, and stays the same from one inspection to the next. */
  key: string;
  depth: number;
  total: number;
  used: number;
  usedByFamily: Map<Family, number>;
  children: Branch[];
}

export default function ContextTree({ focus, scene }: { focus: Focus; scene: Scene }) {
  const { inspection } = scene;
  const chosen = focus.selection && contextsOf(focus.selection, scene);
  const changes = changesIn(focus);
  const [folded, setFolded] = useState<ReadonlySet<string>>(new Set());
  const root = useMemo(() => grow(inspection.contexts), [inspection]);
  const linesOf = (branch: Branch): Branch[] => [
    branch,
    ...(folded.has(branch.key) ? [] : branch.children.flatMap(linesOf)),
  ];
  const lines = root.children.flatMap(linesOf);
  const toggle = (key: string) => {
    const next = new Set(folded);
    if (!next.delete(key)) next.add(key);
    setFolded(next);
  };
  return (
    <table class="context-tree" aria-label="Contexts">
      <thead>
        <tr>
          <th scope="col">Context, with those below it</th>
          <th scope="col">Used</th>
          <th scope="col">Free</th>
        </tr>
      </thead>
      <tbody>
        {lines
          .slice(0, MOST_LINES)
          .map(({ context, index, key, depth, total, used, usedByFamily, children }) => (
            <tr key={key} data-context={context.id} data-chosen={chosen?.has(index)}>
              <th
                scope="row"
                style={{ "--depth": depth - 1 }}
                title={`${context.type}, with ${formatCount(context.blocks, "block")} of its own`}
              >
                <div>
                  {children.length > 0 && (
                    <button
                      type="button"
                      class="fold"
                      aria-label={`Contexts below ${context.name}`}
                      aria-expanded={!folded.has(key)}
                      onClick={() => toggle(key)}
                    >
                      <ChevronRight />
                    </button>
                  )}
                  <button
                    type="button"
                    class="name"
                    aria-pressed={chosen?.has(index) ?? false}
                    onClick={() => focus.toggle(contextSelection(context, inspection))}
                  >
                    {context.name}
                  </button>
                  <Note context={context} change={changes?.get(index)} />
                  {total > 0 && !changes?.has(index) && (
                    <span class="gauge">
                      {Array.from(usedByFamily, ([family, bytes]) => (
                        <span data-colour={family} style={{ width: `${(100 * bytes) / total}%` }} />
                      ))}
                    </span>
                  )}
                </div>
              </th>
              <td>
                <Bytes value={used} />
              </td>
              <td>
                <Bytes value={total - used} />
              </td>
            </tr>
          ))}
        {lines.length > MOST_LINES && (
          <tr>
            <td colSpan={3}>and {formatCount(lines.length - MOST_LINES, "more context")}</td>
          </tr>
        )}
      </tbody>
      <tfoot>
        <tr>
          <th scope="row">All contexts</th>
          <td>
            <Bytes value={root.used} />
          </td>
          <td>
            <Bytes value={root.total - root.used} />
          </td>
        </tr>
      </tfoot>
    </table>
  );
}

/** What has just become of the context itself, or else its allocator. */
function Note({ context, change }: { context: ContextReport; change: Change | undefined }) {
  if (!change) return <span class="hint">{context.type}</span>;
  const growth = change.resets ? change.total : change.used || change.total;
  const notes = [
    change.resets > 0 && "reset",
    growth !== 0 && `${growth > 0 ? "+" : "−"}${formatBytes(Math.abs(growth))}`,
  ];
  return (
    <span class="change">
      <mark>{notes.filter(Boolean).join(", ")}</mark>
    </span>
  );
}

/** Makes the tree, without the contexts deep in it that hold nothing. */
function grow(contexts: ContextReport[]): Branch {
  const branches: Branch[] = [];
  for (const [index, context] of contexts.entries()) {
    const parent = branches[context.parent];
    const key = `${parent?.key}/${parent?.children.length} ${context.name}`;
    const branch = {
      context,
      index,
      key,
      depth: parent ? parent.depth + 1 : 0,
      total: context.total_bytes,
      used: context.used_bytes,
      usedByFamily: new Map([[context.family, context.used_bytes]]),
      children: [],
    };
    branches.push(branch);
    parent?.children.push(branch);
  }
  for (const branch of branches.toReversed()) {
    branch.children = branch.children.filter(({ total, depth }) => total > 0 || depth === 1);
    const parent = branches[branch.context.parent];
    if (!parent) continue;
    parent.total += branch.total;
    parent.used += branch.used;
    for (const [family, bytes] of branch.usedByFamily) {
      parent.usedByFamily.set(family, (parent.usedByFamily.get(family) ?? 0) + bytes);
    }
  }
  return branches[0] as Branch;
}
