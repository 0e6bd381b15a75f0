const MOST_CHARACTERS = 24;

const threeDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

/** A number for a legend. Years and ids keep every digit, and need no commas to be read. */
export function figure(value: number): string {
  return Number.isInteger(value) || Math.abs(value) >= 1000
    ? String(Math.round(value))
    : threeDigits.format(value);
}

/** One short line, without the characters that an SVG file cannot hold. */
export function printable(text: string): string {
  const characters = Array.from(text.slice(0, 4 * MOST_CHARACTERS).replace(/[\p{Cc}\ufffe\uffff]/gu, " "));
  return characters.length > MOST_CHARACTERS
    ? `${characters.slice(0, MOST_CHARACTERS - 1).join("")}…`
    : characters.join("");
}

/** Close enough for keeping captions apart, and needs no layout. */
export function textWidth(text: string, fontSize: number): number {
  return (
    fontSize *
    (0.56 * text.length +
      0.12 * (text.match(/[A-Z_]/g)?.length ?? 0) +
      0.5 * (text.match(/[\u1100-\ud7ff]/g)?.length ?? 0))
  );
}
