import type { FileOptions, FileReport } from "ebbgraph";
import { useEffect, useState } from "preact/hooks";
import { ENCODINGS } from "./encodings";

export const DELIMITERS: Record<string, string> = {
  ",": "Commas",
  ";": "Semicolons",
  "\t": "Tabs",
  "|": "Bars",
  " ": "Spaces",
};

export const FORMATS: Record<string, string> = {
  csv: "CSV",
  edgelist: "Edge list",
  json: "JSON",
  jsonl: "JSON Lines",
  xlsx: "Excel",
  parquet: "Parquet",
  graphml: "GraphML",
  gexf: "GEXF",
  gml: "GML",
};

type Name = keyof FileOptions;

/** An option's title, and its choices or the kind of thing that is typed for it. */
type Field = [title: string, input: Record<string, string> | "text" | "line" | "names"];

const YES_NO = { true: "Yes", false: "No" };

const OF_ANY: Partial<Record<Name, Field>> = {
  format: ["Format", FORMATS],
  encoding: [
    "Encoding",
    Object.fromEntries(Object.entries(ENCODINGS).map(([label, name]) => [label, `${name} (${label})`])),
  ],
  delimiter: ["Separator", DELIMITERS],
  noQuotes: ["Quotes are plain text", YES_NO],
  headerLine: ["Header on line", "line"],
  names: ["Names, if no header", "names"],
  dates: ["Dates", { dmy: "Day first (dmy)", mdy: "Month first (mdy)" }],
  decimal: ["Decimal mark", { ".": "Point", ",": "Comma" }],
  keepCase: ["Keep keys’ case", YES_NO],
};

const OF_GRAPH: Partial<Record<Name, Field>> = {
  labelColumn: ["Labels from column", "text"],
  key: ["Find ends by property", "text"],
  createMissing: ["Create missing vertices", YES_NO],
};

/** The diagram has these, but there is none until the file has been read. */
const OF_DIAGRAM: Partial<Record<Name, Field>> = {
  id: ["Id column", "text"],
  source: ["From column", "text"],
  target: ["To column", "text"],
  label: ["Vertices’ label", "text"],
  type: ["Edges’ type", "text"],
};

interface Props {
  options: FileOptions;
  report: FileReport | undefined;
  complaints: string[];
  ofGraph: boolean;
  set(more: FileOptions): void;
}

/** The options that few files need. It opens at those that the engine's messages ask for. */
export function Reading({ options, report, complaints, ofGraph, set }: Props) {
  const notes = [...(report?.notes ?? []), ...(report?.columns.map(({ note }) => note) ?? [])];
  const named = (texts: (string | null)[], name: string) =>
    texts.some((text) => new RegExp(`the options? ${name}\\b`).test(text ?? ""));
  const asked = Object.entries(OF_DIAGRAM).filter(
    ([name]) =>
      named(complaints, name) ||
      ((name === "source" || name === "target") && options[name] && report?.as !== "edges"),
  );
  const fields = [...Object.entries({ ...OF_ANY, ...(ofGraph && OF_GRAPH) }), ...asked];
  const isAsked =
    fields.some(([name]) => named(complaints, name)) &&
    !complaints.some((text) => /looks like data/.test(text));
  const [isOpen, setOpen] = useState(false);
  useEffect(() => setOpen((was) => was || isAsked || options.names !== undefined), [isAsked, options.names]);
  return (
    <details open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>How the file is read</summary>
      <div class="import-fields">
        {fields.map(([name, [title, input]]) => (
          // biome-ignore lint/a11y/noLabelWithoutControl: Input is the control
          <label
            key={name}
            class="field"
            data-asked={named([...complaints, ...notes], name)}
            data-input={name}
          >
            {title}
            <Input
              input={input}
              value={options[name as Name]}
              hint={name === "headerLine" ? `${report?.headerLine ?? ""}` : ""}
              onChange={(value) => set({ [name]: value })}
            />
          </label>
        ))}
      </div>
    </details>
  );
}

function Input({
  input,
  value,
  hint,
  onChange,
}: {
  input: Field[1];
  value: unknown;
  hint: string;
  onChange(value: unknown): void;
}) {
  if (input === "line")
    return (
      <input
        type="number"
        min={1}
        value={String(value ?? "")}
        placeholder={hint}
        onInput={({ currentTarget }) => onChange(currentTarget.valueAsNumber || undefined)}
      />
    );
  if (input === "text")
    return (
      <input
        value={String(value ?? "")}
        spellcheck={false}
        onInput={({ currentTarget }) => onChange(currentTarget.value || undefined)}
      />
    );
  if (input === "names") return <NamesInput names={value as string[] | undefined} onChange={onChange} />;
  const parsed = (text: string) => (text === "" ? undefined : input === YES_NO ? text === "true" : text);
  return (
    <select
      value={String(value ?? "")}
      onChange={({ currentTarget }) => onChange(parsed(currentTarget.value))}
    >
      <option value="">Automatic</option>
      {Object.entries(input).map(([choice, text]) => (
        <option key={choice} value={choice}>
          {text}
        </option>
      ))}
    </select>
  );
}

/** It keeps the text as it is typed, with its spaces and a last comma. */
function NamesInput({
  names,
  onChange,
}: {
  names: string[] | undefined;
  onChange(names: string[] | undefined): void;
}) {
  const [typed, setTyped] = useState("");
  const split = (text: string) =>
    text
      .split(",")
      .map((name) => name.trim())
      .filter(Boolean);
  const type = (text: string) => {
    setTyped(text);
    onChange(split(text).length > 0 ? split(text) : undefined);
  };
  const isCurrent = split(typed).join() === (names ?? []).join();
  return (
    <input
      value={isCurrent ? typed : names?.join(", ")}
      placeholder="id, name"
      spellcheck={false}
      onInput={({ currentTarget }) => type(currentTarget.value)}
    />
  );
}
