import { invalidArgument } from "./error.js";

const DATE = /([+-]?\d{4,})-(\d\d)-(\d\d)/.source;
const TIME = /T(\d\d):(\d\d)(?::(\d\d)(?:\.(\d+))?)?/.source;
const ZONE = /(?:Z|([+-])(\d\d):(\d\d)(?::(\d\d))?)(?:\[.+\])?/.source;
/** `Date.parse` takes neither a zone's name, nor an offset with seconds, nor a year of five digits. */
const MOMENT = new RegExp(`^${DATE}(?:${TIME}(?:${ZONE})?)?$`);

/** Reads the engine's text of a temporal that has a date. One with no zone is taken to be in UTC. */
export function parseDate(type: string, text: string): Date {
  const match = MOMENT.exec(text);
  if (!match) throw invalidArgument(`the ${type} ${text} names no moment, so it has no Date`);
  const part = (group: number) => Number(match[group] ?? 0);
  const milliseconds = Number((match[7] ?? "").padEnd(3, "0").slice(0, 3));
  const offsetSeconds = (match[8] === "-" ? -1 : 1) * (part(9) * 3600 + part(10) * 60 + part(11));

  const date = new Date(0);
  date.setUTCFullYear(part(1), part(2) - 1, part(3)); // Date.UTC would add 1900 to the years up to 99
  date.setUTCHours(part(4), part(5), part(6) - offsetSeconds, milliseconds);
  if (Number.isNaN(date.getTime()))
    throw invalidArgument(`the ${type} ${text} is beyond the range of a Date`);
  return date;
}
