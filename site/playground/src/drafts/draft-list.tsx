import { Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { PastQuery } from "../library/past-query";
import { useModel } from "../model";
import { Dialog } from "../ui/dialog";
import type { Workbench } from "../workbench";
import type { DraftKeeper } from "./keeper";
import type { DraftRecord } from "./records";

/** What the visitor has typed in other tabs, and over shared links. */
export function DraftList({ bench, keeper }: { bench: Workbench; keeper: DraftKeeper }) {
  useModel(keeper);
  const { session } = bench;
  const [doomed, setDoomed] = useState<DraftRecord>();
  const { others } = keeper;
  if (others.length === 0) return null;
  const discard = async (record: DraftRecord) => {
    setDoomed(undefined);
    if (await keeper.discard(record)) return;
    session.tell({ text: "That draft is open in another tab, so it stays.", tone: "news" });
  };
  return (
    <section class="group" aria-label="Other drafts">
      <h2>Other drafts</h2>
      <ul>
        {others.map((record) => (
          <li key={record.id} class="with-action">
            <PastQuery entry={record} onOpen={() => bench.openDraft(record).catch(session.report)} />
            <button
              type="button"
              class="quiet"
              aria-label="Delete the draft"
              onClick={() => setDoomed(record)}
            >
              <Trash2 />
            </button>
          </li>
        ))}
      </ul>
      {doomed && (
        <Dialog
          title="Delete this draft?"
          action={{ label: "Delete", destroys: true, run: () => void discard(doomed) }}
          onClose={() => setDoomed(undefined)}
        >
          <p>It is deleted from this browser for good.</p>
        </Dialog>
      )}
    </section>
  );
}
