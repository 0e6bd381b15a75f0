import { ArrowLeft, ArrowRight } from "lucide-preact";
import { formatCount } from "../../format";
import { labelsOf } from "../../values/types";
import { Fields } from "../inspector";
import { captionOf } from "./captions";
import { type Dot, type Item, isLink } from "./items";
import { Chip } from "./legend";

interface Props {
  item: Item;
  onSelect(item: Item): void;
}

/** All that is known of a vertex or an edge, and the way to those next to it. */
export function ItemDetails({ item, onSelect }: Props) {
  const { entity } = item;
  const name = (dot: Dot) => captionOf(dot) || dot.id;
  return (
    <>
      <p class="labels">
        {(entity ? labelsOf(entity) : []).map((label) => (
          <Chip label={label} isType={isLink(item)} />
        ))}
        <span class="hint">id {item.id}</span>
      </p>
      {entity ? (
        <Fields fields={Object.entries(entity.properties)} />
      ) : (
        <p class="hint">The result has an edge to this vertex, but not the vertex. Expand it to fetch it.</p>
      )}
      {isLink(item) ? (
        <div class="neighbours">
          {(["source", "target"] as const).map((end) => (
            <button type="button" class="quiet" onClick={() => onSelect(item[end])}>
              {end === "source" ? "from" : "to"} <span>{name(item[end])}</span>
            </button>
          ))}
        </div>
      ) : (
        item.links.length > 0 && (
          <details class="neighbours">
            <summary class="hint">{formatCount(item.links.length, "edge")} drawn</summary>
            {item.links.map((link) => (
              <button type="button" class="quiet" onClick={() => onSelect(link)}>
                {link.source === item ? (
                  <ArrowRight aria-label="Outgoing" />
                ) : (
                  <ArrowLeft aria-label="Incoming" />
                )}
                {captionOf(link)} <span>{name(link.source === item ? link.target : link.source)}</span>
              </button>
            ))}
          </details>
        )
      )}
    </>
  );
}
