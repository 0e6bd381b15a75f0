import type { ColumnReport, FileOptions, FileReport, Value } from "ebbgraph";
import type { ComponentChildren } from "preact";
import { describe } from "../../session/describe";
import "./preview.css";

const TYPES = [
  "string",
  "integer",
  "float",
  "numeric",
  "boolean",
  "date",
  "localdatetime",
  "datetime",
  "skip",
];
const ROLES: Partial<Record<ColumnReport["role"], string>> = {
  id: "id",
  label: "label",
  source: "from",
  target: "to",
};
const SHOWN_ROWS = 5;

type Types = NonNullable<FileOptions["types"]>;

/** A file's first rows under their columns' types, which can be changed. */
export function Preview({
  report,
  types,
  onType,
  use,
}: {
  report: FileReport;
  types: Types;
  onType(types: Types): void;
  /** The control for what a column is in the model, if that can be changed. */
  use: ((column: ColumnReport) => ComponentChildren) | undefined;
}) {
  const { name: file, as, columns, sample } = report;
  const notes = columns.filter(({ note }) => note);
  const typeOf = ({ name, role, type }: ColumnReport) =>
    Object.hasOwn(types, name) ? types[name] : role === "skip" && as !== "model" ? "skip" : type;
  return (
    <>
      <section class="preview" aria-label={`First ${as} of ${file}`}>
        <table>
          <thead>
            <tr>
              {columns.map(({ name, role }) => (
                <th key={name} scope="col">
                  {name} {!use && ROLES[role] && <span class="role">{ROLES[role]}</span>}
                </th>
              ))}
            </tr>
            <tr>
              {columns.map((column) => (
                <td key={column.name}>
                  {use?.(column)}
                  <select
                    aria-label={`Type of ${column.name}`}
                    value={typeOf(column)}
                    onChange={({ currentTarget }) =>
                      onType({ ...types, [column.name]: currentTarget.value as Types[string] })
                    }
                  >
                    {[...new Set([...TYPES, column.type])]
                      .filter((type) => type !== "skip" || !use || typeOf(column) === type)
                      .map((type) => (
                        <option key={type} value={type}>
                          {type === "skip" ? "leave out" : type}
                        </option>
                      ))}
                  </select>
                </td>
              ))}
            </tr>
          </thead>
          <tbody>
            {sample.slice(0, SHOWN_ROWS).map((row) => (
              <tr>
                {row.map((cell, i) => (
                  <td data-faint={cell === null || columns[i]?.role === "skip"}>
                    {cellText(cell).slice(0, 200)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </section>
      {notes.length + report.notes.length > 0 && (
        <ul class="hint">
          {report.notes.map((note) => (
            <li key={note} class="caution">
              {describe(note)}
            </li>
          ))}
          {notes.map(({ name, note }) => (
            <li key={name}>
              <code>{name}</code>: {note}
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

function cellText(cell: Value): string {
  if (Array.isArray(cell)) return `[${cell.map(cellText).join(", ")}]`;
  if (cell === null || Object.getPrototypeOf(cell) !== Object.prototype) return String(cell);
  const entries = Object.entries(cell).map(([key, value]) => `${key}: ${cellText(value)}`);
  return `{${entries.join(", ")}}`;
}
