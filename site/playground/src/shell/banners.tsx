import { X } from "lucide-preact";
import { useState } from "preact/hooks";
import { useModel } from "../model";
import type { Notice } from "../session/session";
import { Dialog } from "../ui/dialog";
import type { Workbench } from "../workbench";

/** What the visitor must know of the database: that it is a scratch one, and what last befell it. */
export function Notices({ bench }: { bench: Workbench }) {
  const { session, keeper } = bench;
  useModel(keeper ?? session);
  const { notice, warning } = session;
  return (
    <section aria-label="Notices">
      {bench.link && (
        <div class="banner" data-tone="news">
          <p>
            <strong>A shared link, in a scratch database.</strong> Its data is not kept, and your own is
            untouched.
          </p>
          <a href="./">Go to your own database</a>
        </div>
      )}
      <StorageTrouble bench={bench} />
      {keeper?.refused && bench.draft.typedIn && (
        <div class="banner" data-tone="caution" role="status">
          <p>
            <strong>The browser would not store your script.</strong> Copy it before you leave.
          </p>
        </div>
      )}
      {warning && (
        <Dismissible notice={{ text: warning, tone: "caution" }} onDismiss={() => session.dismissWarning()} />
      )}
      {notice && <Dismissible notice={notice} onDismiss={() => session.tell(undefined)} />}
    </section>
  );
}

function Dismissible({ notice, onDismiss }: { notice: Notice; onDismiss(): void }) {
  return (
    <div class="banner" data-tone={notice.tone} role={notice.tone === "news" ? "status" : "alert"}>
      <p>{notice.text}</p>
      <button type="button" class="quiet" aria-label="Dismiss" onClick={onDismiss}>
        <X />
      </button>
    </div>
  );
}

const SCRATCH_IS_LOST =
  "What you have changed in this tab’s scratch database is lost. Download, under Data, keeps it.";

function StorageTrouble({ bench }: { bench: Workbench }) {
  const { session } = bench;
  const { home } = session;
  const [asking, setAsking] = useState<"retry" | "discard">();
  if (!home.trouble) return null;
  const close = () => setAsking(undefined);
  const retry = () => {
    close();
    bench.retryStored().catch(session.report);
  };
  const discard = () => {
    close();
    home.discardDamaged().then(retry, session.report);
  };
  return (
    <>
      <div class="banner" data-tone="caution" role="status">
        <p>
          <strong>{home.trouble.text}</strong> This is a scratch database, which lasts until you leave.
          {home.trouble.damaged && " Open file, under Data, puts a good copy in place of the stored one."}
        </p>
        <button type="button" onClick={() => (session.hasUnkeptWork ? setAsking("retry") : retry())}>
          Try again
        </button>
        {home.trouble.damaged && (
          <button type="button" onClick={() => setAsking("discard")}>
            Discard it
          </button>
        )}
      </div>
      {asking === "retry" && (
        <Dialog
          title="Leave this scratch database?"
          action={{ label: "Open the stored one", destroys: true, run: retry }}
          onClose={close}
        >
          <p>If the stored database opens, it takes this one’s place. Your script stays in the editor.</p>
          <p>{SCRATCH_IS_LOST}</p>
        </Dialog>
      )}
      {asking === "discard" && (
        <Dialog
          title="Discard the stored database?"
          action={{ label: "Discard", destroys: true, run: discard }}
          onClose={close}
        >
          <p>It is deleted from this browser for good, and the page starts again with a new one.</p>
          {session.hasUnkeptWork && <p>{SCRATCH_IS_LOST}</p>}
        </Dialog>
      )}
    </>
  );
}
