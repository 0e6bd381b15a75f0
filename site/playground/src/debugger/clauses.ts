// Finds an operator's clause in the text. The engine says where a clause starts, and the editor's tokens where it ends.
import type { ScriptStatement, TracedOperator } from "ebbgraph";
import { scan, type Token } from "../editor/language";
import type { Span } from "../editor/marks";
import { textBefore } from "../session/place";

const words = (list: string) => new Set(list.split(" "));

const CYPHER_STARTS = words(
  "MATCH OPTIONAL UNWIND WITH RETURN CREATE MERGE ON SET REMOVE DELETE DETACH FOREACH CALL LOAD UNION",
);
const BEFORE_OTHER_WITH = words("STARTS ENDS CSV");
const SQL_CLAUSES = words("SELECT FROM INSERT UPDATE VALUES");
const SQL_ENDS = words("UNION INTERSECT EXCEPT");
const AFTER_FROM = words("GROUP HAVING WINDOW ORDER LIMIT OFFSET FETCH RETURNING");
const CALLS = words("GRAPH_TABLE CYPHER");

/** For each operator, the stretches of the statement's text that it comes from. */
export function clausesOf({ text }: ScriptStatement, operators: TracedOperator[]): Span[][] {
  const tokens = scan(text).statements.flat();
  const bytes = new TextEncoder().encode(text);
  const clauses: Span[][] = [];
  for (const { clause, offset, parent } of operators) {
    const from = new TextDecoder().decode(bytes.subarray(0, offset)).length;
    const start = tokens.findIndex((token) => token.from === from);
    const spans = start < 0 ? [] : spansOf(clause.toUpperCase().split(" "), outermost(tokens.slice(start)));
    // A pattern in a condition has no keyword, and the text of a view or a prepared statement is elsewhere.
    clauses.push(spans.length > 0 ? spans : (clauses[parent] ?? []));
  }
  return clauses;
}

/** A word, or all that is within a pair of brackets. */
interface Item extends Span {
  word: string;
  isKeyword: boolean;
}

/** The items from the first token up to the end of whatever that is within. */
function outermost(tokens: Token[]): Item[] {
  const items: Item[] = [];
  let depth = 0;
  for (const { text, style, from } of tokens) {
    const [to, last] = [from + text.length, items.at(-1)];
    const closes = style === null && ")]}".includes(text);
    if (depth === 0 && (closes || text === "$$")) break;
    if (depth > 0 && last) last.to = to;
    else items.push({ from, to, word: text.toUpperCase(), isKeyword: style === "keyword" });
    if (style === null && "([{".includes(text)) depth++;
    if (closes) depth--;
  }
  return items;
}

function spansOf(keyword: string[], items: Item[]): Span[] {
  const [first = "", opening = ""] = [keyword[0], items[0]?.word];
  const isSql = SQL_CLAUSES.has(first) || (first === "DELETE" && items[1]?.word === "FROM");
  // SQL's FROM is placed where its statement starts.
  if (first === "FROM" ? !/^(SELECT|UPDATE|DELETE)$/.test(opening) : opening !== first) return [];
  const find = (from: number, test: (item: Item, index: number) => boolean) => {
    const found = items.findIndex((item, index) => index >= from && item.isKeyword && test(item, index));
    return found < 0 ? items.length : found;
  };
  const span = (from: number, to: number): Span[] =>
    from < to ? [{ from: (items[from] as Item).from, to: (items[to - 1] as Item).to }] : [];

  if (CALLS.has(first)) return span(0, Math.min(2, items.length));
  if (!isSql) {
    const isOtherWith = (index: number) => BEFORE_OTHER_WITH.has(items[index - 1]?.word ?? "");
    const last = keyword.findLastIndex((word, index) => items[index]?.word === word);
    // The SET of ON CREATE SET belongs to that clause.
    const body = first === "ON" ? 3 : last + 1;
    const end = find(body, ({ word }, index) => CYPHER_STARTS.has(word) && !isOtherWith(index));
    return span(0, end);
  }
  const end = find(1, ({ word }) => SQL_ENDS.has(word));
  if (first === "INSERT" || first === "VALUES") return span(0, end);
  const from = Math.min(
    end,
    find(opening === "DELETE" ? 2 : 1, ({ word }) => word === "FROM" || word === "WHERE"),
  );
  const rest = Math.min(
    end,
    find(from, ({ word }) => AFTER_FROM.has(word)),
  );
  if (first !== "FROM") return [...span(0, from), ...span(rest, end)];
  return from < rest ? span(from, rest) : span(0, end);
}

/** Where a statement starts in the script, unless it has been edited or moved since it ran. */
export function placeIn(script: string, statement: ScriptStatement): number | undefined {
  const start = textBefore(script, statement).length;
  return script.startsWith(statement.text, start) ? start : undefined;
}
