// Import and export are statements. This passes them their files, and gives shape to their rows.
import { invalidArgument } from "./error.js";
import type { Session } from "./session.js";
import { StatementRun } from "./statement.js";
import type {
  ColumnReport,
  ExportChunk,
  ExportOptions,
  ExportRequest,
  FileReport,
  ImportOptions,
  ImportReport,
  ImportRequest,
  ImportSource,
} from "./transfer-types.js";
import type { Params, Value } from "./values.js";

const MOST_SKIPPED = 1000;

type ReportRow = [event: string, file: string, line: number, column: string | null, detail: unknown];

export async function importFiles(
  session: Session,
  request: ImportRequest,
  { onProgress, ...options }: ImportOptions = {},
): Promise<ImportReport> {
  const blobs = new Map<string, Blob>();
  const spec = defined({ ...checkObject(request), progress: onProgress !== undefined });
  for (const list of ["nodes", "edges", "tables", "files"] as const) {
    const sources = request[list];
    if (sources !== undefined) spec[list] = [sources].flat().map((source) => describeSource(source, blobs));
  }
  // All are queued at once, so that the import keeps its place among the caller's other calls.
  const added = Promise.all([...blobs].map(([name, blob]) => session.setFile(name, blob)));
  try {
    const report = { files: [], skipped: [] } as unknown as ImportReport;
    const read = async () => {
      for await (const { rows, stats } of StatementRun.stream(
        session,
        "IMPORT $spec",
        { spec } as Params,
        options,
      )) {
        report.stats = stats;
        for (const row of rows as ReportRow[]) {
          if (row[0] === "progress") onProgress?.(row[4] as number, stats);
          else record(report, row);
        }
      }
    };
    await Promise.all([added, read()]);
    return report;
  } finally {
    // A database that has closed has forgotten its files already.
    await Promise.allSettled([...blobs.keys()].map((name) => session.setFile(name, null)));
  }
}

/** Gives a Blob a name that no other connection can guess, and leaves its own for messages. */
function describeSource(source: ImportSource, blobs: Map<string, Blob>): unknown {
  const given = typeof source === "string" || source instanceof Blob ? { file: source } : checkObject(source);
  if (!(given.file instanceof Blob)) return defined(given);
  const file = `.import-${crypto.getRandomValues(new Uint32Array(4)).join("-")}`;
  blobs.set(file, given.file);
  return { name: (given.file as File).name ?? "data", ...defined(given), file };
}

function record({ files, skipped }: ImportReport, [event, file, line, column, detail]: ReportRow): void {
  switch (event) {
    case "file":
      files.push({ ...(detail as FileReport), name: file, headerLine: line, columns: [], sample: [] });
      break;
    case "column":
      files.at(-1)?.columns.push({ ...(detail as ColumnReport), name: column ?? "" });
      break;
    case "sample":
      files.at(-1)?.sample.push(detail as Value[]);
      break;
    case "skipped":
      if (skipped.length < MOST_SKIPPED) skipped.push({ file, line, column, message: detail as string });
  }
}

export async function* exportGraph(
  session: Session,
  request: ExportRequest,
  { onNote, ...options }: ExportOptions = {},
): AsyncGenerator<ExportChunk, void, undefined> {
  const spec = defined(checkObject(request));
  for await (const { rows } of StatementRun.stream(session, "EXPORT $spec", { spec } as Params, options)) {
    for (const [file, text] of rows as [string | null, string][]) {
      if (file === null) onNote?.(text);
      else yield { file, text };
    }
  }
}

function checkObject<T extends object>(value: T): T {
  if (typeof value === "object" && value !== null) return value;
  throw invalidArgument(`expected an object of options, not ${value === null ? "null" : typeof value}`);
}

function defined(options: object): Record<string, unknown> {
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
}
