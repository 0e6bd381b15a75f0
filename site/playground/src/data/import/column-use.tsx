import type { ColumnReport } from "ebbgraph";
import type { Label } from "../../session/catalog";
import { type Owner, ownerOf, type RowModel, thingName, withKeyName, withNewThing, withOwner } from "./model";
import { thingFor } from "./proposal";

interface Props {
  column: ColumnReport;
  model: RowModel;
  /** Those of the graph. */
  labels: Label[];
  onChange(model: RowModel): void;
}

/** What a column is in the model, and the key that it is stored under. */
export function ColumnUse({ column, model, labels, onChange }: Props) {
  const { name } = column;
  const { things, links } = model;
  const identified = things.find(({ key }) => key?.column === name);
  const isType = links.some(({ typeColumn }) => typeColumn === name);
  const stored =
    [...things, ...links]
      .flatMap(({ properties }) => properties)
      .find((property) => property.column === name) ?? identified?.key;
  const choose = (use: string) =>
    onChange(
      use === "new"
        ? withNewThing(model, thingFor(column, labels))
        : withOwner(model, name, (use || undefined) as Owner | undefined),
    );
  return (
    <div class="column-use">
      <select
        aria-label={`Use of ${name}`}
        value={ownerOf(model, name) ?? ""}
        onChange={({ currentTarget }) => choose(currentTarget.value)}
      >
        <option value="">
          {identified ? `Key of ${thingName(identified)}` : isType ? "The link’s type" : "Left out"}
        </option>
        {things.map(
          (thing, i) =>
            thing !== identified && (
              <option key={`thing ${i}`} value={`thing ${i}`}>
                Property of {thingName(thing)}
              </option>
            ),
        )}
        {links.map(({ type }, i) => (
          <option key={`link ${i}`} value={`link ${i}`}>
            Property of {type || "the link"}
          </option>
        ))}
        <option value="new">A thing of its own</option>
      </select>
      {stored && (
        <input
          aria-label={`Key of ${name}`}
          title="The key that it is stored under"
          size={Math.max(6, stored.key.length)}
          value={stored.key}
          spellcheck={false}
          onInput={({ currentTarget }) => onChange(withKeyName(model, stored, currentTarget.value))}
        />
      )}
    </div>
  );
}
