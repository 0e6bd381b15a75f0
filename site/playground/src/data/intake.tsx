import { useEffect, useState } from "preact/hooks";
import { Dialog } from "../ui/dialog";
import { lazy } from "../ui/lazy";
import type { Workbench } from "../workbench";
import "./data.css";

const ImportDialog = lazy(() => import("./import-dialog"));

const DATA = ".csv,.tsv,.txt,.json,.jsonl,.ndjson";
const SCRIPT = /\.(cypher|cyp|cql|sql)$/i;
const MOST_SCRIPT_BYTES = 16 << 20;

/** The files that the visitor has dropped or chosen, and what they are taken for. */
export interface Intake {
  bench: Workbench;
  pending: { data: File[] } | { database: File } | undefined;
  choose(): void;
  chooseDatabase(): void;
  take(files: File[]): void;
  finish(): void;
}

/** `onFiles` is called as soon as there are any. */
export function useIntake(bench: Workbench, onFiles: () => void): Intake {
  const [pending, setPending] = useState<Intake["pending"]>();
  const take = (files: File[], isDatabase = false) => {
    const [first] = files;
    if (!first) return;
    onFiles();
    if (isDatabase || /\.ebb$/i.test(first.name)) setPending({ database: first });
    else if (SCRIPT.test(first.name)) openScript(bench, first).catch(bench.session.report);
    else setPending({ data: files });
  };
  return {
    bench,
    pending,
    take,
    choose: () => pick({ accept: DATA, multiple: true }, take),
    chooseDatabase: () => pick({}, (files) => take(files, true)),
    finish: () => setPending(undefined),
  };
}

/** Takes files that are dropped anywhere on the page, and asks what is to be done with them. */
export function FileDrop({ intake: { bench, pending, take, finish } }: { intake: Intake }) {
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
    bench.openDatabase(file).catch(bench.session.report);
  };
  return (
    <>
      {hovering && (
        <div class="drop">
          <strong>Drop to open</strong>
          <p>CSV or JSON to import, a script, or a database file</p>
        </div>
      )}
      {pending && "data" in pending && (
        <ImportDialog key={pending} bench={bench} files={pending.data} onClose={finish} />
      )}
      {pending && "database" in pending && (
        <Dialog
          title="Open this database?"
          action={{ label: "Replace my database", destroys: true, run: () => open(pending.database) }}
          onClose={finish}
        >
          <p>
            <strong>{pending.database.name}</strong> takes the place of every graph and table that is here now
            {bench.session.home.trouble?.damaged && ", and of the stored database that would not open"}.
            Download those first if you want to keep them.
          </p>
        </Dialog>
      )}
    </>
  );
}

function pick(options: { accept?: string; multiple?: boolean }, take: (files: File[]) => void): void {
  const input = Object.assign(document.createElement("input"), { type: "file", ...options });
  input.onchange = () => take([...(input.files ?? [])]);
  input.click();
}

async function openScript(bench: Workbench, file: File): Promise<void> {
  if (file.size > MOST_SCRIPT_BYTES) throw new Error("a script of over 16 MB is too long for the editor");
  await bench.openScript(file.name, decode(file.name, await file.arrayBuffer()));
}

function decode(name: string, bytes: ArrayBuffer): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`the script ${name} is not UTF-8 text; save it as UTF-8`);
  }
}
