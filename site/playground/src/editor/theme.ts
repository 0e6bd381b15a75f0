import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

/** The colour of the dot beside each kind of completion. */
const DOTS = {
  keyword: "accent",
  function: "code-function",
  procedure: "code-function",
  label: "code-label",
  type: "code-label",
  table: "code-label",
  variable: "code-literal",
};

/** The editor's look, in the tokens of styles/theme.css. */
export const theme = [
  EditorView.theme({
    "&": {
      height: "var(--editor-height, auto)",
      maxHeight: "var(--editor-height, 36vh)",
      fontSize: "var(--editor-size)",
    },
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": {
      overflow: "auto",
      scrollbarWidth: "thin",
      fontFamily: "var(--mono)",
      fontVariantLigatures: "none",
      lineHeight: "1.65",
    },
    ".cm-content": {
      minHeight: "var(--editor-least, 8.25rem)",
      padding: "0.75rem 0",
      caretColor: "var(--ink)",
    },
    ".cm-line": { padding: "0 1rem 0 0.5rem" },
    ".cm-placeholder": { color: "var(--muted)" },
    ".cm-gutters": { background: "none", border: "none", color: "var(--muted)" },
    ".cm-lineNumbers .cm-gutterElement": { minWidth: "2.5rem", padding: "0 0.625rem" },
    "&.cm-focused .cm-matchingBracket": { background: "var(--rule)" },
    ".cm-at-work": {
      borderRadius: "2px",
      background: "var(--warning-wash)",
      boxShadow: "0 0 0 1px var(--undo)",
    },
    ".cm-chosen": { background: "var(--accent-wash)", boxShadow: "0 2px var(--accent)" },
    // The library draws its underline with a data: URL, which the page's policy forbids.
    ".cm-lintRange": { paddingBottom: "0", textDecorationSkipInk: "none", textUnderlineOffset: "0.25em" },
    ".cm-lintRange-error": {
      background: "var(--danger-wash)",
      textDecoration: "underline wavy var(--danger)",
    },
    ".cm-lintRange-warning": {
      background: "var(--warning-wash)",
      textDecoration: "underline wavy var(--warning)",
    },
    ".cm-tooltip": {
      border: "1px solid var(--rule)",
      borderRadius: "var(--radius)",
      background: "var(--panel)",
      boxShadow: "var(--shadow)",
      font: "var(--text) / 1.5 var(--sans)",
    },
    ".cm-diagnosticAction": { background: "var(--accent)", color: "var(--on-accent)" },
    ".cm-diagnostic": {
      maxWidth: "min(32rem, 85vw)",
      margin: "0",
      padding: "0.375rem 0.625rem",
      border: "none",
    },
    ".cm-tooltip.cm-completionInfo": { width: "max-content", padding: "0.375rem 0.625rem" },
    ".cm-tooltip.cm-tooltip-autocomplete > ul": {
      maxHeight: "14.5rem",
      maxWidth: "min(30rem, 90vw)",
      padding: "0.25rem",
      scrollbarWidth: "thin",
      fontFamily: "var(--mono)",
    },
    ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "0.25rem 0.5rem", borderRadius: "0.25rem" },
    ".cm-tooltip.cm-tooltip-autocomplete > ul > li[aria-selected]": {
      background: "var(--accent-wash)",
      color: "var(--ink)",
    },
    ".cm-completionMatchedText": { textDecoration: "none", fontWeight: "700" },
    ".cm-completionDetail": { marginLeft: "0", color: "var(--muted)", fontStyle: "normal" },
    ".cm-completionIcon": {
      width: "0.4375rem",
      height: "0.4375rem",
      margin: "0 0.5rem 0.0625rem 0",
      padding: "0",
      borderRadius: "50%",
      background: "var(--muted)",
      opacity: "1",
    },
    ".cm-completionIcon.cm-completionIcon::after": { content: "none" },
    ...Object.fromEntries(
      Object.entries(DOTS).map(([kind, colour]) => [
        `.cm-completionIcon-${kind}`,
        { background: `var(--${colour})` },
      ]),
    ),
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.keyword, color: "var(--accent)", fontWeight: "600" },
      { tag: tags.typeName, color: "var(--code-label)" },
      { tag: tags.string, color: "var(--code-string)" },
      { tag: [tags.literal, tags.special(tags.variableName)], color: "var(--code-literal)" },
      { tag: tags.function(tags.variableName), color: "var(--code-function)" },
      { tag: tags.comment, color: "var(--muted)" },
    ]),
  ),
];
