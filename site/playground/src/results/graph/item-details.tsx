import { ArrowLeft, ArrowRight, EyeOff, MoveRight, Pin, Route } from "lucide-preact";
import { useState } from "preact/hooks";
import { formatCount, formatNumber } from "../../format";
import { describe } from "../../session/describe";
import { labelColour } from "../../ui/label-colour";
import { figure } from "../../ui/short-text";
import { Fields } from "../inspector";
import type { Dot, Item, Link } from "./items";
import type { Picture } from "./picture";
import type { EdgeKind } from "./reader";
import type { Scene } from "./scene";

/** A hub may have thousands. */
const MOST_LISTED = 100;

interface Props {
  scene: Scene;
  picture: Picture;
  onSelect(item: Item): void;
}

/** All that is known of a vertex, what can be done with it, and the way to its edges. */
export function VertexDetails(props: Props & { dot: Dot; onRoute(): void; onHide(): void }) {
  const { scene, picture, dot, onSelect, onRoute, onHide } = props;
  const { entity } = dot;
  const links = dot.links.filter((link) => picture.shows(link));
  const scores = scene.analyses.flatMap(({ name, title, kind }) => {
    const value = scene.findings.get(name)?.values.get(dot.id);
    return kind === "centrality" && value !== undefined ? `${title} ${figure(value)}` : [];
  });
  return (
    <>
      <p class="labels">
        {entity?.labels.map((label) => (
          <span class="chip">
            <span class="colour" style={{ background: `var(--${labelColour(label)})` }} />
            <span class="name">{label}</span>
          </span>
        ))}
        <span class="hint">{[`id ${dot.id}`, ...scores].join(" · ")}</span>
      </p>
      <p class="vertex-actions">
        <button
          type="button"
          class="quiet"
          title="Find the shortest path to another vertex"
          onClick={onRoute}
        >
          <Route /> Path to…
        </button>
        <button
          type="button"
          class="quiet"
          title="Keep it here, whatever the layout"
          aria-pressed={dot.pinned}
          onClick={() => scene.pin(dot, !dot.pinned)}
        >
          <Pin /> Pin
        </button>
        <button type="button" class="quiet" onClick={onHide}>
          <EyeOff /> Hide
        </button>
      </p>
      <EdgeKinds key={dot} {...{ scene, dot }} />
      {entity ? (
        <Fields fields={Object.entries(entity.properties)} />
      ) : (
        <p class="hint">The result has an edge to this vertex, but not the vertex. Expand it to fetch it.</p>
      )}
      {links.length > 0 && (
        <details class="neighbours">
          <summary class="hint">{formatCount(links.length, "edge")} drawn</summary>
          {links.slice(0, MOST_LISTED).map((link) => (
            <button type="button" class="quiet" onClick={() => onSelect(link)}>
              <Direction outgoing={link.source === dot} />
              {picture.captionOf(link)}{" "}
              <span>{picture.nameOf(link.source === dot ? link.target : link.source)}</span>
            </button>
          ))}
          {links.length > MOST_LISTED && (
            <p class="hint">and {formatNumber(links.length - MOST_LISTED)} more</p>
          )}
        </details>
      )}
    </>
  );
}

export function EdgeDetails({ picture, link, onSelect }: Props & { link: Link }) {
  return (
    <>
      <p class="labels">
        <span class="chip">
          <MoveRight />
          <span class="name">{link.entity.type}</span>
        </span>
        <span class="hint">id {link.id}</span>
      </p>
      <Fields fields={Object.entries(link.entity.properties)} />
      <div class="neighbours">
        {(["source", "target"] as const).map((end) => (
          <button type="button" class="quiet" onClick={() => onSelect(link[end])}>
            {end === "source" ? "from" : "to"} <span>{picture.nameOf(link[end])}</span>
          </button>
        ))}
      </div>
    </>
  );
}

/** The types of a vertex's edges in the database, which are read when the list is opened. */
function EdgeKinds({ scene, dot }: { scene: Scene; dot: Dot }) {
  const [kinds, setKinds] = useState<EdgeKind[]>([]);
  const [note, setNote] = useState("Counting…");
  const read = async () => {
    try {
      const kinds = await scene.reader.edgeKinds(dot);
      setKinds(kinds);
      setNote(kinds.length > 0 ? "" : "It has no edges.");
    } catch (error) {
      setNote(describe(error));
    }
  };
  return (
    <details class="neighbours" onToggle={({ currentTarget }) => currentTarget.open && read()}>
      <summary class="hint">Expand by type</summary>
      {kinds.map((kind) => (
        <button type="button" class="quiet" onClick={() => scene.expand(dot, kind)}>
          <Direction outgoing={kind.outgoing} />
          <span>{kind.type}</span> {formatNumber(kind.count)}
        </button>
      ))}
      {note && <p class="hint">{note}</p>}
    </details>
  );
}

function Direction({ outgoing }: { outgoing: boolean }) {
  return outgoing ? <ArrowRight aria-label="Outgoing" /> : <ArrowLeft aria-label="Incoming" />;
}
