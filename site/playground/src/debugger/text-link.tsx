import type { ScriptStatement, TracedOperator } from "ebbgraph";
import { useLayoutEffect, useMemo } from "preact/hooks";
import type { Editor } from "../editor/editor";
import type { Span } from "../editor/marks";
import type { Focus } from "../memory/focus";
import { operatorsOf, type Selection } from "../memory/selection";
import { useModel } from "../model";
import { clausesOf, placeIn } from "./clauses";

/** Marks the clause at work and the selected ones in the editor. While the plan is shown, a click selects one. */
export default function TextLink({
  focus,
  editor,
  script,
}: {
  focus: Focus;
  editor: Editor;
  script: string;
}) {
  useModel(focus);
  const { scene, selection, picked, paused, showsPlan } = focus;
  const { source, activity } = scene ?? {};
  const isWanted = Boolean(selection || picked || paused || showsPlan);
  const clauses = useMemo(
    () => (isWanted && source && activity ? clausesIn(script, source, activity.operators) : []),
    [isWanted, script, source, activity?.operators],
  );

  const operator = picked || paused ? activity?.operator : undefined;
  const atWork = operator === undefined ? undefined : clauses[operator];
  const chosen = selection && scene ? [...operatorsOf(selection, scene)] : [];
  useLayoutEffect(() => {
    const spans = new Map(chosen.flatMap((index) => clauses[index] ?? []).map((span) => [span.from, span]));
    editor.mark({ atWork: atWork ?? [], chosen: [...spans.values()] }, paused && !picked);
  }, [clauses, atWork, chosen.join()]);
  useLayoutEffect(() => () => editor.mark({ atWork: [], chosen: [] }), [editor]);

  useLayoutEffect(() => {
    if (showsPlan)
      return editor.onClick((position) => focus.select(selectionAt(focus, editor.text, position)));
  }, [editor, focus, showsPlan]);
  return null;
}

function clausesIn(script: string, source: ScriptStatement, operators: TracedOperator[]): Span[][] {
  const start = placeIn(script, source);
  if (start === undefined) return [];
  return clausesOf(source, operators).map((spans) =>
    spans.map(({ from, to }) => ({ from: start + from, to: start + to })),
  );
}

/** The operators of the innermost clause at a position, in whichever recorded statement that is. */
function selectionAt({ trace }: Focus, script: string, position: number): Selection | undefined {
  const plans = new Map(trace.recording.frames.map(({ source, activity }) => [source, activity?.operators]));
  for (const [source, operators] of plans) {
    const start = source && placeIn(script, source);
    if (
      !source ||
      !operators ||
      start === undefined ||
      position < start ||
      position > start + source.text.length
    )
      continue;
    const lengths = clausesIn(script, source, operators).map((spans) => {
      const span = spans.find(({ from, to }) => from <= position && position <= to);
      return span ? span.to - span.from : Infinity;
    });
    const least = Math.min(...lengths);
    const inner = operators[lengths.indexOf(least)];
    if (!inner || least === Infinity) return undefined;
    const chosen = [...lengths.keys()].filter((index) => lengths[index] === least);
    return { kind: "operators", source, operators: chosen, name: inner.clause };
  }
  return undefined;
}
