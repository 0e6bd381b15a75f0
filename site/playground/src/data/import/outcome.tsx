// What an import will do, or has done, in words.
import type { FileReport, ImportReport } from "ebbgraph";
import { formatCount, formatGraphSize } from "../../format";
import { edgesQuery, tableQuery, verticesQuery } from "../glances";
import { countBadRows } from "./plan";

const SHOWN_BAD_ROWS = 3;

export function BadRows({ report }: { report: ImportReport }) {
  return (
    <div class="failure" role="alert">
      <strong>{formatCount(countBadRows(report), "row")} cannot be imported.</strong>
      {report.skipped.slice(0, SHOWN_BAD_ROWS).map(({ file, line, column, message }) => (
        <p key={`${file}:${line}`}>
          {file}, line {line}
          {column !== null && `, column ${column}`}: {message}
        </p>
      ))}
    </div>
  );
}

function describeAll(files: FileReport[], vertices: number, edges: number, place: string): string {
  const tables = files.filter(({ as }) => as === "table");
  const parts = tables.map(({ rows, label }) => `${formatCount(rows, "row")} into the table ${label}`);
  if (tables.length < files.length) parts.unshift(`${formatGraphSize(vertices, edges)}${place}`);
  return parts.join(", and ");
}

export function forecast({ files }: ImportReport): string {
  const made = (kind: "vertices" | "edges") =>
    files.flatMap((file) => file[kind].map(({ made }) => made)).reduce((sum, n) => sum + n, 0);
  return `This will import ${describeAll(files, made("vertices"), made("edges"), "")}.`;
}

export function summarise(report: ImportReport, graph: string): string {
  const {
    files,
    stats,
    skipped: [bad],
  } = report;
  const skipped =
    bad &&
    ` Skipped ${formatCount(countBadRows(report), "bad row")}, from ${bad.file}, line ${bad.line}: ${bad.message}.`;
  return `Imported ${describeAll(files, stats.vertices_created, stats.edges_created, ` into the graph ${graph}`)}.${skipped ?? ""}`;
}

export function firstLook({ files }: ImportReport): string {
  const edges = files.flatMap((file) => file.edges).filter(({ made }) => made > 0);
  const only = ([first, ...others]: { labels: string[]; labelColumn: string | null }[]) =>
    others.length > 0 || first?.labelColumn ? null : (first?.labels[0] ?? null);
  if (edges.length > 0) return edgesQuery(only(edges));
  const [file] = files;
  return file?.as === "table" ? tableQuery(file.label ?? "") : verticesQuery(only(file?.vertices ?? []));
}
