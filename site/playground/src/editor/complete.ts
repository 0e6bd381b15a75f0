import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import type { Catalog } from "../session/catalog";
import { quoteName, quoteSqlName } from "../session/quote";
import { LONGEST_SCANNED, type State, scan, type Token } from "./language";
import { PHRASES, SQL_RESERVED } from "./words";

const WORD = /[\p{L}_][\p{L}\p{N}_]*$/u;

/** Offers what can stand at the cursor: from the language, the live schema, and the statement itself. */
export function complete(context: CompletionContext, catalog: Catalog): CompletionResult | null {
  // It is asked a moment after the keystroke, by when the visitor may have pressed Run.
  if (context.pos > LONGEST_SCANNED || !context.view?.hasFocus) return null;
  const from = context.matchBefore(WORD)?.from ?? context.pos;
  const before = context.state.sliceDoc(0, from);
  const { statements, state, quoted } = scan(before);
  if (quoted || /[\d$]$/.test(before)) return null;
  const tokens = statements.at(-1) ?? [];
  const wanted = afterSign(state, tokens, catalog);
  if (!wanted && from === context.pos && !context.explicit) return null;
  return { from, options: wanted ?? anywhere(state, tokens, catalog), validFor: /^[\p{L}\p{N}_]*$/u };
}

/** What a colon, a dot or a brace calls for, if one comes before the cursor. */
function afterSign(state: State, tokens: Token[], catalog: Catalog): Completion[] | undefined {
  const bracket = state.brackets.at(-1);
  if (state.previous === ":" && bracket !== "{")
    return schemaNames(catalog, bracket === "[" ? "type" : "label");
  if (state.previous === ".") {
    const owner = tokens.at(-2)?.text ?? "";
    const members = routines(catalog)
      .filter(({ label }) => label.startsWith(`${owner}.`))
      .map((routine) => ({ ...routine, label: routine.label.slice(owner.length + 1) }));
    if (members.length > 0) return members;
    return state.dialect === "sql" ? columns(catalog, tokens) : keys(catalog, labelOf(owner, tokens));
  }
  const brace = tokens.findLastIndex(({ text }) => text === "{");
  const label = tokens[brace - 1];
  const atKey = bracket === "{" && (state.previous === "{" || state.previous === ",");
  return atKey && label?.style === "typeName" ? keys(catalog, label.text) : undefined;
}

function anywhere({ dialect = "cypher", previous }: State, tokens: Token[], catalog: Catalog): Completion[] {
  if (previous === "USE") return catalog.graphs.map(({ name }) => named(name, "graph"));
  if (previous === "CALL") return routines(catalog).filter(({ type }) => type === "procedure");
  const phrases = PHRASES[dialect].map((label) => ({ label, type: "keyword" }));
  if (tokens.length === 0) return phrases;
  if (tokens.length === 1 && ["SET", "RESET", "SHOW"].includes(previous)) {
    const shown = phrases.filter(({ label }) => label.startsWith(`${previous} `));
    const rest = shown.map((phrase) => ({ ...phrase, label: phrase.label.slice(previous.length + 1) }));
    return [...schemaNames(catalog, "setting"), ...rest];
  }
  const variables = new Set(tokens.filter(({ style }) => style === "variableName").map(({ text }) => text));
  const tables = catalog.tables.map(({ name }) => sqlNamed(name, "table"));
  if (dialect === "sql" && ["FROM", "JOIN", "INTO", "UPDATE", "TABLE", "REFERENCES"].includes(previous)) {
    return [...tables, ...phrases.filter(({ label }) => label === "GRAPH_TABLE" || label.startsWith("IF "))];
  }
  return [
    ...(dialect === "sql"
      ? [...tables, ...columns(catalog, tokens)]
      : Array.from(variables, (label) => ({ label, type: "variable", boost: 2 }))),
    ...phrases,
    ...routines(catalog).filter(({ type }) => type === "function"),
  ];
}

function labelOf(variable: string, tokens: Token[]): string | undefined {
  const at = tokens.findIndex(({ text }, i) => text === variable && tokens[i + 2]?.style === "typeName");
  return at < 0 ? undefined : tokens[at + 2]?.text;
}

/** The keys of a label, or if it has none or is not known, of the whole graph. */
function keys(catalog: Catalog, label: string | undefined): Completion[] {
  const own = catalog.labels.find((entry) => entry.label === label)?.properties ?? [];
  return own.length > 0 ? own.map((key) => named(key, "property")) : schemaNames(catalog, "property");
}

/** The columns of the tables that the statement names, or until it names one, of all. */
function columns({ tables }: Catalog, tokens: Token[]): Completion[] {
  const mentioned = tables.filter(({ name }) => tokens.some(({ text }) => text.toLowerCase() === name));
  const names = new Set((mentioned.length > 0 ? mentioned : tables).flatMap((table) => table.columns));
  return Array.from(names, (name) => sqlNamed(name, "column"));
}

function routines({ names }: Catalog): Completion[] {
  return names
    .filter(({ kind }) => kind === "function" || kind === "procedure")
    .map(({ kind, name, signature, help }) => ({
      label: name,
      type: kind,
      detail: signature?.slice(name.length),
      info: help,
      boost: -1,
    }));
}

function schemaNames({ names }: Catalog, wanted: string): Completion[] {
  return names
    .filter(({ kind }) => kind === wanted)
    .map(({ name, help }) => ({ ...named(name, wanted), info: help }));
}

function named(name: string, type: string): Completion {
  return { label: name, apply: quoteName(name), type };
}

function sqlNamed(name: string, type: string): Completion {
  return { label: name, apply: quoteSqlName(name, SQL_RESERVED), type, boost: 1 };
}
