// The order of a sorted column: numbers by value, text by the alphabet, and temporals by time.
import { Point, TypedText, type Value } from "ebbgraph";
import { cellText } from "../../values/text";
import { isFiniteNumber, isNumberType, typeOf } from "../../values/types";

/** Keys compare by group, then by number, then by the rest. Values of different types do not mingle. */
export interface SortKey {
  group: string;
  number: number;
  rest: string | SortKey[];
}

const NUMBERS = "0";
const TEXT = "1";
/** Maps, vertices, edges and paths are ordered by this much of their text. */
const COMPARED_CHARACTERS = 400;

const MOMENT =
  /^(?:([+-]?\d{4,})-(\d\d)-(\d\d))?T?(?:(\d\d):(\d\d)(?::(\d\d)(\.\d+)?)?)?(?:([+-])(\d\d):(\d\d)(?::(\d\d))?)?/;
const DURATION = /^P(?:(.+?)Y)?(?:([^T]+?)M)?(?:(.+?)D)?(?:T(?:(.+?)H)?(?:(.+?)M)?(?:(.+?)S)?)?$/;
/** The seconds in each part of a duration, with the calendar's average year and month. */
const PART_SECONDS = [31_556_952, 2_629_746, 86_400, 3600, 60, 1];

const alphabet = new Intl.Collator("en");

export function sortKey(value: Value): SortKey {
  const type = typeOf(value);
  if (typeof value === "string") return { group: TEXT, number: 0, rest: value };
  if (typeof value === "number") return { group: NUMBERS, number: value, rest: "" };
  if (isNumberType(type)) return numberKey(value, type);
  if (Array.isArray(value)) return { group: type, number: 0, rest: value.map(sortKey) };
  if (value instanceof Point) {
    const rest = [value.x, value.y, value.z ?? 0].map(sortKey);
    return { group: type, number: value.srid, rest };
  }
  if (value instanceof TypedText) return type === "duration" ? durationKey(value) : momentKey(value);
  return { group: type, number: 0, rest: cellText(value, COMPARED_CHARACTERS) };
}

export function compareKeys(a: SortKey, b: SortKey): number {
  if (a.group !== b.group) return compare(a.group, b.group);
  if (a.number !== b.number) return compare(a.number, b.number);
  if (a.rest === b.rest) return 0;
  if (typeof a.rest !== "string") return compareLists(a.rest, b.rest as SortKey[]);
  return a.group === NUMBERS
    ? compareDigits(a.rest, b.rest as string)
    : alphabet.compare(a.rest, b.rest as string);
}

function compare<T>(a: T, b: T): number {
  return a < b ? -1 : Number(a > b);
}

function compareLists(a: SortKey[], b: SortKey[]): number {
  for (let i = 0; i < Math.min(a.length, b.length); i++) {
    const order = compareKeys(a[i] as SortKey, b[i] as SortKey);
    if (order !== 0) return order;
  }
  return a.length - b.length;
}

/** A wide integer or a numeric keeps its digits, which tell it from others that round to the same float. */
function numberKey(value: Value, type: string): SortKey {
  const text = String(value);
  if (text === "NaN") return { group: `${NUMBERS}NaN`, number: 0, rest: "" };
  return {
    group: NUMBERS,
    number: Number(text),
    rest: type !== "float" && isFiniteNumber(value) ? text : "",
  };
}

function compareDigits(a: string, b: string): number {
  if (a === "" || b === "") return 0;
  const scaled = (text: string) => {
    const [whole, fraction = ""] = text.split(".");
    return BigInt(whole + fraction.padEnd(Math.max(a.length, b.length), "0"));
  };
  return compare(scaled(a), scaled(b));
}

/** Date.parse reads no bare time, no offset with seconds, and no year past 275,760. */
function momentKey({ type, text }: TypedText): SortKey {
  const parts = MOMENT.exec(text) ?? [];
  const part = (index: number) => Number(parts[index] ?? 0);
  const seconds = (from: number) => 3600 * part(from) + 60 * part(from + 1) + part(from + 2);
  // The calendar repeats every 400 years, which are 146,097 days.
  const cycles = Math.floor(part(1) / 400);
  const day = Date.UTC(2000 + part(1) - 400 * cycles, part(2) - 1, part(3)) / 86_400_000 + 146_097 * cycles;
  const offset = parts[8] === "-" ? -seconds(9) : seconds(9);
  const fraction = { group: NUMBERS, number: part(7), rest: "" };
  return { group: type, number: 86_400 * day + seconds(4) - offset, rest: [fraction] };
}

function durationKey({ type, text }: TypedText): SortKey {
  const parts = DURATION.exec(text) ?? [];
  const number = PART_SECONDS.reduce((sum, seconds, i) => sum + seconds * Number(parts[i + 1] ?? 0), 0);
  return { group: type, number, rest: "" };
}
