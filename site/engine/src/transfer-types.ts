import type { QueryOptions, Stats } from "./types.js";
import type { Value } from "./values.js";

/** The type of a column's values. "any" keeps each JSON value's own; "agtype" reads agtype's text form. */
export type ColumnType =
  | "string"
  | "integer"
  | "float"
  | "numeric"
  | "boolean"
  | "date"
  | "localtime"
  | "time"
  | "localdatetime"
  | "datetime"
  | "duration"
  | "point"
  | "agtype"
  | "any";

export type FileFormat = "csv" | "edgelist" | "json" | "xlsx" | "parquet" | "graphml" | "gexf" | "gml";

/** How to read a file. Whatever is left out is worked out from the file. Columns go by their headers. */
export interface FileOptions {
  /** The vertices and edges that a row stands for, such as `(:Customer {name: Customer})-[:BOUGHT]->(:Product {name: Product})`. */
  model?: string | undefined;
  /** A label for every vertex, or several as "A:B", beside those that a column gives. */
  label?: string | undefined;
  /** The type of the edges for which no column gives one. */
  type?: string | undefined;
  /** The name of the table to make or add to, if not the file's. */
  table?: string | undefined;
  /** The columns that hold a vertex's id, an edge's two ends, and the label or type. */
  id?: string | undefined;
  source?: string | undefined;
  target?: string | undefined;
  labelColumn?: string | undefined;
  /** The property by which edges find vertices that are in the graph already: "id" by default. */
  key?: string | undefined;
  sourceLabel?: string | undefined;
  targetLabel?: string | undefined;
  /** Whether an edge to an unknown id makes that vertex. */
  createMissing?: boolean | undefined;
  /** Types in place of those that would be chosen. "skip" leaves a column out. */
  types?: Record<string, ColumnType | `${ColumnType}[]` | "skip"> | undefined;
  /** The columns' names, for a file that has no header. */
  names?: string[] | undefined;
  format?: FileFormat | "tsv" | "jsonl" | undefined;
  /** One of the web's labels, such as "windows-1250". It is UTF-8 by default, and a byte-order mark overrides it. */
  encoding?: string | undefined;
  /** The sheet to read, of a workbook that has several. */
  sheet?: string | undefined;
  delimiter?: string | undefined;
  /** Reads quotes as characters like any other. */
  noQuotes?: boolean | undefined;
  headerLine?: number | undefined;
  decimal?: "." | "," | undefined;
  /** The order of day and month in dates such as 01/02/2024. */
  dates?: "dmy" | "mdy" | undefined;
  /** Keeps headers such as `NAME` and `Name` from becoming the key `name`. */
  keepCase?: boolean | undefined;
}

/** A Blob or a File, or the name of a file that statements may read; alone, or with options of its own. */
export type ImportSource = string | Blob | (FileOptions & { file: string | Blob; name?: string | undefined });

/** The files of one import. The options given here hold for each file that lacks its own. */
export interface ImportRequest extends FileOptions {
  nodes?: ImportSource | ImportSource[] | undefined;
  edges?: ImportSource | ImportSource[] | undefined;
  tables?: ImportSource | ImportSource[] | undefined;
  /** Files whose columns are to tell whether they hold vertices, edges or both. */
  files?: ImportSource | ImportSource[] | undefined;
  /** Lists bad rows and goes on, where the import would fail. */
  skipBadRows?: boolean | undefined;
  /** Reads the files and reports on them, with their first rows, and changes nothing. */
  preview?: boolean | undefined;
}

export interface ImportOptions extends Pick<QueryOptions, "signal" | "onSample"> {
  /** Called during a long import, with a fraction that rises from 0 to 1. */
  onProgress?: ((fraction: number, stats: Stats) => void) | undefined;
}

export interface ImportReport {
  /** A file that holds both vertices and edges comes twice. */
  files: FileReport[];
  /** The first 1,000 rows that were skipped. Each file has the full count. */
  skipped: SkippedRow[];
  stats: Stats;
}

export interface FileReport {
  name: string;
  as: "nodes" | "edges" | "model" | "table";
  format: FileFormat;
  encoding: string;
  /** These two are null for a format that has no such thing. */
  delimiter: string | null;
  headerLine: number | null;
  /** The label, type or table that rows get when no column gives one. */
  label: string | null;
  rows: number;
  skipped: number;
  columns: ColumnReport[];
  /** What a row stands for, as text and by its parts. A table has none. */
  model: string | null;
  vertices: VertexReport[];
  edges: EdgeReport[];
  /** What may surprise, beside the notes on columns. */
  notes: string[];
  /** In a preview, the first rows, with a value for each column. */
  sample: Value[][];
}

interface ElementReport {
  /** A vertex's labels or an edge's type, and the column that gives them, if any does. */
  labels: string[];
  labelColumn: string | null;
  properties: { key: string; column: string }[];
  /** How many were made or, in a preview, would be. */
  made: number;
}

export interface VertexReport extends ElementReport {
  /** The column that identifies the vertex, and the property that keeps it. */
  keyColumn: string | null;
  key: string | null;
  /** How many were there already: in the graph, or from another part of the import. */
  found: number;
}

export interface EdgeReport extends ElementReport {
  /** Places in the file's `vertices`. */
  from: number;
  to: number;
}

export interface ColumnReport {
  /** As the header has it. */
  name: string;
  role: "property" | "id" | "label" | "source" | "target" | "sourceLabel" | "targetLabel" | "skip";
  /** The property that holds its values, if any does. */
  key: string | null;
  type: ColumnType | `${ColumnType}[]`;
  /** Why it was read so, where that may surprise. */
  note: string | null;
}

export interface SkippedRow {
  file: string;
  line: number;
  column: string | null;
  message: string;
}

export interface ExportRequest {
  format: "cypher" | "csv" | "graphml" | "age" | "neo4j";
  /** A graph to export alone. That is also what using a graph other than main asks for. */
  graph?: string | undefined;
  /** For the two script formats: the whole database, whichever graph is in use. */
  all?: boolean | undefined;
  /** For CSV: nodes.csv and edges.csv, in place of one file with both. */
  split?: boolean | undefined;
}

export interface ExportOptions extends Pick<QueryOptions, "signal" | "onSample"> {
  /** Told of each thing that the format cannot hold, and what became of it. */
  onNote?: ((note: string) => void) | undefined;
}

/** The next part of an exported file. */
export interface ExportChunk {
  file: string;
  text: string;
}
