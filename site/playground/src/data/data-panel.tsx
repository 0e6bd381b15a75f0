import { Download, FileOutput, FileUp, FolderOpen, RotateCcw } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Query } from "../editor/draft";
import type { Session } from "../session/session";
import { Dialog } from "../ui/dialog";
import { download } from "../ui/download";
import { lazy } from "../ui/lazy";
import type { Intake } from "./intake";
import { Schema } from "./schema";

const ExportDialog = lazy(() => import("./export-dialog"));

interface Props {
  session: Session;
  intake: Intake;
  onOpen(query: Query): void;
  onRun(query: Query): void;
}

/** What the database holds, over the ways to get data in and out. */
export function DataPanel({ session, intake, onOpen, onRun }: Props) {
  const [asking, setAsking] = useState<"export" | "reset">();
  const close = () => setAsking(undefined);
  const save = async () => {
    const bytes = await session.download();
    download("playground.ebb", new Blob([bytes]));
  };
  const reset = () => {
    close();
    session.replace().catch(session.report);
  };
  return (
    <>
      <Schema {...{ session, onOpen, onRun }} />
      <section class="keeping" aria-label="Database">
        <button type="button" onClick={intake.choose}>
          <FileUp /> Import data
        </button>
        <button
          type="button"
          class="quiet"
          title="The whole database, as one file"
          onClick={() => save().catch(session.report)}
        >
          <Download /> Download
        </button>
        <button
          type="button"
          class="quiet"
          title="A database that was downloaded"
          onClick={intake.chooseDatabase}
        >
          <FolderOpen /> Open file
        </button>
        <button
          type="button"
          class="quiet"
          title="This graph, for other programs"
          onClick={() => setAsking("export")}
        >
          <FileOutput /> Export graph
        </button>
        <button type="button" class="quiet" onClick={() => setAsking("reset")}>
          <RotateCcw /> Reset
        </button>
        <p class="hint">{howKept(session)}</p>
      </section>
      {asking === "export" && <ExportDialog session={session} onClose={close} />}
      {asking === "reset" && (
        <Dialog
          title="Reset the database?"
          action={{ label: "Delete everything", destroys: true, run: reset }}
          onClose={close}
        >
          <p>Every graph and table in it is deleted for good. Your saved queries and history stay.</p>
        </Dialog>
      )}
    </>
  );
}

function howKept({ home, transaction, persisted, version }: Session): string {
  if (!home.isStored) return "Not kept: download it to keep it.";
  if (version === 0) return "";
  if (transaction) return "What the transaction has changed is not stored unless it commits.";
  return persisted
    ? "Kept in this browser as you go."
    : "Stored as you go, but the browser may clear it to make room. Download it to be sure.";
}
