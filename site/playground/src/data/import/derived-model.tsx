import type { EdgeReport, FileOptions, FileReport, VertexReport } from "ebbgraph";
import { Diagram } from "./diagram";
import { Choice, Counts, Keys, NameInput } from "./parts";

interface Props {
  report: FileReport;
  options: FileOptions;
  /** The labels that an edge's end could have: those of the other files, and of the graph. */
  labels: string[];
  /** Whether the file has both its vertices and their edges, so that no option need join them. */
  isWhole: boolean;
  set(more: FileOptions): void;
}

const ENDS = [
  ["source", "sourceLabel", "From"],
  ["target", "targetLabel", "To"],
] as const;

/** The model that the engine has worked out. Changing it sets the options that are short for it. */
export function DerivedModel({ report, options, labels, isWhole, set }: Props) {
  const { as, vertices, edges } = report;
  const columns = report.columns.map(({ name }) => name);
  const labelInput = ({ labels, labelColumn }: VertexReport) => (
    <NameInput
      what="Label"
      value={options.label}
      placeholder={labelColumn ? `from ${labelColumn}` : labels.join(":") || undefined}
      onInput={(label) => set({ label: label || undefined })}
    />
  );
  const own = (vertex: VertexReport) => (
    <>
      {labelInput(vertex)}
      {!isWhole && (
        <Choice
          title="Id"
          value={options.id ?? vertex.keyColumn}
          choices={columns}
          none="None"
          onChange={(id) => set({ id })}
        />
      )}
      <Keys of={vertex.properties} />
    </>
  );
  const end = (vertex: VertexReport, [role, option, title]: (typeof ENDS)[number]) => (
    <>
      {labels.length === 0 ? (
        labelInput(vertex)
      ) : (
        <select
          aria-label={`${title} label`}
          value={options[option] ?? vertex.labels[0] ?? ""}
          onChange={({ currentTarget }) => set({ [option]: currentTarget.value || undefined })}
        >
          <option value="">Any vertex</option>
          {[...new Set([...labels, ...vertex.labels])].map((label) => (
            <option key={label} value={label}>
              {label}
            </option>
          ))}
        </select>
      )}
      <Choice
        title={title}
        value={options[role] ?? vertex.keyColumn}
        choices={columns}
        onChange={(column) => set({ [role]: column })}
      />
      <Keys of={vertex.properties} />
    </>
  );
  const other = ({ labels, keyColumn }: VertexReport) => (
    <>
      <strong>{labels.join(":") || "A vertex"}</strong>
      {!isWhole && <p class="hint">named by {keyColumn}</p>}
    </>
  );
  const drawThing = (vertex: VertexReport, i: number) => {
    const side = as === "edges" && !isWhole ? ENDS[i] : undefined;
    return {
      name: as === "edges" ? `${ENDS[i]?.[2]} vertex` : `Thing ${vertex.labels[0] ?? i + 1}`,
      label: vertex.labels[0],
      content: (
        <>
          {side ? end(vertex, side) : as === "nodes" && i === 0 ? own(vertex) : other(vertex)}
          <Counts of={vertex} />
        </>
      ),
    };
  };
  const drawLink = (edge: EdgeReport) => ({
    ...edge,
    name: `Link ${edge.labels[0] ?? edge.labelColumn}`,
    title:
      as === "edges" ? (
        <NameInput
          what="Type"
          value={options.type}
          placeholder={edge.labelColumn ? `from ${edge.labelColumn}` : edge.labels[0]}
          onInput={(type) => set({ type: type || undefined })}
        />
      ) : (
        <strong>{edge.labels[0]}</strong>
      ),
    details: (
      <>
        <Counts of={edge} />
        <Keys of={edge.properties} />
      </>
    ),
  });
  if (vertices.length === 0) return null;
  return (
    <Diagram
      name={isWhole ? `the ${as} of ${report.name}` : report.name}
      things={vertices.map(drawThing)}
      links={edges.map(drawLink)}
    />
  );
}
