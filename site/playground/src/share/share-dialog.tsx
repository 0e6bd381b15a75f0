import { useEffect, useMemo, useState } from "preact/hooks";
import { formatCount } from "../format";
import { useModel } from "../model";
import { stylesOf } from "../results/graph/style";
import { sampleInUse } from "../samples/loading";
import { findSample } from "../samples/samples";
import { graphInUse } from "../session/catalog";
import { describe } from "../session/describe";
import { Dialog } from "../ui/dialog";
import type { Workbench } from "../workbench";
import { type Shared, writeLink } from "./link";
import { canShorten } from "./short-link";
import { ShortenButton } from "./shorten";

/** Past this, some mail and chat programs cut a link short. */
const LONG_LINK = 8000;

export default function ShareDialog({ bench, onClose }: { bench: Workbench; onClose(): void }) {
  useModel(bench.session);
  const shared = useMemo(() => gather(bench), [bench, bench.session.version]);
  const [link, setLink] = useState("");
  const [copiedLink, setCopied] = useState<string>();
  const copied = copiedLink === link;
  const isShort = link.includes("#v2.");
  const [trouble, setTrouble] = useState("");
  useEffect(() => {
    writeLink(shared).then(
      (fragment) => setLink(new URL(fragment, location.href).href),
      (error) => setTrouble(`${describe(error)}.`),
    );
  }, [shared]);
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(link);
      setCopied(link);
    } catch {
      setTrouble("The browser would not copy it. Select the link, and copy it yourself.");
    }
  };

  const settings = Object.entries(shared.settings ?? {}).map(([name, value]) => `${name} = ${value}`);
  const parameters = Object.keys(shared.parameters ?? {}).length;
  const sample = findSample(shared.sample?.id);
  return (
    <Dialog
      title="Share this script"
      action={{ label: copied ? "Copied" : "Copy link", disabled: !link, run: copy }}
      dismiss="Close"
      onClose={onClose}
    >
      <label class="field">
        Link
        <input readOnly value={link} onFocus={({ currentTarget }) => currentTarget.select()} />
      </label>
      {canShorten && !isShort && <ShortenButton link={link} onLink={setLink} onTrouble={setTrouble} />}
      <dl class="facts">
        <dt>Script</dt>
        <dd>
          {formatCount(shared.script.split("\n").length, "line")}
          {parameters > 0 && `, with ${formatCount(parameters, "parameter")}`}
        </dd>
        <dt>Data</dt>
        <dd>
          {sample
            ? `A fresh copy of the sample “${sample.title}”, without your changes`
            : "None. Your own data is not in the link, so the script should make what it needs."}
        </dd>
        <dt>Settings</dt>
        <dd>{settings.length > 0 ? <code>{settings.join(", ")}</code> : "The defaults"}</dd>
        {shared.style && (
          <>
            <dt>Style</dt>
            <dd>The colours, sizes, captions and layout that you chose for this graph</dd>
          </>
        )}
      </dl>
      <p class="hint">
        {isShort
          ? "This site's server keeps it, for anyone who has the link."
          : "All of it is in the link itself, and no server keeps it."}{" "}
        It opens in a scratch database.
        {link.length > LONG_LINK &&
          ` At ${formatCount(link.length, "character")}, some chat programs will cut it short.`}
      </p>
      {trouble && (
        <p class="failure" role="alert">
          {trouble}
        </p>
      )}
    </Dialog>
  );
}

function gather({ session, draft }: Workbench): Shared {
  const sample = sampleInUse(session);
  const vertices = graphInUse(session.catalog)?.vertices;
  const style = stylesOf(session).of(session.graph);
  return {
    ...draft.query,
    settings: session.changedSettings,
    sample: sample && {
      id: sample.id,
      vertices: sample.sizes && vertices,
      graph: sample.hasTables ? session.graph : undefined,
    },
    style: Object.keys(style).length > 0 ? style : undefined,
  };
}
