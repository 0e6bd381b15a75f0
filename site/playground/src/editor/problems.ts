import type { Action, Diagnostic } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import type { Ebb } from "ebbgraph";
import { describe } from "../session/describe";
import { type Place, placeInScript } from "../session/place";

/** The script is checked at every pause in typing, so a very long one waits until it is run. */
const MOST_CHARACTERS = 500_000;

export interface Problem {
  message: string;
  place: Place;
  /** The script runs all the same. */
  isWarning?: boolean;
  /** What was probably meant in place of the token. */
  fix?: string;
}

/** The errors that the engine finds in a script without running it. They are the ones for which Run refuses it. */
export async function findProblems(database: Ebb, script: string): Promise<Problem[]> {
  if (script.length > MOST_CHARACTERS) return [];
  return (await database.checkScript(script)).flatMap(({ error, ...statement }) => {
    const place = placeInScript(statement, error);
    return place ? { message: describe(error), place } : [];
  });
}

/** Underlines the token at a problem's place, which counts code points where the editor counts units. */
export function underline(doc: Text, { message, place, isWarning, fix }: Problem): Diagnostic {
  const line = doc.line(Math.min(place.line, doc.lines));
  const before = Array.from(line.text)
    .slice(0, place.column - 1)
    .join("");
  const token = /^(\$?(`[^`]*`)+|[\p{L}\p{N}_$]+|\S)/u.exec(line.text.slice(before.length))?.[0];
  // An error at the end of a statement has no token under it, so take the character before.
  const from = Math.max(0, line.from + before.length - (token ? 0 : 1));
  const to = Math.min(doc.length, from + (token?.length ?? 1));
  return {
    from,
    to,
    severity: isWarning ? "warning" : "error",
    message,
    actions: fix ? [replacement(fix)] : [],
  };
}

function replacement(insert: string): Action {
  return {
    name: `Use ${insert}`,
    apply: (view, from, to) => view.dispatch({ changes: { from, to, insert } }),
  };
}
