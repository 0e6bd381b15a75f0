import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { formatNumber } from "../../format";
import { useSize } from "../../ui/size";
import { cellText } from "../../values/text";
import { typeOf } from "../../values/types";
import type { Outcome } from "../outcome";
import type { Arrangement } from "./arrangement";
import { CURSOR_ID, HeaderCell, ValueCell } from "./cells";
import { Column, padded, resized } from "./columns";
import { useLongScroll } from "./long-scroll";
import { MARGIN, usePointerSelection } from "./pointer";
import { patternOf } from "./search";
import { type Cell, HEADER, holds, moved, rangeOf, type Selection } from "./selection";

const ROW_HEIGHT = 28;
const HEADER_HEIGHT = 40;
const CELL_CHARACTERS = 400;
const RESIZE_KEYS: Record<string, number> = { "+": 32, "=": 32, "-": -32 };

interface Props {
  outcome: Outcome;
  arrangement: Arrangement;
  selection: Selection | undefined;
  table: RefObject<HTMLTableElement | null>;
  onSelect(selection: Selection): void;
  /** Asks for the details of the cursor's row. */
  onOpen(by: "click" | "double click" | "key"): void;
}

/** Draws only the rows that are in view, and keeps the cursor among them as it moves. */
export function Grid({ outcome, arrangement, selection, table, onSelect, onOpen }: Props) {
  const frame = useRef<HTMLElement>(null);
  const { height } = useSize(frame);
  const bodyHeight = Math.max(0, height - HEADER_HEIGHT);
  const extent = { rows: arrangement.length, columns: outcome.columns.length };
  const { top, elementRange, scrollTo } = useLongScroll(
    frame,
    Math.max(0, extent.rows * ROW_HEIGHT - bodyHeight),
  );

  const first = Math.floor(top / ROW_HEIGHT);
  const end = Math.min(extent.rows, Math.ceil((top + bodyHeight) / ROW_HEIGHT));
  const columns = useRef(outcome.columns.map((name) => new Column(name))).current;
  for (const [i, column] of columns.entries()) column.setTypes(outcome.types[i]);
  const shown = Array.from({ length: end - first }, (_, offset) =>
    arrangement.at(first + offset).map((value, i) => {
      const [column, text] = [columns[i] as Column, cellText(value, CELL_CHARACTERS)];
      column.fit(text);
      return { column, text, type: typeOf(value) };
    }),
  );

  const headers = () => Array.from(table.current?.querySelectorAll<HTMLElement>('th[scope="col"]') ?? []);
  const cursor = selection?.cursor;
  useLayoutEffect(() => scrollTo(0), [arrangement.applied]);
  useLayoutEffect(() => {
    if (!cursor || selection.whole === "table") return;
    if (selection.whole !== "rows") revealColumn(frame.current as HTMLElement, headers(), cursor.column);
    if (selection.whole === "columns" || cursor.row === HEADER) return;
    scrollTo(Math.min(Math.max(top, (cursor.row + 1) * ROW_HEIGHT - bodyHeight), cursor.row * ROW_HEIGHT));
  }, [cursor?.row, cursor?.column, height, selection]);

  const cellAt = (x: number, y: number): Cell => {
    const box = (frame.current as HTMLElement).getBoundingClientRect();
    const down = y - box.top - HEADER_HEIGHT;
    const inHeader = down < 0 && y >= box.top;
    const row = Math.min(Math.max(Math.floor((top + down) / ROW_HEIGHT), 0), extent.rows - 1);
    const column = headers().findLastIndex((header) => header.getBoundingClientRect().left <= x);
    return { row: inHeader ? HEADER : row, column: Math.max(column, MARGIN) };
  };
  const onTap = ({ row, column }: Cell) => (row === HEADER ? arrangement.sortBy(column) : onOpen("click"));
  const pointer = usePointerSelection({ selection, cellAt, onSelect, onTap });
  const onDblClick = ({ clientX, clientY }: MouseEvent) => {
    if (cellAt(clientX, clientY).row !== HEADER) onOpen("double click");
  };

  const onKeyDown = (event: KeyboardEvent) => {
    const { key, shiftKey } = event;
    const hasControl = event.ctrlKey || event.metaKey;
    const from = cursor ?? { row: Math.min(first, extent.rows - 1), column: 0 };
    const to = moved(from, event, extent, Math.max(1, Math.floor(bodyHeight / ROW_HEIGHT)));
    const resize = hasControl ? undefined : RESIZE_KEYS[key];
    if (event.altKey) return;
    if (to) {
      const next = cursor || !key.startsWith("Arrow") ? to : from;
      onSelect(shiftKey && selection ? { ...selection, cursor: next } : { anchor: next, cursor: next });
    } else if (key === " " && (shiftKey || hasControl)) {
      onSelect({ anchor: from, cursor: from, ...selection, whole: shiftKey ? "rows" : "columns" });
    } else if ((key === "Enter" || key === " ") && !hasControl) {
      if (!selection) onSelect({ anchor: from, cursor: from });
      if (from.row === HEADER) arrangement.sortBy(from.column);
      else onOpen("key");
    } else if (resize) {
      arrangement.resize(resized(table.current as HTMLElement, from.column, resize));
    } else {
      return;
    }
    event.preventDefault();
  };

  const range = selection && rangeOf(selection, extent);
  const stateOf = (row: number, column: number) => ({
    isSelected: range !== undefined && holds(range, row, column),
    isCursor: cursor?.row === row && cursor.column === column,
  });
  const { search } = arrangement.applied;
  const pattern = search && patternOf(search.text);
  const tracks = columns.map((column, i) => column.track(arrangement.widths[i]));
  const hasCursor = cursor && (cursor.row === HEADER || (cursor.row >= first && cursor.row < end));
  return (
    <section
      class="table-frame"
      ref={frame}
      aria-label={`Rows of statement ${outcome.number}`}
      tabIndex={-1}
      onFocus={() => table.current?.focus({ preventScroll: true })}
    >
      <table
        ref={table}
        // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: ARIA's grid is a table whose cells can be selected
        role="grid"
        tabIndex={0}
        aria-label="Rows"
        aria-rowcount={extent.rows + 1}
        aria-multiselectable
        aria-readonly
        aria-busy={arrangement.busy}
        aria-activedescendant={hasCursor ? CURSOR_ID : undefined}
        style={{
          height: `${height}px`,
          "--row": `${ROW_HEIGHT}px`,
          "--header": `${HEADER_HEIGHT}px`,
          "--tracks": [padded(formatNumber(outcome.rows.length).length), ...tracks].join(" "),
        }}
        {...{ ...pointer, onKeyDown, onDblClick }}
      >
        <thead>
          <tr aria-rowindex={1}>
            <td aria-hidden="true" class="place" title="Select everything" />
            {columns.map((column, index) => (
              <HeaderCell {...{ arrangement, column, index }} {...stateOf(HEADER, index)} />
            ))}
          </tr>
        </thead>
        <tbody style={{ translate: `0 ${first * ROW_HEIGHT - top}px` }}>
          {shown.map((cells, offset) => (
            <tr
              key={first + offset}
              aria-rowindex={first + offset + 2}
              data-match={arrangement.isMatch(first + offset)}
            >
              <th scope="row" class="place">
                {formatNumber(first + offset + 1)}
              </th>
              {cells.map((cell, i) => (
                <ValueCell
                  {...cell}
                  {...stateOf(first + offset, i)}
                  pattern={(search?.column ?? i) === i ? pattern : undefined}
                />
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <div style={{ height: `${elementRange}px` }} />
    </section>
  );
}

/** Scrolls sideways as little as shows a column, or the start of a wide one. scrollIntoView would move the page. */
function revealColumn(frame: HTMLElement, headers: HTMLElement[], column: number): void {
  const { offsetLeft, offsetWidth } = headers[column] as HTMLElement;
  const toShowEnd = offsetLeft + offsetWidth - frame.clientWidth;
  frame.scrollLeft = Math.min(Math.max(frame.scrollLeft, toShowEnd), column === 0 ? 0 : offsetLeft);
}
