import { Bookmark } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { SaveDialog } from "../library/save-dialog";
import { useModel } from "../model";
import { describe } from "../session/describe";
import { isEnter } from "../ui/keys";
import { lazy } from "../ui/lazy";
import type { Workbench } from "../workbench";
import { Editor } from "./editor";
import { ParameterFields } from "./parameter-fields";
import { findProblems, type Problem } from "./problems";
import { progressOf } from "./progress";
import { RUN_KEYS, RunControls } from "./run-controls";
import { findUnknownNames } from "./unknown-names";
import "./editor.css";

const TextLink = lazy(() => import("../debugger/text-link"));

/** The editor under its bar. `children` go at the start of the bar. */
export function QueryPanel({ bench, children }: { bench: Workbench; children: ComponentChildren }) {
  const { session, draft } = bench;
  useModel(session);
  useModel(draft);
  const element = useRef<HTMLDivElement>(null);
  const editor = useRef<Editor | null>(null);
  const [found, setFound] = useState<{ script: string; problem?: Problem }>();
  const [saving, setSaving] = useState(false);

  useLayoutEffect(() => {
    editor.current = new Editor(element.current as HTMLElement, draft.script, {
      catalog: () => session.catalog,
      onEdit: (script) => draft.edit(script),
      onRun: (script) => bench.run(script),
      check: async (script) => {
        const problems = await check(bench, script);
        setFound({ script, problem: problems[0] });
        return problems;
      },
    });
    return () => editor.current?.destroy();
  }, [bench]);
  useLayoutEffect(() => {
    if (editor.current?.text !== draft.script) editor.current?.replace(draft.script);
  }, [draft.script]);
  useLayoutEffect(() => editor.current?.recheck(failureIn(bench, draft.script)), [session.version]);

  useLayoutEffect(() => {
    // The keys work from anywhere on the page, as after choosing an example. The editor has taken its own.
    const onKeyDown = (event: KeyboardEvent) => {
      const pressed = isEnter(event) && (event.ctrlKey || event.metaKey) && !event.defaultPrevented;
      if (!pressed || !element.current?.offsetParent || document.querySelector("dialog[open]")) return;
      event.preventDefault();
      bench.run();
    };
    // A key that is held down runs the script once.
    const stopRepeats = (event: KeyboardEvent) => {
      const runs = event.ctrlKey || event.metaKey || event.target !== element.current;
      if (event.key !== "Enter" || !event.repeat || !runs || !element.current?.offsetParent) return;
      event.preventDefault();
      event.stopPropagation();
    };
    const listening = new AbortController();
    addEventListener("keydown", stopRepeats, { capture: true, signal: listening.signal });
    addEventListener("keydown", onKeyDown, { signal: listening.signal });
    return () => listening.abort();
  }, [bench]);

  const progress = progressOf(session);
  // Comparing two copies of a long script at each report of progress would slow its run.
  const isChecked = useMemo(() => found?.script === draft.script, [found, draft.script]);
  const problem = isChecked ? found?.problem : undefined;
  return (
    <section class="query" aria-label="Query" data-busy={progress !== undefined} data-paused={session.paused}>
      <div class="bar">
        {children}
        <RunControls bench={bench} />
        <p class="query-status">
          <span role="status">
            {progress
              ? progress.doing + (session.paused ? " at" : "…")
              : problem && <ProblemLine problem={problem} />}
          </span>{" "}
          {progress?.done}
          {!progress && !problem && <span class="shortcut">{RUN_KEYS} runs the script</span>}
        </p>
        <button
          type="button"
          class="quiet"
          aria-disabled={!draft.script.trim()}
          onClick={() => setSaving(true)}
        >
          <Bookmark /> <span class="roomy-only">Save</span>
        </button>
      </div>
      <div class="editor" ref={element} />
      {editor.current && session.focus.trace.recording.peak && (
        <TextLink focus={session.focus} editor={editor.current} script={draft.script} />
      )}
      <ParameterFields draft={draft} onRun={() => bench.run()} />
      {saving && <SaveDialog library={bench.library} query={draft.query} onClose={() => setSaving(false)} />}
    </section>
  );
}

function ProblemLine({ problem: { place, message, isWarning } }: { problem: Problem }) {
  return (
    <span class={isWarning ? "warning" : "problem"} title={message}>
      Line {place.line}: {message}
    </span>
  );
}

async function check(bench: Workbench, script: string): Promise<Problem[]> {
  // Typing must not be what retries an engine that did not load.
  if (bench.session.catalog.names.length === 0) return [];
  const problems = await bench.session.borrow((database) => findProblems(database, script)).catch(() => []);
  const failure = failureIn(bench, script);
  const isNew = failure && !problems.some(({ place }) => place.line === failure.place.line);
  return [...(isNew ? [failure] : []), ...problems, ...findUnknownNames(script, bench.session.catalog)];
}

/** Where the last run failed. That means nothing in a script that has been edited since. */
function failureIn({ session: { run } }: Workbench, script: string): Problem | undefined {
  const { error, place } = run?.failure ?? {};
  return place && run?.script === script ? { message: describe(error), place } : undefined;
}
