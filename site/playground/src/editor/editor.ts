import {
  acceptCompletion,
  autocompletion,
  closeBracketsKeymap,
  closeCompletion,
  moveCompletionSelection,
  selectedCompletionIndex,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { forceLinting, linter } from "@codemirror/lint";
import { StateEffect } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import type { Catalog } from "../session/catalog";
import { complete } from "./complete";
import { language } from "./language";
import { type Marks, marks, setMarks } from "./marks";
import { type Problem, underline } from "./problems";
import { theme } from "./theme";
import { typing } from "./typing";

const CHECK_DELAY_MS = 450;

export interface EditorHost {
  catalog(): Catalog;
  check(script: string): Promise<Problem[]>;
  onEdit(script: string): void;
  onRun(script: string): void;
}

const recheck = StateEffect.define();

export class Editor {
  readonly #view: EditorView;

  constructor(element: HTMLElement, script: string, host: EditorHost) {
    const running = (part: () => string) => () => {
      closeCompletion(this.#view);
      host.onRun(part());
      return true;
    };
    this.#view = new EditorView({
      // In a document CodeMirror adds a <style> element, which the Content-Security-Policy forbids.
      // In a shadow root it adopts a style sheet.
      parent: element.attachShadow({ mode: "open" }),
      doc: script,
      extensions: [
        keymap.of([
          ...["Mod-Enter", "Ctrl-Enter"].map((key) => ({
            key,
            run: running(() => this.text),
            shift: running(() => this.#selected()),
          })),
          { key: "Tab", run: acceptFirst },
          ...closeBracketsKeymap,
          ...defaultKeymap,
          ...historyKeymap,
        ]),
        history(),
        lineNumbers(),
        bracketMatching(),
        typing,
        // With nothing selected at first, Enter still makes a new line.
        autocompletion({ override: [(context) => complete(context, host.catalog())], selectOnOpen: false }),
        linter(
          async ({ state: { doc } }) =>
            (await host.check(doc.toString())).map((found) => underline(doc, found)),
          {
            delay: CHECK_DELAY_MS,
            needsRefresh: ({ transactions }) =>
              transactions.some(({ effects }) => effects.some((e) => e.is(recheck))),
          },
        ),
        placeholder("Write Cypher or SQL. Semicolons separate statements."),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": "Script", tabindex: "0" }),
        EditorView.updateListener.of(({ docChanged }) => docChanged && host.onEdit(this.text)),
        language,
        marks,
        theme,
      ],
    });
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  /** Replaces the script, as one step that Undo takes back. */
  replace(script: string): void {
    const changes = { from: 0, to: this.#view.state.doc.length, insert: script };
    const annotations = isolateHistory.of("full");
    this.#view.dispatch({ changes, annotations, selection: { anchor: 0 }, scrollIntoView: true });
  }

  /** Checks the script now, though it has not changed, and scrolls to a problem if one is given. */
  recheck(shown?: Problem): void {
    const scroll = shown ? [EditorView.scrollIntoView(underline(this.#view.state.doc, shown).from)] : [];
    this.#view.dispatch({ effects: [recheck.of(null), ...scroll] });
    forceLinting(this.#view);
  }

  /** With `reveal`, the editor scrolls to the clause at work. The page stays where it is. */
  mark(shown: Marks, reveal = false): void {
    const view = this.#view;
    view.dispatch({ effects: setMarks.of(shown) });
    if (!reveal || !shown.atWork[0]) return;
    const { top, bottom } = view.lineBlockAt(shown.atWork[0].from);
    const { scrollDOM: box, documentPadding: padding } = view;
    box.scrollTop = Math.min(
      Math.max(box.scrollTop, bottom + padding.top + padding.bottom - box.clientHeight),
      top,
    );
  }

  /** Tells of each click that places the caret, until the result is called. */
  onClick(listener: (position: number) => void): () => void {
    const { contentDOM } = this.#view;
    const tell = () => {
      const { empty, head } = this.#view.state.selection.main;
      if (empty) listener(head);
    };
    contentDOM.addEventListener("click", tell);
    return () => contentDOM.removeEventListener("click", tell);
  }

  destroy(): void {
    this.#view.destroy();
  }

  /** The selection, with blanks for what is before it, so that an error's place is right. */
  #selected(): string {
    const { state } = this.#view;
    const { from, to, empty } = state.selection.main;
    return empty ? this.text : state.sliceDoc(0, from).replace(/[^\n]/gu, " ") + state.sliceDoc(from, to);
  }
}

/** With no list open it does nothing, and Tab leaves the editor as it would any field. */
function acceptFirst(view: EditorView): boolean {
  if (selectedCompletionIndex(view.state) === null) moveCompletionSelection(true)(view);
  return acceptCompletion(view);
}
