// Keeps the data that follows a COPY FROM STDIN out of the module, whose memory would grow to hold it and never shrink.
// This knows only the form that pg_dump writes. The engine reads any other from the statement's own text.
import type { ScriptStatement } from "./types.js";
import type { Request } from "./wire/messages.js";

const END = "\\.";
const PIECE_BYTES = 256 << 10;

interface Copy {
  /** Where its first line starts, where its data does, and where its END does. */
  start: number;
  data: number;
  end: number;
}

function findCopy(script: string, from: number): Copy | undefined {
  const lines = /^COPY [^(;\n][^;\n]*;\r?\n/gim;
  lines.lastIndex = from;
  for (let line = lines.exec(script); line; line = lines.exec(script)) {
    if (!/ FROM stdin\b/i.test(line[0]) || /\bbinary\b/i.test(line[0])) continue;
    const ends = /\n\\\.(?=[\r\n]|$)/g;
    ends.lastIndex = lines.lastIndex - 1;
    const end = ends.exec(script);
    return end ? { start: line.index, data: lines.lastIndex, end: end.index + 1 } : undefined;
  }
  return undefined;
}

function countLines(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** Has the engine cut a script without its data, and puts that back. */
export async function splitScript<T extends ScriptStatement>(
  script: string,
  split: (text: string) => Promise<{ statements?: T[] }>,
): Promise<T[]> {
  const copies: Copy[] = [];
  let hollow = "";
  let done = 0;
  for (let copy = findCopy(script, 0); copy; copy = findCopy(script, done)) {
    copies.push(copy);
    hollow += script.slice(done, copy.data);
    done = copy.end;
  }
  const { statements = [] } = await split(hollow + script.slice(done));
  let restored = 0;
  let lines = 0;
  for (const statement of statements) {
    statement.line += lines;
    const copy = copies[restored];
    if (!copy || statement.column !== 1 || statement.text !== script.slice(copy.start, copy.data) + END)
      continue;
    statement.text = script.slice(copy.start, copy.end + END.length);
    lines += countLines(script.slice(copy.data, copy.end));
    restored++;
  }
  // What looked like a COPY may have been within a string or a comment.
  return restored === copies.length ? statements : ((await split(script)).statements ?? []);
}

/** Takes the data out of a request to start a COPY. It returns what gives each step its piece, or nothing for another request. */
export function takeInput(request: Request): (() => Partial<Request>) | undefined {
  const { op, text = "" } = request;
  const copy = op === "start" && text.endsWith(END) && findCopy(text, 0);
  if (!copy || copy.start > 0 || copy.end + END.length < text.length) return undefined;
  request.text = text.slice(0, copy.data);
  request.has_input = true;
  let at = copy.data;
  return () => {
    const piece = new Uint8Array(PIECE_BYTES);
    // The piece is full before the slice's last unit, which may be half of a character.
    const rest = text.slice(at, Math.min(at + PIECE_BYTES + 1, copy.end));
    const { read, written } = new TextEncoder().encodeInto(rest, piece);
    at += read;
    return { input: piece.subarray(0, written), input_ended: at === copy.end };
  };
}
