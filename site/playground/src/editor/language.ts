// Colours Cypher and SQL. It only guesses at tokens: the engine's lexer decides what a script means.
import { StreamLanguage, StringStream } from "@codemirror/language";
import { EditorState } from "@codemirror/state";
import { tags } from "@lezer/highlight";
import { type Dialect, KEYWORDS } from "./words";

const WORD = /^[\p{L}_][\p{L}\p{N}_]*/u;
const PARAMETER = /^\$([\p{L}\p{N}_]+|(`[^`]*`)+)/u;
const NUMBER = /^(0x[\da-f]+|0o[0-7]+|(\d+(\.\d+)?|\.\d+)(e[+-]?\d+)?)/i;
const LITERAL = /^(true|false|null)$/i;
const PREAMBLE = /^(EXPLAIN(\s+ANALYZE)?|PREPARE\s+\w+.*?\sAS)\b/i;
/** The usual ways for a statement of SQL to start. The whole rule is the lexer's IsSQL. */
const SQL_STARTS = [
  /\(*\s*(SELECT|VALUES|TABLE|UPDATE|COPY|ALTER|TRUNCATE|GRANT|REVOKE|INSERT\s+INTO|DELETE\s+FROM)\b/,
  /WITH\s+(RECURSIVE\b|\w+\s*(\([^()]*\)\s*)?\bAS\s*(\(|(NOT\s+)?MATERIALIZED\s*\())/,
  /(CREATE(\s+OR\s+REPLACE)?|DROP)\s+(TABLE|VIEW|PROPERTY|EXTENSION)\b(?!\s*=)/,
  /(CREATE|DROP)\s+(UNIQUE\s+INDEX|INDEX\s+(\w+\s+)*ON\s+[\w"])/,
];
const SQL_START = new RegExp(`^(${SQL_STARTS.map(({ source }) => source).join("|")})`, "i");

export interface State {
  /** Absent until a statement's first word. */
  dialect: Dialect | undefined;
  /** Within the $$ that hold Cypher in a SQL statement. */
  embedded: boolean;
  /** What ends the string, quoted name or comment that is open. */
  closer: string;
  /** The brackets that are open, innermost last. A colon in braces follows a key, not a variable. */
  brackets: string;
  /** The last token if it was punctuation or a keyword, and ":" after each | of a list of labels. */
  previous: string;
}

const START: State = { dialect: undefined, embedded: false, closer: "", brackets: "", previous: "" };

const colouring = StreamLanguage.define<State>({
  startState: () => ({ ...START }),
  languageData: {
    closeBrackets: { brackets: ["(", "[", "{", "'", '"', "`"] },
  },
  tokenTable: { call: tags.function(tags.variableName), parameter: tags.special(tags.variableName) },
  token,
});

/** The sign that the key for comments adds and removes. It is worked out only when that key asks. */
const commentSign = EditorState.languageData.of((state, position) => [
  {
    get commentTokens() {
      const { text, to } = state.doc.lineAt(position);
      const present = /^\s*(--|\/\/)/.exec(text)?.[1];
      const upTo = state.sliceDoc(0, Math.min(to, LONGEST_SCANNED)).replace(/;\s*$/, "");
      return { line: present ?? (scan(upTo).state.dialect === "sql" ? "--" : "//") };
    },
  },
]);

export const language = [colouring, commentSign];

export interface Token {
  text: string;
  style: string | null;
  /** Its offset in the script. */
  from: number;
}

/** `scan` reads from the start at each keystroke, which past this would be felt. */
export const LONGEST_SCANNED = 200_000;

/** The tokens of each statement, the state at the end, and whether that is within a comment or quotes. */
export function scan(script: string): { statements: Token[][]; state: State; quoted: boolean } {
  let inLineComment = false;
  const state = { ...START };
  const statements: Token[][] = [[]];
  let lineStart = 0;
  for (const line of script.split("\n")) {
    inLineComment = false;
    for (const stream = new StringStream(line, 2, 2); !stream.eol(); stream.start = stream.pos) {
      const style = token(stream, state);
      const text = stream.current();
      inLineComment = style === "comment" && /^(\/\/|--)/.test(text);
      if (text === ";" && !style) statements.push([]);
      else if (text.trim() && style !== "comment")
        statements.at(-1)?.push({ text, style, from: lineStart + stream.start });
    }
    lineStart += line.length + 1;
  }
  return { statements, state, quoted: inLineComment || state.closer !== "" };
}

function token(stream: StringStream, state: State): string | null {
  if (state.closer) return quoted(stream, state);
  if (stream.eatSpace()) return null;
  if (stream.match(/^\/\/.*/) || (state.dialect !== "cypher" && stream.match(/^--.*/))) return "comment";
  if (stream.match(/^(\/\*|['"`])/)) {
    state.closer = stream.current() === "/*" ? "*/" : stream.current();
    if (state.closer !== "*/") state.previous = "";
    return quoted(stream, state);
  }
  if (!state.dialect) {
    if (stream.match(PREAMBLE)) return "keyword";
    state.dialect = stream.match(SQL_START, false) ? "sql" : "cypher";
  }
  const { previous } = state;
  state.previous = "";
  if ((state.embedded || state.dialect === "sql") && stream.match("$$")) {
    state.embedded = !state.embedded;
    state.dialect = state.embedded ? "cypher" : "sql";
    return "string";
  }
  if (stream.match(/^(\.\.|::)/)) return null;
  if (stream.match(NUMBER)) return "literal";
  if (stream.match(PARAMETER)) return "parameter";
  if (stream.match(WORD)) return word(stream, state, previous);

  const sign = stream.next() ?? "";
  state.previous = sign === "|" && previous === "label" ? ":" : sign;
  if ("([{".includes(sign)) state.brackets += sign;
  if (")]}".includes(sign)) state.brackets = state.brackets.slice(0, -1);
  if (sign === ";" && !state.embedded) Object.assign(state, START);
  return null;
}

function word(stream: StringStream, state: State, previous: string): string {
  const text = stream.current().toUpperCase();
  const inMap = state.brackets.endsWith("{");
  const isCalled = stream.peek() === "(";
  if (previous === ".") return isCalled ? "call" : "propertyName";
  if (inMap && stream.match(/^\s*:/, false)) return "propertyName";
  if (LITERAL.test(text)) return "literal";
  const afterIs = previous === "IS" && state.dialect === "sql" && !KEYWORDS.sql.has(text);
  if ((previous === ":" && !inMap) || afterIs) {
    state.previous = "label";
    return "typeName";
  }
  const isAlias = previous === "AS" && text !== "SELECT";
  if (isAlias || !KEYWORDS[state.dialect ?? "cypher"].has(text)) return isCalled ? "call" : "variableName";
  state.previous = text;
  return "keyword";
}

function quoted(stream: StringStream, state: State): string {
  const isSql = state.dialect === "sql";
  const isName = state.closer === (isSql ? '"' : "`");
  const style = state.closer === "*/" ? "comment" : isName ? "name" : "string";
  while (!stream.eol()) {
    if (isName && stream.match(state.closer.repeat(2))) continue;
    if (stream.match(state.closer)) {
      state.closer = "";
      break;
    }
    if (stream.next() === "\\" && style === "string" && !isSql) stream.next();
  }
  return style;
}
