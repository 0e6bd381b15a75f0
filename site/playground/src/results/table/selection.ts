/** The row of the columns' names, which can be selected and copied as any other. */
export const HEADER = -1;

export interface Cell {
  row: number;
  column: number;
}

/** The rectangle between two cells. The keyboard moves the cursor. */
export interface Selection {
  anchor: Cell;
  cursor: Cell;
  /** Stretches it to the table's sides, to its top and bottom, or to all four. */
  whole?: "rows" | "columns" | "table";
}

/** All four edges are within the range. */
export interface Range {
  top: number;
  bottom: number;
  left: number;
  right: number;
}

export interface Extent {
  rows: number;
  columns: number;
}

const CORNER = { row: HEADER, column: 0 };
export const EVERYTHING: Selection = { anchor: CORNER, cursor: CORNER, whole: "table" };

export function rangeOf({ anchor, cursor, whole }: Selection, { rows, columns }: Extent): Range {
  const isTall = whole === "columns" || whole === "table";
  const isWide = whole === "rows" || whole === "table";
  return {
    top: isTall ? HEADER : Math.min(anchor.row, cursor.row),
    bottom: isTall ? rows - 1 : Math.max(anchor.row, cursor.row),
    left: isWide ? 0 : Math.min(anchor.column, cursor.column),
    right: isWide ? columns - 1 : Math.max(anchor.column, cursor.column),
  };
}

export function holds({ top, bottom, left, right }: Range, row: number, column: number): boolean {
  return row >= top && row <= bottom && column >= left && column <= right;
}

/** Where a key takes the cursor, if it is one that moves it. With Ctrl or ⌘, an arrow goes to the edge. */
export function moved(from: Cell, event: KeyboardEvent, extent: Extent, page: number): Cell | undefined {
  const stride = event.ctrlKey || event.metaKey ? Infinity : 1;
  const moves: Record<string, [down: number, right: number]> = {
    ArrowDown: [stride, 0],
    ArrowUp: [-stride, 0],
    ArrowRight: [0, stride],
    ArrowLeft: [0, -stride],
    PageDown: [page, 0],
    PageUp: [-page, 0],
    End: [Infinity, 0],
    Home: [-Infinity, 0],
  };
  const move = moves[event.key];
  if (!move) return undefined;
  const [down, right] = move;
  // A leap stops at the first row, and only a step goes on to the header.
  const highest = down < -1 ? 0 : HEADER;
  return {
    row: Math.min(Math.max(from.row + down, highest), extent.rows - 1),
    column: Math.min(Math.max(from.column + right, 0), extent.columns - 1),
  };
}
