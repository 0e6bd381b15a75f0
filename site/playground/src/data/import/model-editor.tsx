import type { FileReport } from "ebbgraph";
import { ArrowLeftRight, X } from "lucide-preact";
import { Diagram } from "./diagram";
import {
  type Link,
  type RowModel,
  type Thing,
  thingName,
  withKey,
  withLink,
  withoutThing,
  withThing,
} from "./model";
import { Choice, Counts, Keys, NameInput } from "./parts";

interface Props {
  name: string;
  model: RowModel;
  /** That of an earlier model, until this one has been tried. */
  report: FileReport | undefined;
  onChange(model: RowModel): void;
}

/** A model of the visitor's own, all of which can be changed. */
export function ModelEditor({ name, model, report, onChange }: Props) {
  const { things, links } = model;
  const columns = report?.columns.map((column) => column.name) ?? [];
  const counted =
    report?.vertices.length === things.length && report.edges.length === links.length ? report : undefined;
  const drawThing = (thing: Thing, i: number) => ({
    name: `Thing ${thingName(thing)}`,
    label: counted?.vertices[i]?.labels[0],
    content: (
      <>
        <div class="model-title">
          <NameInput
            what="Label"
            value={thing.label}
            onInput={(label) => onChange(withThing(model, i, { label }))}
          />
          {things.length > 1 && (
            <button
              type="button"
              class="quiet"
              aria-label="Remove"
              title="Remove"
              onClick={() => onChange(withoutThing(model, i))}
            >
              <X />
            </button>
          )}
        </div>
        <Choice
          title="One for each"
          value={thing.key?.column}
          choices={columns}
          none="row"
          onChange={(column) => onChange(withKey(model, i, column))}
        />
        <Keys of={thing.key ? [thing.key, ...thing.properties] : thing.properties} />
        <Counts of={counted?.vertices[i]} />
      </>
    ),
  });
  const drawLink = (link: Link, i: number) => ({
    ...link,
    name: `Link ${link.type}`,
    title: (
      <NameInput
        what="Type"
        value={link.typeColumn ? "" : link.type}
        placeholder={link.typeColumn ? `from ${link.typeColumn}` : "EDGE"}
        onInput={(type) => onChange(withLink(model, i, { type, typeColumn: undefined }))}
      />
    ),
    details: (
      <>
        <div class="model-title">
          <Counts of={counted?.edges[i]} />
          <button
            type="button"
            class="quiet"
            aria-label="Reverse"
            title="Reverse"
            onClick={() => onChange(withLink(model, i, { from: link.to, to: link.from }))}
          >
            <ArrowLeftRight />
          </button>
          <button
            type="button"
            class="quiet"
            aria-label="Remove"
            title="Remove"
            onClick={() => onChange({ things, links: links.toSpliced(i, 1) })}
          >
            <X />
          </button>
        </div>
        <Keys of={link.properties} />
      </>
    ),
  });
  return <Diagram name={name} things={things.map(drawThing)} links={links.map(drawLink)} />;
}

/** Offers a link between each two of the things. */
export function AddLink({ model, onChange }: Pick<Props, "model" | "onChange">) {
  const { things, links } = model;
  const pairs = things.flatMap((start, from) =>
    things.flatMap((end, to) =>
      from === to ? [] : [{ from, to, text: `${fullName(start)} → ${fullName(end)}` }],
    ),
  );
  if (pairs.length === 0) return null;
  const add = (select: HTMLSelectElement) => {
    const pair = pairs[Number(select.value)];
    select.value = "";
    if (pair)
      onChange({
        things,
        links: [...links, { type: "LINKED_TO", from: pair.from, to: pair.to, properties: [] }],
      });
  };
  return (
    <select aria-label="Add a link" value="" onChange={({ currentTarget }) => add(currentTarget)}>
      <option value="" hidden>
        Add a link…
      </option>
      {pairs.map(({ text }, i) => (
        <option key={i} value={i}>
          {text}
        </option>
      ))}
    </select>
  );

  function fullName(thing: Thing): string {
    const hasTwin = things.some((other) => other !== thing && thingName(other) === thingName(thing));
    return hasTwin && thing.key ? `${thingName(thing)} (${thing.key.column})` : thingName(thing);
  }
}
