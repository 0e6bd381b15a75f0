import "./excerpt.css";

/** The engine keeps this many characters before an error's place, and writes "..." for any more. */
const KEPT_BEFORE = 60;

/**
 * An error's excerpt, with a caret under the character at its column. The engine sets its own caret with
 * spaces, which line up in a terminal, but not under the fonts that a browser finds for Chinese or emoji.
 */
export function Excerpt({ excerpt, column = 1 }: { excerpt: string; column?: number }) {
  const characters = Array.from(excerpt.slice(0, excerpt.lastIndexOf("\n")));
  const at = column - 1 > KEPT_BEFORE ? KEPT_BEFORE + "...".length : column - 1;
  return (
    <pre class="excerpt">
      {characters.slice(0, at).join("")}
      <mark>{characters[at] ?? " "}</mark>
      {characters.slice(at + 1).join("")}
    </pre>
  );
}
