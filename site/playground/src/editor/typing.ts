// What typing does beyond putting in its characters.
import { closeBrackets } from "@codemirror/autocomplete";
import type { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { LONGEST_SCANNED, scan } from "./language";

const OPENERS: Record<string, string> = { ")": "(", "]": "[", "}": "{" };
const QUOTES = ["'", '"', "`"];

/**
 * CodeMirror types over a closer that it has put in only while the cursor stays on that line. This types
 * over the next one wherever it is, if one more would be too many.
 */
const typeOverCloser = EditorView.inputHandler.of((view, from, to, text) => {
  if (from !== to || view.compositionStarted || !(Object.hasOwn(OPENERS, text) || QUOTES.includes(text)))
    return false;
  const closer = nextCloser(view.state, from, text);
  if (closer === undefined) return false;
  view.dispatch({
    changes: { from, to: closer + 1, insert: text },
    selection: { anchor: from + 1 },
    userEvent: "input.type",
    scrollIntoView: true,
  });
  return true;
});

/** Where the closer stands that one typed at the cursor would double. */
function nextCloser(state: EditorState, cursor: number, closer: string): number | undefined {
  if (state.doc.length > LONGEST_SCANNED) return undefined;
  const script = state.doc.toString();
  const next = cursor + script.slice(cursor).search(/\S|$/);
  if (script[next] !== closer) return undefined;
  const before = scan(script.slice(0, cursor));
  if (QUOTES.includes(closer)) {
    const endsQuotes = before.state.closer === closer && next === cursor && script[cursor - 1] !== "\\";
    return endsQuotes ? next : undefined;
  }
  const tokens = scan(script).statements[before.statements.length - 1] ?? [];
  const count = (sign: string | undefined) => tokens.filter(({ text }) => text === sign).length;
  return !before.quoted && count(closer) >= count(OPENERS[closer]) ? next : undefined;
}

/** Left to itself, Chromium types over a selection with an inline style, which the page's policy reports. */
const typeOverSelection = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    if (inputType !== "insertText" || !data || view.state.selection.main.empty) return false;
    view.dispatch(view.state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
    return true;
  },
  // An input method's text cannot be put in for it, but the selection can be cleared first.
  compositionstart(_, view) {
    if (!view.state.selection.main.empty)
      view.dispatch(view.state.replaceSelection(""), { userEvent: "input.type" });
    return false;
  },
});

export const typing = [typeOverCloser, closeBrackets(), typeOverSelection];
