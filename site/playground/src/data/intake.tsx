import { useEffect, useState } from "preact/hooks";
import { formatBytes } from "../format";
import { Dialog } from "../ui/dialog";
import { lazy } from "../ui/lazy";
import type { Workbench } from "../workbench";
import { DownloadsDialog, supplyDownloads } from "./downloads-dialog";
import { pick } from "./pick";
import { isScript, LONGEST_EDITED, readScripts } from "./scripts";
import "./data.css";

const ImportDialog = lazy(() => import("./import/dialog"));

/** Something to ask the visitor about. */
type Question = { data: File[] } | { database: File } | { script: string; name: string; size: number };

/** The files that the visitor has dropped or chosen, and what they are taken for. */
export interface Intake {
  bench: Workbench;
  /** The first of the questions, which are asked in turn. */
  pending: Question | undefined;
  choose(): void;
  chooseDatabase(): void;
  take(files: File[]): void;
  finish(): void;
}

/** `onFiles` is called as soon as there are any. */
export function useIntake(bench: Workbench, onFiles: () => void): Intake {
  const { session } = bench;
  const [questions, setQuestions] = useState<Question[]>([]);
  const ask = (question: Question) => setQuestions((earlier) => withQuestion(earlier, question));
  /** Gives the data that the scripts do not load themselves. */
  const takeScripts = async (scripts: File[], data: File[]) => {
    const script = await readScripts(scripts);
    const name = scripts.map((file) => file.name).join(", ");
    const loaded = data.filter((file) =>
      ["/", "'", '"'].some((before) => script.includes(before + file.name)),
    );
    for (const file of loaded) session.setFile(file.name, file);
    if (script.length > LONGEST_EDITED)
      ask({ script, name, size: scripts.reduce((sum, { size }) => sum + size, 0) });
    else await bench.openScript(name, script);
    return data.filter((file) => !loaded.includes(file));
  };
  const sort = async (files: File[]) => {
    const isDatabase = ({ name }: File) => /\.ebb$/i.test(name);
    for (const database of files.filter(isDatabase)) ask({ database });
    const scripts = files.filter(isScript);
    let data = supplyDownloads(
      session,
      files.filter((file) => !isDatabase(file) && !isScript(file)),
    );
    try {
      if (scripts.length > 0) data = await takeScripts(scripts, data);
    } finally {
      if (data.length > 0) ask({ data });
    }
  };
  const take = (files: File[]) => {
    if (files.length > 0) onFiles();
    sort(files).catch(session.report);
  };
  const takeDatabase = ([database]: File[]) => {
    if (!database) return;
    onFiles();
    ask({ database });
  };
  const [pending] = questions;
  return {
    bench,
    pending,
    take,
    choose: () => pick({ multiple: true }, take),
    chooseDatabase: () => pick({}, takeDatabase),
    // A dialog says again that it has closed as it leaves the page, by when the next may be there.
    finish: () => setQuestions((all) => (all[0] && pending && isSame(all[0], pending) ? all.slice(1) : all)),
  };
}

/** More data joins the import that is being asked about. */
function withQuestion(questions: Question[], question: Question): Question[] {
  const at = questions.findIndex((earlier) => "data" in earlier);
  const earlier = questions[at];
  if (!earlier || !("data" in earlier) || !("data" in question)) return [...questions, question];
  return questions.with(at, { data: [...earlier.data, ...question.data] });
}

function isSame(a: Question, b: Question): boolean {
  return a === b || ("data" in a && "data" in b && a.data[0] === b.data[0]);
}

/** Takes files that are dropped anywhere on the page, and asks what is to be done with them. */
export function FileDrop({ intake: { bench, pending, take, finish } }: { intake: Intake }) {
  const { session } = bench;
  const [hovering, setHovering] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const on = (type: "dragover" | "dragleave" | "drop", handle: (event: DragEvent) => void) => {
      const listener = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        // Neither the browser nor the editor is to open the file.
        event.preventDefault();
        event.stopPropagation();
        handle(event);
      };
      addEventListener(type, listener, { capture: true, signal: listening.signal });
    };
    on("dragover", () => setHovering(true));
    on("dragleave", ({ relatedTarget }) => setHovering(relatedTarget !== null));
    on("drop", ({ dataTransfer }) => {
      setHovering(false);
      take([...(dataTransfer?.files ?? [])]);
    });
    return () => listening.abort();
  }, [bench]);

  const open = (file: File) => {
    finish();
    bench.openDatabase(file).catch(session.report);
  };
  const run = (name: string, script: string) => {
    finish();
    bench.runScript(name, script).catch(session.report);
  };
  return (
    <>
      {session.downloads && <DownloadsDialog session={session} downloads={session.downloads} />}
      {hovering && (
        <div class="drop">
          <strong>Drop to open</strong>
          <p>Data to import, a script, or a database file</p>
        </div>
      )}
      {pending && "data" in pending && (
        <ImportDialog key={pending.data[0]} bench={bench} files={pending.data} onClose={finish} />
      )}
      {pending && "script" in pending && (
        <Dialog
          key={pending}
          title="Run this script?"
          action={{ label: "Run", run: () => run(pending.name, pending.script) }}
          onClose={finish}
        >
          <p>
            <strong>{pending.name}</strong> is {formatBytes(pending.size)}, too long for the editor. It can be
            run as it is.
          </p>
        </Dialog>
      )}
      {pending && "database" in pending && (
        <Dialog
          key={pending}
          title="Open this database?"
          action={{ label: "Replace my database", destroys: true, run: () => open(pending.database) }}
          onClose={finish}
        >
          <p>
            <strong>{pending.database.name}</strong> takes the place of every graph and table that is here now
            {session.home.trouble?.damaged && ", and of the stored database that would not open"}. Download
            those first if you want to keep them.
          </p>
        </Dialog>
      )}
    </>
  );
}
