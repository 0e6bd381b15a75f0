import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";

/** A stretch of text, in the editor's units. */
export interface Span {
  from: number;
  to: number;
}

/** The clause that is at work, and those that are selected. */
export interface Marks {
  atWork: Span[];
  chosen: Span[];
}

export const setMarks = StateEffect.define<Marks>();

const AT_WORK = Decoration.mark({ class: "cm-at-work" });
const CHOSEN = Decoration.mark({ class: "cm-chosen" });

export const marks = StateField.define({
  create: () => Decoration.none,
  update(shown, { effects, changes }) {
    const given = effects.findLast((effect) => effect.is(setMarks))?.value;
    if (!given) return shown.map(changes);
    const ranges = (spans: Span[], mark: Decoration) => spans.map(({ from, to }) => mark.range(from, to));
    return Decoration.set([...ranges(given.atWork, AT_WORK), ...ranges(given.chosen, CHOSEN)], true);
  },
  provide: (field) => EditorView.decorations.from(field),
});
