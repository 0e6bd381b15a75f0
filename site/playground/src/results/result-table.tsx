import { useRef, useState } from "preact/hooks";
import { formatNumber } from "../format";
import { useSize } from "../ui/size";
import { cellText } from "../values/text";
import { isNumberType } from "../values/types";
import { Fields, Inspector } from "./inspector";
import { useLongScroll } from "./long-scroll";
import type { Outcome } from "./outcome";

const ROW_HEIGHT = 28;
const CELL_CHARACTERS = 400;
/** A column of text gives way down to this many characters before the table scrolls sideways. */
const LEAST_TEXT_WIDTH = 28;

interface Column {
  /** In characters. It only grows, so that scrolling does not shake the table. */
  width: number;
  /** Undefined until a cell that is not null has been seen. */
  numeric?: boolean;
}

/** Draws only the rows that are in view. */
export function ResultTable({ outcome: { number, columns: names, rows, types } }: { outcome: Outcome }) {
  const frame = useRef<HTMLElement>(null);
  const { height } = useSize(frame);
  const bodyHeight = Math.max(0, height - ROW_HEIGHT);
  const { top, elementRange, scrollTo } = useLongScroll(
    frame,
    Math.max(0, rows.length * ROW_HEIGHT - bodyHeight),
  );
  const [current, setCurrent] = useState<number>();
  const [isOpen, setOpen] = useState(false);

  const first = Math.floor(top / ROW_HEIGHT);
  const shown = Array.from(
    { length: Math.min(rows.length, Math.ceil((top + bodyHeight) / ROW_HEIGHT)) - first },
    (_, i) => rows.cached(first + i).map((cell) => cellText(cell, CELL_CHARACTERS)),
  );
  const columns = useRef<Column[]>(names.map((name) => ({ width: name.length }))).current;
  for (const row of shown) for (const [i, text] of row.entries()) fit(columns[i] as Column, text);
  for (const [i, found] of types.entries()) (columns[i] as Column).numeric = [...found].every(isNumberType);

  const onKeyDown = (event: KeyboardEvent) => {
    const page = Math.max(1, Math.floor(bodyHeight / ROW_HEIGHT));
    const moves = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: page,
      PageUp: -page,
      End: Infinity,
      Home: -Infinity,
    };
    const by = event.key === "Enter" ? 0 : moves[event.key as keyof typeof moves];
    if (event.key === "Escape") setOpen(false);
    if (by === undefined || rows.length === 0) return;
    event.preventDefault();
    const from = current ?? (by > 0 ? first - 1 : first);
    const row = Math.max(0, Math.min(from + by, rows.length - 1));
    setCurrent(row);
    if (by === 0) setOpen(!isOpen);
    scrollTo(Math.min(Math.max(top, (row + 1) * ROW_HEIGHT - bodyHeight), row * ROW_HEIGHT));
  };
  const open = (row: number) => {
    if (getSelection()?.isCollapsed === false) return; // the end of a drag that selected text
    setOpen(row !== current || !isOpen);
    setCurrent(row);
  };

  const opened = isOpen && current !== undefined ? rows.cached(current) : undefined;
  const tracks = [{ width: formatNumber(rows.length).length, numeric: true }, ...columns]
    .map(track)
    .join(" ");
  return (
    <div class="view">
      <section
        class="table-frame"
        ref={frame}
        aria-label={`Rows of statement ${number}`}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll the table
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        <table
          aria-rowcount={rows.length + 1}
          style={{ height: `${height}px`, "--row": `${ROW_HEIGHT}px`, "--tracks": tracks }}
        >
          <thead>
            <tr aria-rowindex={1}>
              <td aria-hidden="true" class="place" />
              {names.map((name, i) => (
                <th scope="col" class={columns[i]?.numeric ? "number" : undefined} title={name}>
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody style={{ translate: `0 ${first * ROW_HEIGHT - top}px` }}>
            {shown.map((row, offset) => (
              <tr
                key={first + offset}
                aria-rowindex={first + offset + 2}
                aria-current={first + offset === current}
                onClick={() => open(first + offset)}
              >
                <th scope="row" class="place">
                  {formatNumber(first + offset + 1)}
                </th>
                {row.map((text, i) => (
                  <td
                    class={columns[i]?.numeric ? "number" : undefined}
                    data-null={text === "null" ? "" : undefined}
                  >
                    {text}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
        <div style={{ height: `${elementRange}px` }} />
      </section>
      {opened && (
        <Inspector
          title={`Row ${formatNumber((current ?? 0) + 1)}`}
          onClose={() => setOpen(false)}
          returnTo={frame}
        >
          <Fields fields={opened.map((cell, i) => [names[i] as string, cell])} />
        </Inspector>
      )}
    </div>
  );
}

function fit(column: Column, text: string): void {
  // Scripts from U+1100 on, such as Chinese, and emoji take about two places each.
  column.width = Math.max(column.width, text.length + (text.match(/[\u1100-\ud7ff]/g)?.length ?? 0));
}

/** A number is never cut short. */
function track({ width, numeric }: Column): string {
  const padded = (characters: number) => `calc(${characters}ch + 1.5rem + 2px)`;
  return numeric ? padded(width) : `minmax(${padded(Math.min(width, LEAST_TEXT_WIDTH))}, ${padded(width)})`;
}
