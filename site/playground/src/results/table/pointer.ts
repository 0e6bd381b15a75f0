import { useEffect, useRef } from "preact/hooks";
import { type Cell, EVERYTHING, HEADER, type Selection } from "./selection";

/** How often a drag that is held past an edge scrolls on. */
const SCROLL_MS = 50;
/** The column of the rows' numbers. */
export const MARGIN = -1;

interface Target {
  selection: Selection | undefined;
  /** The cell at a point of the window, or the nearest. Past an edge it is one that is out of view. */
  cellAt(x: number, y: number): Cell;
  onSelect(selection: Selection): void;
  /** A click or a tap, with no drag and no key held. */
  onTap(cell: Cell): void;
}

interface Press {
  start: Cell;
  /** Absent if the press selects nothing by itself: a finger's may be to scroll, and a header's to sort. */
  selection: Selection | undefined;
  isTap: boolean;
  x: number;
  y: number;
  timer: ReturnType<typeof setInterval>;
}

/** Handlers that select cells by a click or a drag, rows by their numbers, and columns by their headers. */
export function usePointerSelection(target: Target) {
  const latest = useRef(target);
  latest.current = target;
  const press = useRef<Press | null>(null);

  const release = () => {
    clearInterval(press.current?.timer);
    press.current = null;
  };
  useEffect(() => release, []);

  const follow = () => {
    const held = press.current;
    if (!held) return;
    const cell = latest.current.cellAt(held.x, held.y);
    held.isTap &&= cell.row === held.start.row && cell.column === held.start.column;
    if (held.isTap) return;
    const selection = held.selection ?? selectionAt(held.start);
    latest.current.onSelect({ ...selection, cursor: selectionAt(cell).cursor });
  };
  const onPointerDown = (event: PointerEvent) => {
    const { clientX: x, clientY: y, shiftKey } = event;
    if (event.button !== 0 || !(event.target as Element).closest("td, th")) return;
    release();
    const start = target.cellAt(x, y);
    const isTap = !shiftKey && !event.ctrlKey && !event.metaKey;
    const waits = isTap && (event.pointerType === "touch" || start.row === HEADER);
    const selection = waits ? undefined : selectionAt(start, shiftKey ? target.selection?.anchor : undefined);
    if (selection) target.onSelect(selection);
    press.current = { start, selection, isTap, x, y, timer: setInterval(follow, SCROLL_MS) };
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
  };
  const onPointerMove = ({ clientX: x, clientY: y, pointerType }: PointerEvent) => {
    if (press.current && pointerType !== "touch") Object.assign(press.current, { x, y });
  };
  const onPointerUp = () => {
    if (!press.current) return;
    follow();
    const { start, isTap } = press.current;
    release();
    if (!isTap) return;
    if (start.row !== HEADER || start.column === MARGIN) target.onSelect(selectionAt(start));
    if (start.column !== MARGIN) target.onTap(start);
  };
  return { onPointerDown, onPointerMove, onPointerUp, onPointerCancel: release };
}

function selectionAt({ row, column }: Cell, anchor?: Cell): Selection {
  if (row === HEADER && column === MARGIN) return EVERYTHING;
  const cursor = { row, column: Math.max(column, 0) };
  const whole = column === MARGIN ? "rows" : row === HEADER ? "columns" : undefined;
  return { anchor: anchor ?? cursor, cursor, whole };
}
