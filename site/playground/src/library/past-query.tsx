import { parameterText } from "../editor/parameters";
import type { Remembered } from "./library";

const time = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const day = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });

/** A query that has no name, shown by its start, its time and its parameters' values. */
export function PastQuery({ entry, onOpen }: { entry: Remembered; onOpen(): void }) {
  const values = Object.entries(entry.parameters ?? {}).map(
    ([name, field]) => `${parameterText(name)} = ${field}`,
  );
  const about = [when(entry.at), values.join(", ").slice(0, 80)].filter(Boolean).join(" · ");
  return (
    <button type="button" class="row past" onClick={onOpen}>
      <code>{gist(entry.script)}</code>
      <span class="hint">{about}</span>
    </button>
  );
}

/** The start of a script, past its opening comments. */
function gist(script: string): string {
  return (script.replace(/^(\s*(\/\/|--).*\n)+/, "").trim() || script).slice(0, 120);
}

function when(at: number): string {
  if (at === 0) return "";
  return (new Date(at).toDateString() === new Date().toDateString() ? time : day).format(at);
}
