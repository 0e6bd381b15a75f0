// A model as the visitor edits it. Each change makes a new one.
import type { FileReport } from "ebbgraph";
import { quoteName } from "../../session/quote";

export interface Property {
  key: string;
  column: string;
}

export interface Thing {
  label: string;
  /** The property that identifies it. With none, each row makes one. */
  key: Property | undefined;
  properties: Property[];
}

export interface Link {
  type: string;
  /** The column that gives the type, in its place. */
  typeColumn?: string | undefined;
  /** Places among the things. */
  from: number;
  to: number;
  properties: Property[];
}

export interface RowModel {
  things: Thing[];
  links: Link[];
}

/** Where a column's values go. */
export type Owner = `thing ${number}` | `link ${number}`;

/** The model that the engine followed, unless the option `model` could not say the same. */
export function modelOf({ as, vertices, edges, columns }: FileReport): RowModel | undefined {
  const isPlain = ({ labels, labelColumn, keyColumn, properties }: FileReport["vertices"][number]) =>
    labels.length < 2 && labelColumn === null && (keyColumn === null || keyColumn === properties[0]?.column);
  const namesAreDistinct = new Set(columns.map(({ name }) => name)).size === columns.length;
  if (as === "table" || vertices.length === 0 || !namesAreDistinct || !vertices.every(isPlain))
    return undefined;
  return {
    things: vertices.map(({ labels: [label = ""], keyColumn, properties }) =>
      keyColumn === null
        ? { label, key: undefined, properties }
        : { label, key: properties[0], properties: properties.slice(1) },
    ),
    links: edges.map(({ labels: [type = ""], labelColumn, from, to, properties }) => ({
      type,
      typeColumn: labelColumn ?? undefined,
      from,
      to,
      properties,
    })),
  };
}

/** The option `model`. It lists the things first, so that the report has them in the same order. */
export function modelText({ things, links }: RowModel): string {
  const map = (properties: Property[]) =>
    properties.length === 0
      ? ""
      : ` {${properties.map(({ key, column }) => `${quoteName(key || column)}: ${quoteName(column)}`).join(", ")}}`;
  const vertices = things.map(({ label, key, properties }, i) => {
    const named = label || (key || properties.length > 0 ? "" : "Row");
    return `${key ? "" : "NEW "}(t${i}${named && `:${quoteName(named)}`}${map(key ? [key, ...properties] : properties)})`;
  });
  const edges = links.map(({ type, typeColumn, from, to, properties }) => {
    const name = typeColumn ? `$(${quoteName(typeColumn)})` : quoteName(type || "EDGE");
    return `(t${from})-[:${name}${map(properties)}]->(t${to})`;
  });
  return [...vertices, ...edges].join(", ");
}

export function wordsOf(name: string): string[] {
  return (
    name
      .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
      .toLowerCase()
      .match(/\p{L}[\p{L}\p{N}]*/gu) ?? []
  );
}

export function labelFrom(words: string[]): string {
  return words.map((word) => word.replace(/^./u, (first) => first.toUpperCase())).join("") || "Row";
}

export function typeFrom(words: string[]): string {
  return words.join("_").toUpperCase() || "EDGE";
}

/** As the engine names a property: NAME and Name in lower case, and firstName as it is. */
export function keyFrom(column: string): string {
  return /\p{Ll}\p{Lu}/u.test(column) ? column : column.toLowerCase();
}

export function thingName({ label, key }: Thing): string {
  return label || key?.column || "the row";
}

/** The thing or link of which a column is a property, other than a key. */
export function ownerOf({ things, links }: RowModel, column: string): Owner | undefined {
  const has = ({ properties }: Thing | Link) => properties.some((property) => property.column === column);
  if (things.some(has)) return `thing ${things.findIndex(has)}`;
  return links.some(has) ? `link ${links.findIndex(has)}` : undefined;
}

/** Makes a column a property of one thing or link, or of none. */
export function withOwner(model: RowModel, column: string, owner: Owner | undefined): RowModel {
  const moved = <E extends Thing | Link>(element: E, name: Owner): E => {
    const others = element.properties.filter((property) => property.column !== column);
    return {
      ...element,
      properties: name === owner ? [...others, { key: keyFrom(column), column }] : others,
    };
  };
  return {
    things: model.things.map((thing, i) => moved(thing, `thing ${i}`)),
    links: model.links.map((link, i) => moved(link, `link ${i}`)),
  };
}

/** Renames a property. A key is renamed in all the things of its label that have it, which must go on finding one another. */
export function withKeyName(model: RowModel, property: Property, key: string): RowModel {
  const renamed = (other: Property) => (other === property ? { ...other, key } : other);
  const label = model.things.find((thing) => thing.key === property)?.label;
  return {
    things: model.things.map((thing) => ({
      ...thing,
      key: thing.label === label && thing.key?.key === property.key ? { ...thing.key, key } : thing.key,
      properties: thing.properties.map(renamed),
    })),
    links: model.links.map((link) => ({ ...link, properties: link.properties.map(renamed) })),
  };
}

export function withThing(model: RowModel, index: number, change: Partial<Thing>): RowModel {
  return {
    ...model,
    things: model.things.map((thing, i) => (i === index ? { ...thing, ...change } : thing)),
  };
}

export function withLink(model: RowModel, index: number, change: Partial<Link>): RowModel {
  return { ...model, links: model.links.map((link, i) => (i === index ? { ...link, ...change } : link)) };
}

/** Identifies a thing by another column, or by none. The column that did stays a property. */
export function withKey(model: RowModel, index: number, column: string | undefined): RowModel {
  const { key, properties = [] } = model.things[index] ?? {};
  const all = key ? [key, ...properties] : properties;
  const chosen =
    column === undefined
      ? undefined
      : (all.find((property) => property.column === column) ?? { key: keyFrom(column), column });
  return withThing(model, index, { key: chosen, properties: all.filter((property) => property !== chosen) });
}

/** Adds a thing that a column identifies, with a link from the first one. */
export function withNewThing(model: RowModel, thing: Thing): RowModel {
  const { things, links } = thing.key ? withOwner(model, thing.key.column, undefined) : model;
  const type = typeFrom(["has", ...wordsOf(thing.label)]);
  return {
    things: [...things, thing],
    links: [...links, { type, from: 0, to: things.length, properties: [] }],
  };
}

export function withoutThing({ things, links }: RowModel, index: number): RowModel {
  const shifted = (end: number) => (end > index ? end - 1 : end);
  return {
    things: things.toSpliced(index, 1),
    links: links
      .filter(({ from, to }) => from !== index && to !== index)
      .map((link) => ({ ...link, from: shifted(link.from), to: shifted(link.to) })),
  };
}
