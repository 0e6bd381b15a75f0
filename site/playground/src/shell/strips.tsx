// What stands under the editor while the visitor has something to finish.
import { useModel } from "../model";
import type { Resumption } from "../session/script-run";
import type { Session } from "../session/session";
import { once } from "../ui/once";
import type { Workbench } from "../workbench";

export function PausedStrip({ session }: { session: Session }) {
  if (!session.paused) return null;
  return (
    <section class="banner strip" data-tone="caution" aria-label="Paused statement">
      <p role="status">
        <strong>The statement is paused, and holds the database.</strong>{" "}
        {session.transaction
          ? "Cancelling a write fails the transaction."
          : "Cancel undoes it, and nothing else."}
      </p>
    </section>
  );
}

export function TransactionStrip({ session }: { session: Session }) {
  const { transaction, running } = session;
  if (!transaction) return null;
  const isOpen = transaction === "open";
  return (
    <section class="banner strip" data-tone={isOpen ? "caution" : "trouble"} aria-label="Transaction">
      <p role="status">
        <strong>{isOpen ? "A transaction is open." : "The transaction has failed."}</strong>{" "}
        {isOpen
          ? "Nothing is kept until it commits."
          : "Nothing runs until it is rolled back, or back to a savepoint."}
      </p>
      {isOpen && (
        <button type="button" aria-disabled={running} onClick={once(() => void session.start("COMMIT"))}>
          Commit
        </button>
      )}
      <button type="button" aria-disabled={running} onClick={once(() => void session.rollBack())}>
        Roll back
      </button>
    </section>
  );
}

/** Says what a script that stopped has left behind, and offers to run the rest. */
export function StoppedStrip({ bench }: { bench: Workbench }) {
  const { session, draft } = bench;
  useModel(draft);
  const { resumption } = session;
  if (!resumption) return null;
  const canGoOn = draft.script.startsWith(resumption.before);
  if (!canGoOn && !session.run?.failure) return null;
  return (
    <section class="banner strip" data-tone="caution" aria-label="Stopped script">
      <p role="status">
        <strong>{whatWasKept(resumption)}</strong>{" "}
        {canGoOn && `Run would do ${resumption.from === 1 ? "it" : "them"} again.`}
      </p>
      {canGoOn && (
        <button type="button" onClick={once(() => bench.goOn())}>
          {resumption.transaction === "failed" ? "Roll back, and go on" : "Go on"} from statement{" "}
          {resumption.from + 1}
        </button>
      )}
    </section>
  );
}

function whatWasKept({ from, transaction }: Resumption): string {
  const [subject, they] = from === 1 ? ["Statement 1", "it"] : [`Statements 1 to ${from}`, "they"];
  return transaction === "open"
    ? `${subject} ran, and the transaction is still open.`
    : `${subject} ran, and what ${they} committed is kept.`;
}
