import { Trash2, Undo2 } from "lucide-preact";
import { DraftList } from "../drafts/draft-list";
import type { Query } from "../editor/draft";
import { useModel } from "../model";
import { once } from "../ui/once";
import type { Workbench } from "../workbench";
import { keyOf } from "./library";
import { PastQuery } from "./past-query";

export function LibraryPanel({ bench, onOpen }: { bench: Workbench; onOpen(query: Query): void }) {
  const { library, keeper } = bench;
  useModel(library);
  const { saved, removed, history, cleared } = library;
  return (
    <>
      <section class="group" aria-label="Saved">
        <h2>Saved</h2>
        {saved.length + removed.length === 0 && (
          <p class="hint">Save, above the editor, keeps a query here.</p>
        )}
        <ul>
          {saved.map((entry) => (
            <li key={entry.name} class="with-action">
              <button type="button" class="row" onClick={() => onOpen(entry)}>
                <span class="name">{entry.name}</span>
              </button>
              <button
                type="button"
                class="quiet"
                aria-label={`Delete ${entry.name}`}
                onClick={once(() => library.remove(entry))}
              >
                <Trash2 />
              </button>
            </li>
          ))}
        </ul>
        {removed.map((entry) => (
          <BringBack key={entry} what={`“${entry.name}”`} act={() => library.bringBack(entry)} />
        ))}
      </section>
      {keeper && <DraftList bench={bench} keeper={keeper} />}
      <section class="group" aria-label="History">
        <header>
          <h2>History</h2>
          {history.length > 0 && (
            <button type="button" class="quiet" onClick={() => library.clearHistory()}>
              Clear<span class="unseen"> the history</span>
            </button>
          )}
        </header>
        {cleared.length > 0 && <BringBack what="the history" act={() => library.bringBackHistory()} />}
        {history.length + cleared.length === 0 && (
          <p class="hint">The scripts that you run are listed here.</p>
        )}
        <ul>
          {history.map((entry) => (
            <li key={keyOf(entry)}>
              <PastQuery entry={entry} onOpen={() => onOpen(entry)} />
            </li>
          ))}
        </ul>
      </section>
    </>
  );
}

function BringBack({ what, act }: { what: string; act(): void }) {
  return (
    <button type="button" class="row hint" onClick={once(act)}>
      <Undo2 />
      <span class="name">Bring back {what}</span>
    </button>
  );
}
