// Turns the files that the engine does not read into ones that it does: a workbook's sheet into CSV, and
// Parquet, GraphML, GEXF and GML into JSON Lines. host/internal/formats is its twin. Libraries load on demand.
import { describe, EbbError } from "../error.js";
import type { FileOptions } from "../transfer-types.js";
import { gunzip } from "./unpacked.js";

type Converter = (file: Blob, reading: FileOptions) => Promise<BlobPart[]>;

const CONVERTERS: Record<string, () => Promise<Converter>> = {
  xlsx: async () => (await import("./workbook.js")).convertWorkbook,
  parquet: async () => (await import("./parquet.js")).convertParquet,
  graphml: async () => (await import("./graphml.js")).convertGraphML,
  gexf: async () => (await import("./gexf.js")).convertGEXF,
  gml: async () => (await import("./gml.js")).convertGML,
};

/** What each file has been turned into, so that an import after a preview does not convert it again. */
const converted = new WeakMap<Blob, Map<string, Blob>>();

/** Whether a file's name or format shows that the engine cannot read it as it is. */
export function needsConverting(name: string, { format }: FileOptions): boolean {
  const kind = String(format ?? extensionOf(name)).toLowerCase();
  return /\.(gz|xlsm)$/i.test(name) || Object.hasOwn(CONVERTERS, kind);
}

/** Gives a file that the engine reads: this one, if it can. */
export async function convert(file: Blob, name: string, reading: FileOptions): Promise<Blob> {
  const key = JSON.stringify([name, reading.format, reading.encoding, reading.sheet]);
  const known = converted.get(file)?.get(key);
  if (known) return known;
  const made = await explained(name, async () => {
    const content = await unpacked(file);
    const kind = await kindOf(content, name, reading);
    const converter = Object.hasOwn(CONVERTERS, kind) ? await CONVERTERS[kind]?.() : undefined;
    // hostio.ConvertedMark in the engine reads this start.
    return converter ? new Blob([`\0${kind}\0`, ...(await converter(content, reading))]) : content;
  });
  if (made !== file) converted.set(file, (converted.get(file) ?? new Map()).set(key, made));
  return made;
}

/** The names of a workbook's sheets that have anything in them. Any other file has none. */
export function sheetsOf(file: Blob): Promise<string[]> {
  const name = (file as File).name ?? "data";
  return explained(name, async () => {
    if ((await kindOf(file, name, {})) !== "xlsx") return [];
    return (await import("./workbook.js")).listSheets(file);
  });
}

async function explained<T>(name: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    const message = `cannot import ${JSON.stringify(name)}: ${describe(cause)}`;
    throw new EbbError({ class: "FileError", code: "UnusableFile", message }, { cause });
  }
}

async function unpacked(file: Blob): Promise<Blob> {
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  return first === 0x1f && second === 0x8b ? gunzip(file) : file;
}

async function kindOf(file: Blob, name: string, { format }: FileOptions): Promise<string> {
  if (format !== undefined) return String(format).toLowerCase();
  const start = await file.slice(0, 4096).text();
  const extension = extensionOf(name.replace(/\.gz$/i, ""));
  if (start.startsWith("PAR1\x15")) return "parquet";
  // An archive lists its parts at its end.
  const isWorkbook =
    start.startsWith("PK\x03\x04") && (await file.slice(-65536).text()).includes("xl/workbook.xml");
  if (isWorkbook || extension === "xlsm") return "xlsx";
  const isXML = /^\s*</.test(start);
  return (isXML && /<(graphml|gexf)/.exec(start)?.[1]) || extension;
}

function extensionOf(name: string): string {
  return /\.([^./]*)$/.exec(name)?.[1]?.toLowerCase() ?? "";
}
