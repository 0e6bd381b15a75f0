// What the dialog proposes beyond what the engine works out. The visitor sees it, and can change all of it.
import type { ColumnReport, FileOptions, FileReport } from "ebbgraph";
import type { Catalog, Label } from "../../session/catalog";
import { keyFrom, type Link, labelFrom, type RowModel, type Thing, typeFrom, wordsOf } from "./model";

/** Words for things, by their usual place in a row: someone, what they do or make, and what that is of. */
const PARTIES = "customer client buyer user member student patient author actor player employee".split(" ");
const DEALINGS = "order invoice ticket booking transaction".split(" ");
const OBJECTS = "product item course book movie film project supplier vendor doctor teacher team".split(" ");
const KEY_ENDINGS = ["id", "no", "number", "code", "key", "name", "title"];
const PERSONAL = /^((first|last|full) )?name$|^(title|email|phone)$/;
const VERBS: Record<string, string> = {
  "customer order": "PLACED",
  "customer product": "BOUGHT",
  "order product": "CONTAINS",
  "order item": "CONTAINS",
  "invoice product": "CONTAINS",
  "student course": "TAKES",
  "author book": "WROTE",
  "actor movie": "ACTED_IN",
};

/** The words for the thing that a column identifies: customer for "Customer" and for "Customer ID". */
function stemOf(column: string): string[] {
  const words = wordsOf(column);
  return words.length > 1 && KEY_ENDINGS.includes(words.at(-1) ?? "") ? words.slice(0, -1) : words;
}

function labelInGraph(stem: string[], labels: Label[]): Label | undefined {
  const names = [stem.join(""), `${stem.join("")}s`];
  return labels.find(({ kind, label }) => kind === "vertex" && names.includes(label.toLowerCase()));
}

/** The thing that a column would identify. It has the graph's label and key, if the graph has its like. */
export function thingFor({ name, type }: ColumnReport, labels: Label[]): Thing {
  const stem = stemOf(name);
  const ending = wordsOf(name).slice(stem.length).join("");
  const usual =
    ending === "name" || ending === "title" ? ending : ending || type === "integer" ? "id" : "name";
  const known = labelInGraph(stem, labels);
  const key = [keyFrom(name), ending, usual].find((key) => known?.properties.includes(key)) ?? usual;
  return { label: known?.label ?? labelFrom(stem), key: { key, column: name }, properties: [] };
}

/** Proposes several things for a sheet whose headers name several, such as orders with their customers and products. */
export function proposeModel(
  { as, columns, edges, vertices }: FileReport,
  labels: Label[],
): RowModel | undefined {
  if (
    as !== "nodes" ||
    edges.length > 0 ||
    vertices[0]?.keyColumn !== null ||
    vertices[0].labelColumn !== null
  )
    return undefined;
  const usable = columns.filter(({ role }) => role === "property");
  const keys = new Map<string, ColumnReport>();
  for (const column of usable) {
    const stem = stemOf(column.name);
    const word = stem.join(" ");
    const isThing =
      [PARTIES, DEALINGS, OBJECTS].some((words) => words.includes(word)) || labelInGraph(stem, labels);
    const isBetter = !keys.has(word) || wordsOf(column.name).at(-1) === "id";
    if (isThing && isBetter && (column.type === "string" || column.type === "integer"))
      keys.set(word, column);
  }
  if (keys.size < 2) return undefined;
  const place = (word: string) => (PARTIES.includes(word) ? 0 : DEALINGS.includes(word) ? 1 : 2);
  const ordered = [...keys].sort(([a], [b]) => place(a) - place(b));
  const words = ordered.map(([word]) => word);
  const model = {
    things: ordered.map(([, column]) => thingFor(column, labels)),
    links: linksBetween(words, Math.max(0, words.map(place).indexOf(1))),
  };
  let last: Thing | undefined;
  for (const { name } of usable) {
    const identified = model.things.find(({ key }) => key?.column === name);
    last = identified ?? last;
    if (!identified) addProperty(model, words, name, last);
  }
  return model;
}

function linksBetween(words: string[], hub: number): Link[] {
  return words.flatMap((_, other) => {
    const [from, to] = [Math.min(hub, other), Math.max(hub, other)];
    const type = VERBS[`${words[from]} ${words[to]}`] ?? typeFrom(["has", ...wordsOf(words[to] ?? "")]);
    return other === hub ? [] : [{ type, from, to, properties: [] }];
  });
}

/**
 * "Customer City" is the customer's, and "Email" is of the last thing before it. The rest go on
 * the last link, which is made for each row, and so loses none.
 */
function addProperty(
  { things, links }: RowModel,
  words: string[],
  column: string,
  last: Thing | undefined,
): void {
  const header = wordsOf(column).join(" ");
  const at = words.findIndex((word) => header.startsWith(`${word} `));
  const thing = things[at] ?? (PERSONAL.test(header) ? last : undefined);
  const short = at < 0 ? keyFrom(column) : header.slice((words[at]?.length ?? 0) + 1);
  const isTaken = [thing?.key, ...(thing?.properties ?? [])].some((property) => property?.key === short);
  if (thing && !(isTaken && at < 0))
    thing.properties.push({ key: isTaken ? keyFrom(column) : short, column });
  else links.at(-1)?.properties.push({ key: keyFrom(column), column });
}

/** Names a file's vertices or edges after it, where nothing in it names them. */
export function proposeNames(stem: string, { as, vertices, edges, label, columns }: FileReport): FileOptions {
  if (as === "table" || columns.some(({ role }) => role === "label")) return {};
  if (as === "edges") return edges.length > 0 ? { type: typeFrom(wordsOf(stem)) } : {};
  const hasOwn = label === null && vertices[0]?.labels.length;
  return hasOwn ? {} : { label: labelFrom(wordsOf(stem)) };
}

/** The graph's properties by which a file's edges might name their ends, the likeliest first. */
export function likelyKeys({ labels, unlabelled }: Catalog): string[] {
  const MOST = 4;
  const keys = [...labels, unlabelled].flatMap((label) => (label?.kind === "vertex" ? label.properties : []));
  const rank = (key: string) => KEY_ENDINGS.indexOf(wordsOf(key).at(-1) ?? "");
  return [...new Set(keys)]
    .filter((key) => key !== "id" && rank(key) >= 0)
    .sort((a, b) => rank(a) - rank(b))
    .slice(0, MOST);
}
