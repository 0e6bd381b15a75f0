/** A longer script is run as it is, since the editor would crawl. */
export const LONGEST_EDITED = 16 << 20;

export function isScript({ name }: File): boolean {
  return /\.(cypher|cyp|cql|sql)$/i.test(name);
}

/** Reads scripts as one, in the order given. Each is UTF-8, or what its byte-order mark says. */
export async function readScripts(files: File[]): Promise<string> {
  const texts = await Promise.all(files.map(readScript));
  // The line break ends a last comment, and a spare semicolon does no harm.
  return texts.join("\n;\n");
}

async function readScript(file: File): Promise<string> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding =
    { 65534: "utf-16le", 65279: "utf-16be" }[(bytes[0] ?? 0) * 256 + (bytes[1] ?? 0)] ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`the script ${file.name} is not UTF-8 text; save it as UTF-8`);
  }
}
