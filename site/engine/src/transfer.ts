// Import and export are statements. This passes them their files, and gives shape to their rows.
import { trackLoops } from "./caller.js";
import { describe, EbbError, invalidArgument } from "./error.js";
import { convert, needsConverting } from "./formats/index.js";
import type { Session } from "./session.js";
import { StatementRun } from "./statement.js";
import type {
  ColumnReport,
  EdgeReport,
  ExportChunk,
  ExportOptions,
  ExportRequest,
  FileOptions,
  FileReport,
  ImportOptions,
  ImportReport,
  ImportRequest,
  ImportSource,
  VertexReport,
} from "./transfer-types.js";
import type { Value } from "./values.js";

const MOST_SKIPPED = 1000;

type ReportRow = [event: string, file: string, line: number, column: string | null, detail: unknown];

export async function importFiles(
  session: Session,
  request: ImportRequest,
  { onProgress, ...options }: ImportOptions = {},
): Promise<ImportReport> {
  const blobs = new Map<string, () => Promise<Blob>>();
  const spec: Record<string, unknown> = { ...checkObject(request), progress: onProgress !== undefined };
  for (const list of ["nodes", "edges", "tables", "files"] as const) {
    const sources = request[list];
    if (sources !== undefined)
      spec[list] = [sources].flat().map((source) => describeSource(session, request, source, blobs));
  }
  // All are queued at once, so that the import keeps its place among the caller's other calls.
  const added = Promise.all(
    [...blobs].map(([name, content]) =>
      session.inTurn(async () => session.engine.transport.setFile(name, await content())),
    ),
  );
  try {
    const report = { files: [], skipped: [] } as unknown as ImportReport;
    const read = async () => {
      for await (const { rows, stats } of StatementRun.stream(session, "IMPORT $spec", { spec }, options)) {
        report.stats = stats;
        for (const row of rows as ReportRow[]) {
          if (row[0] === "progress") onProgress?.(row[4] as number, stats);
          else record(report, row);
        }
      }
    };
    // A file that cannot be converted is never added, so the statement fails too, with less to say.
    for (const outcome of await Promise.allSettled([added, read()])) {
      if (outcome.status === "rejected") throw outcome.reason;
    }
    return report;
  } finally {
    // A database that has closed has forgotten its files already.
    await Promise.allSettled([...blobs.keys()].map((name) => session.setFile(name, null)));
  }
}

/** Gives a Blob, or a file that is to be converted, a name that no other connection can guess. Its own is for messages. */
function describeSource(
  session: Session,
  shared: FileOptions,
  source: ImportSource,
  blobs: Map<string, () => Promise<Blob>>,
): unknown {
  const given = typeof source === "string" || source instanceof Blob ? { file: source } : checkObject(source);
  const { file: content, name: shown, ...own }: Exclude<ImportSource, string | Blob> = given;
  const reading = { ...defined(shared), ...defined(own) };
  const isNamed = typeof content === "string";
  if (isNamed ? !needsConverting(content, reading) : !(content instanceof Blob)) return given;
  const name = shown ?? (isNamed ? fileName(content) : ((content as File).name ?? "data"));
  const file = `.import-${crypto.getRandomValues(new Uint32Array(4)).join("-")}`;
  blobs.set(file, async () =>
    convert(isNamed ? await named(session, fileName(content)) : content, name, reading),
  );
  return { ...given, name: name.replace(/\.gz$/i, ""), file };
}

/** Reads a URL as the engine does. decodeURIComponent would throw for escapes that are not UTF-8. */
function fileName(url: string): string {
  const decode = (escapes: string) =>
    new TextDecoder().decode(Uint8Array.from(escapes.slice(1).split("%"), (hex) => Number.parseInt(hex, 16)));
  const path = /^file:\/*(.*)/is.exec(url)?.[1];
  return path?.replace(/(%[\da-f]{2})+/gi, decode) ?? url;
}

function named(session: Session, name: string): Promise<Blob> {
  return session.engine.transport.getFile(name).catch((cause) => {
    const message = `cannot read ${JSON.stringify(name)}: ${describe(cause)}`;
    throw new EbbError({ class: "FileError", code: "FileNotFound", message });
  });
}

function record({ files, skipped }: ImportReport, [event, file, line, column, detail]: ReportRow): void {
  switch (event) {
    case "file":
      files.push({
        ...(detail as FileReport),
        name: file,
        headerLine: line,
        columns: [],
        model: null,
        vertices: [],
        edges: [],
        notes: [],
        sample: [],
      });
      break;
    case "column":
      files.at(-1)?.columns.push({ ...(detail as ColumnReport), name: column ?? "" });
      break;
    case "model":
      Object.assign(files.at(-1) ?? {}, { model: detail });
      break;
    case "vertex":
      files.at(-1)?.vertices.push(detail as VertexReport);
      break;
    case "edge":
      files.at(-1)?.edges.push(detail as EdgeReport);
      break;
    case "note":
      files.at(-1)?.notes.push(detail as string);
      break;
    case "sample":
      files.at(-1)?.sample.push(detail as Value[]);
      break;
    case "skipped":
      if (skipped.length < MOST_SKIPPED) skipped.push({ file, line, column, message: detail as string });
  }
}

export function exportGraph(
  session: Session,
  request: ExportRequest,
  options?: ExportOptions,
): AsyncGenerator<ExportChunk, void, undefined> {
  let holdsLock = true;
  async function* chunks({
    onNote,
    ...rest
  }: ExportOptions = {}): AsyncGenerator<ExportChunk, void, undefined> {
    const spec = { ...checkObject(request) };
    for await (const { rows, memory } of StatementRun.stream(session, "EXPORT $spec", { spec }, rest)) {
      holdsLock = !memory;
      for (const [file, text] of rows as [string | null, string][]) {
        if (file === null) onNote?.(text);
        else yield { file, text };
      }
    }
  }
  return trackLoops(chunks(options), session, () => holdsLock);
}

function checkObject<T extends object>(value: T): T {
  if (typeof value === "object" && value !== null) return value;
  throw invalidArgument(`expected an object of options, not ${value === null ? "null" : typeof value}`);
}

function defined(options: object): Record<string, unknown> {
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
}
