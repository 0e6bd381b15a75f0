import { ArrowDown, ArrowUp } from "lucide-preact";
import { useRef } from "preact/hooks";
import type { Arrangement } from "./arrangement";
import { type Column, resized } from "./columns";

/** The id of the cell at the cursor, for a screen reader to follow. */
export const CURSOR_ID = "table-cursor";

interface Props {
  column: Column;
  isSelected: boolean;
  isCursor: boolean;
}

function attributes({ column, isSelected, isCursor }: Props) {
  return {
    id: isCursor ? CURSOR_ID : undefined,
    class: column.numeric ? "number" : undefined,
    "aria-selected": isSelected,
  };
}

/** A column's name and type. A click sorts by it, and a drag of its edge resizes it. */
export function HeaderCell({
  arrangement,
  index,
  ...props
}: Props & { arrangement: Arrangement; index: number }) {
  const { name, type } = props.column;
  const { sort } = arrangement.criteria;
  const direction = sort?.column !== index ? undefined : sort.descending ? "descending" : "ascending";
  const grip = useRef(0);
  const onPointerDown = (event: PointerEvent) => {
    const edge = event.currentTarget as HTMLElement;
    event.stopPropagation();
    edge.setPointerCapture(event.pointerId);
    grip.current = event.clientX - edge.getBoundingClientRect().right;
  };
  const onPointerMove = ({ currentTarget, pointerId, clientX }: PointerEvent) => {
    const edge = currentTarget as HTMLElement;
    if (!edge.hasPointerCapture(pointerId)) return;
    const by = clientX - grip.current - edge.getBoundingClientRect().right;
    arrangement.resize(resized(edge.closest("table") as HTMLElement, index, by));
  };
  const onDblClick = () =>
    arrangement.resize(arrangement.widths.map((width, i) => (i === index ? undefined : width)));
  return (
    <th
      scope="col"
      {...attributes(props)}
      aria-sort={direction}
      data-type={type}
      title={type ? `${name} (${type})` : name}
    >
      <span class="name">
        <span>{name}</span>
        {direction === "ascending" && <ArrowUp />}
        {direction === "descending" && <ArrowDown />}
      </span>
      <span class="column-edge" {...{ onPointerDown, onPointerMove, onDblClick }} />
    </th>
  );
}

/** A value on one line. `pattern` is that of a search, whose matches are marked. */
export function ValueCell({
  text,
  type,
  pattern,
  ...props
}: Props & { text: string; type: string; pattern?: RegExp }) {
  const parts = (pattern ? text.split(pattern) : [text]).map((part) => part.replace(/\r\n?|\n/g, "↵"));
  return (
    <td
      {...attributes(props)}
      data-type={type}
      data-mixed={props.column.type === "mixed" && type !== "null" ? "" : undefined}
    >
      {text && parts.map((part, i) => (i % 2 === 1 ? <mark>{part}</mark> : part))}
    </td>
  );
}
