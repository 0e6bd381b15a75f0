// Finds the labels, edge types and property keys that a Cypher statement names. It reads the editor's
// tokens and not a syntax tree, so it leaves out whatever it cannot be sure of.
import { unquoteName } from "../session/quote";
import type { Token } from "./language";

/** In `WHERE x:Name`, the name may be a label or a type. */
export type Kind = "label" | "type" | "label or type" | "property";

export interface Mention {
  kind: Kind;
  name: string;
  /** Its offset in the script. */
  from: number;
  /** Whether the statement may put the name in the graph, and does not just look for it. */
  makes: boolean;
}

export interface Mentions {
  mentions: Mention[];
  /** Whether it may write keys that it does not name, as `SET n = row` does. */
  makesAnyKey: boolean;
}

interface Scope {
  bracket: "" | "vertex" | "edge" | "properties" | "projection" | "braces" | "other";
  clause: string;
}

const CLAUSES = new Set(
  "MATCH WHERE RETURN WITH UNWIND CALL CREATE MERGE SET REMOVE DELETE FOREACH".split(" "),
);
const PATTERN_CLAUSES = ["MATCH", "CREATE", "MERGE"];
const WRITING_CLAUSES = ["CREATE", "MERGE", "SET"];

export function mentionsIn(tokens: Token[]): Mentions {
  const found: Mentions = { mentions: [], makesAnyKey: false };
  const outer: Scope[] = [];
  let scope: Scope = { bracket: "", clause: "" };
  /** The variables that patterns have bound to vertices and edges. */
  const entities = new Set<string>();
  let inLabels = false;
  // An index or a rule is often defined before its data is there.
  const defines =
    /^CREATE$/i.test(tokens[0]?.text ?? "") && tokens[1]?.text !== "(" && tokens[2]?.text !== "=";

  for (const [i, token] of tokens.entries()) {
    const near = (by: number) => tokens[i + by]?.text ?? "";
    const { bracket, clause } = scope;
    const inPattern = bracket === "vertex" || bracket === "edge";
    const writes = WRITING_CLAUSES.includes(clause);
    const mention = (kind: Kind, makes: boolean) =>
      found.mentions.push({ kind, name: unquoteName(token.text), from: token.from, makes: makes || defines });

    if (["(", "[", "{"].includes(token.text)) {
      outer.push(scope);
      scope = { bracket: bracketAt(token.text, tokens[i - 1], scope, entities), clause };
    } else if ([")", "]", "}"].includes(token.text)) {
      scope = outer.pop() ?? scope;
    } else if (token.style === "parameter") {
      found.makesAnyKey ||= writes && inPattern;
    } else if (!isName(token)) {
      const followsKey = isBraces(bracket) && ["{", ","].includes(near(-2));
      const joinsLabels = (token.text === "|" && inPattern) || token.text === "&" || token.text === "!";
      inLabels = token.text === ":" ? !followsKey : joinsLabels && (inLabels || isLast(found, tokens[i - 1]));
      continue;
    } else if (inLabels) {
      mention(
        bracket === "edge" ? "type" : bracket === "vertex" || writes ? "label" : "label or type",
        writes,
      );
    } else if (near(-1) === ".") {
      const isOfEntity = ["{", ","].includes(near(-2)) ? bracket === "projection" : entities.has(near(-2));
      const isSet = clause === "SET" && near(1) === "=";
      if (isSet || (isOfEntity && near(-3) !== "." && near(1) !== "(")) mention("property", isSet);
    } else if (near(1) === ":" && ["{", ","].includes(near(-1)) && isBraces(bracket)) {
      if (bracket === "properties") mention("property", writes);
    } else if (token.style === "keyword" && CLAUSES.has(token.text.toUpperCase())) {
      if (!/^(STARTS|ENDS)$/i.test(near(-1))) scope.clause = token.text.toUpperCase();
    } else if (/^AS$/i.test(near(-1)) || /^IN$/i.test(near(1))) {
      entities.delete(token.text);
    } else if (inPattern && ["(", "["].includes(near(-1))) {
      if (near(1) !== ".") entities.add(token.text);
    } else if (clause === "SET" && /^(SET|,)$/i.test(near(-1))) {
      found.makesAnyKey ||= ["=", "+", "["].includes(near(1));
    }
    inLabels = false;
  }
  return found;
}

function bracketAt(
  sign: string,
  before: Token | undefined,
  scope: Scope,
  entities: Set<string>,
): Scope["bracket"] {
  if (sign === "[") return before?.text === "-" ? "edge" : "other";
  const inPatterns = PATTERN_CLAUSES.includes(scope.clause);
  if (sign === "(")
    return inPatterns && before?.style !== "call" && scope.bracket !== "properties" ? "vertex" : "other";
  if (scope.bracket === "edge" || (scope.bracket === "vertex" && inPatterns)) return "properties";
  return entities.has(before?.text ?? "") ? "projection" : "braces";
}

function isBraces(bracket: Scope["bracket"]): boolean {
  return bracket === "properties" || bracket === "projection" || bracket === "braces";
}

function isName({ text, style }: Token): boolean {
  return style === "name" || (style !== "string" && /^[\p{L}_]/u.test(text));
}

/** Whether a token is the label or type that was found last. */
function isLast({ mentions }: Mentions, token: Token | undefined): boolean {
  const last = mentions.at(-1);
  return last !== undefined && last.from === token?.from && last.kind !== "property";
}
