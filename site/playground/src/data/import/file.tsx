import type { FileOptions, FileReport } from "ebbgraph";
import { formatBytes, formatCount } from "../../format";
import type { Catalog } from "../../session/catalog";
import { ColumnUse } from "./column-use";
import { DerivedModel } from "./derived-model";
import { Mending } from "./mending";
import { modelOf, type RowModel } from "./model";
import { AddLink, ModelEditor } from "./model-editor";
import { type FilePlan, titleOf } from "./plan";
import { Preview } from "./preview";
import { DELIMITERS, FORMATS, Reading } from "./reading";

const KINDS = {
  files: "As its columns say",
  nodes: "Vertices",
  edges: "Edges",
  model: "Linked things",
  tables: "A table",
  none: "Leave it out",
};
type Kind = keyof typeof KINDS;

interface Props {
  plan: FilePlan;
  /** None until the engine has read the file, and two if it holds both vertices and edges. */
  reports: FileReport[];
  /** What the engine has said against this file. */
  complaints: string[];
  catalog: Catalog;
  /** Those that the import's other files give their vertices. */
  otherLabels: string[];
  onChange(plan: FilePlan): void;
}

/** One file of an import: what its rows stand for, how it will be read, and its first rows. */
export function ImportFile({ plan, reports, complaints, catalog, otherLabels, onChange }: Props) {
  const { file, as, options, model } = plan;
  const title = titleOf(plan);
  const set = (more: FileOptions) => onChange({ ...plan, options: { ...options, ...more } });
  const only = reports.length === 1 ? reports[0] : undefined;
  const kind = kindOf(plan, only);
  const editable = model ?? (only && kind !== "tables" ? modelOf(only) : undefined);
  const setModel = (changed: RowModel) => {
    // Ends that were all found must not be invented once the model is the visitor's own.
    const wereFound = !model && only?.as === "edges" && only.vertices.every(({ made }) => made === 0);
    onChange({
      ...plan,
      as: "files",
      model: changed,
      options: wereFound ? { createMissing: false, ...options } : options,
    });
  };
  const setKind = (chosen: Kind) => {
    if (chosen !== "model") onChange({ ...plan, as: chosen, model: undefined, isProposed: true });
    else if (editable) setModel(editable);
  };
  const labels = [
    ...otherLabels,
    ...catalog.labels.filter(({ kind }) => kind === "vertex").map(({ label }) => label),
  ];
  const heading = (
    <div class="import-heading">
      <h3>
        {title} <span class="hint">{describeFile(file, reports)}</span>
      </h3>
      {model && <AddLink model={model} onChange={setModel} />}
      {!model && editable && editable.links.length > 0 && (
        <button type="button" onClick={() => setModel(editable)}>
          Edit the links
        </button>
      )}
      <select
        aria-label="Import as"
        value={kind}
        onChange={({ currentTarget }) => setKind(currentTarget.value as Kind)}
      >
        {Object.entries(KINDS).map(([value, name]) => (
          <option key={value} value={value} hidden={value === "model" && !editable}>
            {name}
          </option>
        ))}
      </select>
    </div>
  );
  if (as === "none")
    return (
      <section class="import-file" aria-label={title}>
        {heading}
      </section>
    );
  return (
    <section class="import-file" aria-label={title}>
      {heading}
      <Mending file={file} complaints={complaints} options={options} set={set} />
      {model && <ModelEditor name={title} model={model} report={only} onChange={setModel} />}
      {kind === "tables" && <TableName report={only} catalog={catalog} options={options} set={set} />}
      {reports.map((report, i) => (
        <div key={i} class="import-part">
          {!model && <DerivedModel {...{ report, options, labels, set }} isWhole={!only} />}
          <Preview
            report={report}
            types={options.types ?? {}}
            onType={(types) => set({ types })}
            use={
              editable &&
              ((column) => (
                <ColumnUse column={column} model={editable} labels={catalog.labels} onChange={setModel} />
              ))
            }
          />
        </div>
      ))}
      <Reading {...{ options, complaints, set }} report={reports[0]} ofGraph={kind !== "tables"} />
    </section>
  );
}

function kindOf({ as, model }: FilePlan, only: FileReport | undefined): Kind {
  if (model) return "model";
  if (as !== "files" || !only || only.as === "table" || only.as === "model") return as;
  return only.as === "nodes" && only.edges.length > 0 ? as : only.as;
}

interface TableProps {
  report: FileReport | undefined;
  catalog: Catalog;
  options: FileOptions;
  set(more: FileOptions): void;
}

function TableName({ report, catalog, options, set }: TableProps) {
  const name = report?.as === "table" ? report.label : null;
  const existing = catalog.tables.find((table) => table.name === name);
  return (
    <div class="import-fields">
      <label class="field">
        Table name
        <input
          value={options.table ?? ""}
          placeholder={name ?? ""}
          spellcheck={false}
          onInput={({ currentTarget }) => set({ table: currentTarget.value || undefined })}
        />
      </label>
      {existing && existing.rows !== null && (
        <p class="notice" role="status">
          The table {name} exists, with {formatCount(existing.rows, "row")}. These will be added to it.
        </p>
      )}
    </div>
  );
}

function describeFile(file: File, reports: FileReport[]): string {
  const [first] = reports;
  if (!first) return formatBytes(file.size);
  const rows = reports.reduce((sum, report) => sum + report.rows + report.skipped, 0);
  const form =
    first.delimiter === null
      ? FORMATS[first.format]
      : (DELIMITERS[first.delimiter]?.toLowerCase() ?? first.delimiter);
  const encoding = first.encoding !== "utf-8" && first.encoding;
  return [formatCount(rows, "row"), formatBytes(file.size), form, encoding].filter(Boolean).join(" · ");
}
