import { areNumbers } from "../../values/types";

/** A column of text gives way down to this many characters before the table scrolls sideways. */
const LEAST_TEXT_WIDTH = 28;
const LEAST_PIXELS = 40;
/** The room, in characters, for the arrow of a sort, and for the type that follows a cell in a mixed column. */
const ARROW_WIDTH = 2;
const TYPE_WIDTH = 8;

/** What the table knows of a column from the rows so far. */
export class Column {
  /** The one type of its cells, "mixed", or empty if all are null. */
  type = "";
  /** Whether it holds numbers alone, which line up on the right. */
  numeric = false;
  /** The longest text that it has shown. It only grows, so that scrolling does not shake the table. */
  #characters = 0;

  constructor(readonly name: string) {}

  setTypes(types: ReadonlySet<string> = new Set()): void {
    const all = [...types];
    this.type = all.length > 1 ? "mixed" : (all[0] ?? "");
    this.numeric = areNumbers(types);
  }

  fit(text: string): void {
    this.#characters = Math.max(this.#characters, widthOf(text || "empty"));
  }

  /** Its track in the grid, given any width that the visitor chose. Otherwise a number is never cut short. */
  track(pixels: number | undefined): string {
    if (pixels !== undefined) return `${pixels}px`;
    const cells = this.#characters + (this.type === "mixed" ? TYPE_WIDTH : 0);
    const width = Math.max(cells, widthOf(this.name) + ARROW_WIDTH, this.type.length);
    const least = this.numeric ? Math.max(cells, LEAST_TEXT_WIDTH) : LEAST_TEXT_WIDTH;
    return `minmax(${padded(Math.min(width, least))}, ${padded(width)})`;
  }
}

export function padded(characters: number): string {
  return `calc(${characters}ch + 1.5rem + 2px)`;
}

/** The widths after a change to one. The others are fixed as they are, or they would give way under the pointer. */
export function resized(table: HTMLElement, column: number, by: number): number[] {
  return Array.from(table.querySelectorAll('th[scope="col"]'), (header, i) =>
    Math.max(LEAST_PIXELS, header.getBoundingClientRect().width + (i === column ? by : 0)),
  );
}

/** Scripts from U+1100 on, such as Chinese, and emoji take about two places each. */
function widthOf(text: string): number {
  return text.length + (text.match(/[\u1100-\ud7ff\uff01-\uff60]/g)?.length ?? 0);
}
