// Cypher matches nothing for a misspelt label, type or key, and reports no error. The editor points them out.
import type { Catalog } from "../session/catalog";
import { placeAt } from "../session/place";
import { quoteName } from "../session/quote";
import { LONGEST_SCANNED, scan, type Token } from "./language";
import { type Kind, type Mention, mentionsIn } from "./mentions";
import type { Problem } from "./problems";

const MOST_WARNINGS = 20;
/** The engine lists no more keys than this, so a list so long may lack one. */
const MOST_LISTED_KEYS = 10_000;
const NOUNS: Record<Kind, string> = {
  label: "label",
  type: "edge type",
  "label or type": "label or edge type",
  property: "property",
};

/** Warnings for the names that a script looks for, and that neither the graph in use has nor the script makes. */
export function findUnknownNames(script: string, catalog: Catalog): Problem[] {
  if (script.length > LONGEST_SCANNED) return [];
  const { statements } = scan(script);
  const end = statements.findIndex(changesUnseen);
  const readings = statements.slice(0, end < 0 ? undefined : end).map(mentionsIn);
  const mentions = readings.flatMap((reading) => reading.mentions);
  const known = knownNames(catalog, mentions);
  const knowsKeys =
    known.property.size < MOST_LISTED_KEYS && !readings.some(({ makesAnyKey }) => makesAnyKey);
  return mentions
    .filter(({ kind, name }) => !known[kind].has(name) && (knowsKeys || kind !== "property"))
    .slice(0, MOST_WARNINGS)
    .map((mention) => ({
      ...describeUnknown(mention, known),
      place: placeAt(script, mention.from),
      isWarning: true,
    }));
}

/** Whether a statement turns to another graph, or may add names that its text does not show. */
function changesUnseen(tokens: Token[]): boolean {
  return tokens.some(({ text, style }, i) => {
    if (i === 0 && /^(IMPORT|EXECUTE|ROLLBACK)$/i.test(text)) return true;
    const callsProcedure = /^CALL$/i.test(text) && !["{", "("].includes(tokens[i + 1]?.text ?? "");
    return style === "keyword" && (callsProcedure || /^(USE|SELECT|COPY|GRAPH|TABLE)$/i.test(text));
  });
}

function knownNames({ names, labels }: Catalog, mentions: Mention[]): Record<Kind, Set<string>> {
  const all = [
    ...names,
    ...labels.map(({ kind, label }) => ({ kind: kind === "edge" ? "type" : "label", name: label })),
    ...labels.flatMap(({ properties }) => properties.map((name) => ({ kind: "property", name }))),
    ...mentions.filter(({ makes }) => makes),
  ];
  const named = (...kinds: string[]) =>
    new Set(all.filter(({ kind }) => kinds.includes(kind)).map(({ name }) => name));
  return {
    label: named("label"),
    type: named("type"),
    "label or type": named("label", "type"),
    property: named("property"),
  };
}

function describeUnknown(
  { kind, name }: Mention,
  known: Record<Kind, Set<string>>,
): { message: string; fix?: string } {
  const lack = `The graph has no ${NOUNS[kind]} ${quoteName(name)}.`;
  const likely = likeliest(name, known[kind]);
  if (likely !== undefined)
    return { message: `${lack} Did you mean ${quoteName(likely)}?`, fix: quoteName(likely) };
  if (kind === "property" || !known["label or type"].has(name)) return { message: lack };
  return { message: `${lack} That is ${kind === "label" ? "an edge type" : "a label"}.` };
}

/** The nearest name, if a third of the letters at most differ. */
function likeliest(name: string, candidates: Set<string>): string | undefined {
  let [best, least] = [undefined as string | undefined, Math.min(Math.floor(name.length / 3), 3) + 1];
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - name.length) >= least) continue;
    const distance = editDistance(name.toLowerCase().slice(0, 100), candidate.toLowerCase().slice(0, 100));
    if (distance < least) [best, least] = [candidate, distance];
  }
  return best;
}

/** Two letters that have changed places count as one slip. */
function editDistance(a: string, b: string): number {
  const rows = [Array.from({ length: b.length + 1 }, (_, j) => j)];
  const at = (i: number, j: number) => rows[i]?.[j] ?? Infinity;
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    rows.push(row);
    for (let j = 1; j <= b.length; j++) {
      const swap = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? at(i - 2, j - 2) + 1 : Infinity;
      row.push(
        Math.min(at(i - 1, j) + 1, at(i, j - 1) + 1, at(i - 1, j - 1) + Number(a[i - 1] !== b[j - 1]), swap),
      );
    }
  }
  return at(a.length, b.length);
}
