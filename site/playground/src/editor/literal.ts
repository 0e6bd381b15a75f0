// Reads a Cypher literal, of which JSON is one spelling. Nothing is evaluated, so a field can be read at each keystroke.
import { type Params, TypedText } from "ebbgraph";
import { unquoteName } from "../session/quote";

export type Literal = Params[string];

/** The engine's own limit. */
const MOST_DEPTH = 200;
const STRING = /'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*"/sy;
const NAME = /[\p{L}_][\p{L}\p{N}_]*|(?:`[^`]*`)+/uy;
const NUMBER = /-?(?:0x[\da-f]+|0o[0-7]+|(?:(?:0|[1-9]\d*)(?:\.\d+)?|\.\d+)(?:e[+-]?\d+)?)/iy;
const TEMPORAL = /(?:date|(?:local)?(?:date)?time|duration)(?=\s*\()/iy;
const ESCAPES: Record<string, string> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t" };

/** Throws a SyntaxError that says what was expected, and where. */
export function readLiteral(text: string): Literal {
  const reader = new Reader(text);
  const value = reader.value(0);
  reader.expect(/$/y, "the end");
  return value;
}

class Reader {
  #offset = 0;

  constructor(readonly text: string) {}

  value(depth: number): Literal {
    if (depth > MOST_DEPTH) throw new SyntaxError(`lists and maps are nested more than ${MOST_DEPTH} deep`);
    if (this.#take(/\[/y)) return this.#items(/\]/y, "]", () => this.value(depth + 1));
    if (this.#take(/\{/y)) return Object.fromEntries(this.#items(/\}/y, "}", () => this.#entry(depth + 1)));
    const word = this.#take(/(?:true|false|null)\b/iy);
    if (word) return JSON.parse(word.toLowerCase());
    const temporal = this.#take(TEMPORAL);
    if (temporal) return this.#temporal(temporal.toLowerCase());
    if (this.#take(/point\s*\(/iy)) return this.#point(depth);
    const string = this.#take(STRING);
    const text = string ? stringValue(string) : this.expect(NUMBER, "a value");
    if (this.#take(/::\s*numeric\b/iy)) return new TypedText("numeric", text);
    return string ? text : numberValue(text);
  }

  expect(pattern: RegExp, wanted: string): string {
    const token = this.#take(pattern);
    if (token !== undefined) return token;
    const rest = Array.from(this.text.slice(this.#offset, this.#offset + 24)).slice(0, 12);
    throw new SyntaxError(`expected ${wanted} ${rest.length > 0 ? `at “${rest.join("")}”` : "at the end"}`);
  }

  #items<Item>(close: RegExp, closeText: string, read: () => Item): Item[] {
    if (this.#take(close)) return [];
    const items = [read()];
    while (this.#take(/,/y)) items.push(read());
    this.expect(close, `a comma or ${closeText}`);
    return items;
  }

  #entry(depth: number): [string, Literal] {
    const quoted = this.#take(STRING);
    const key = quoted ? stringValue(quoted) : unquoteName(this.expect(NAME, "a key"));
    this.expect(/:/y, "a colon");
    return [key, this.value(depth)];
  }

  #temporal(type: string): TypedText {
    this.expect(/\(/y, "(");
    const text = stringValue(this.expect(STRING, "a string"));
    this.expect(/\)/y, ")");
    return new TypedText(type, text);
  }

  /** The engine reads the fields, so that it alone knows their rules. */
  #point(depth: number): TypedText {
    const start = this.#offset;
    this.value(depth + 1);
    const fields = this.text.slice(start, this.#offset);
    this.expect(/\)/y, ")");
    return new TypedText("point", fields);
  }

  /** Passes any spaces, and then the token if it is there. */
  #take(pattern: RegExp): string | undefined {
    while (/\s/.test(this.text.charAt(this.#offset))) this.#offset++;
    pattern.lastIndex = this.#offset;
    const token = pattern.exec(this.text)?.[0];
    this.#offset += token?.length ?? 0;
    return token;
  }
}

/** An integer keeps all 64 bits, and 1.0 stays a float. */
function numberValue(text: string): bigint | TypedText {
  if (!/x/i.test(text) && /[.e]/i.test(text)) {
    if (!Number.isFinite(Number(text))) throw new RangeError(`${text} is too large for a float`);
    return new TypedText("float", text);
  }
  const integer = text.startsWith("-") ? -BigInt(text.slice(1)) : BigInt(text);
  if (BigInt.asIntN(64, integer) !== integer) throw new RangeError(`${text} does not fit a 64-bit integer`);
  return integer;
}

function stringValue(token: string): string {
  return token.slice(1, -1).replace(/\\(u[\da-fA-F]{4}|U[\da-fA-F]{8}|.)/gs, (whole, code: string) => {
    if (code.length > 1) return String.fromCodePoint(Number.parseInt(code.slice(1), 16));
    const character = "\\'\"`/".includes(code) ? code : ESCAPES[code.toLowerCase()];
    if (character === undefined) throw new SyntaxError(`${whole} is not an escape`);
    return character;
  });
}
