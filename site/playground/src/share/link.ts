// A link's fragment is "v1." and then base64url of deflated JSON. Links are out in the world: never
// change what a version means, or a sample's id. Add optional fields, or a new version beside this one.
import { isQuery, isTextRecord, type Query } from "../editor/draft";
import type { GraphStyle } from "../results/graph/style";
import { lengthen } from "./short-link";

export interface Shared extends Query {
  /** Those that are not at their defaults. */
  settings?: Record<string, string>;
  /** `vertices` is for the generator, and `graph` for a sample whose queries name it. */
  sample?: { id: string; vertices?: number; graph?: string };
  /** That of the graph in use, unless it has the default. */
  style?: GraphStyle;
}

/** A few kilobytes can inflate to gigabytes. */
const MOST_BYTES = 16 << 20;

const VERSIONED = /^#v(\d+)\.(.*)$/s;

export function isLink(fragment: string): boolean {
  return VERSIONED.test(fragment);
}

export async function writeLink(shared: Shared): Promise<string> {
  const json = new Blob([JSON.stringify(shared)]);
  if (json.size > MOST_BYTES) throw new Error("the script is too long for a link");
  const deflated = json.stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `#v1.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

export async function readLink(fragment: string): Promise<Shared> {
  const long = fragment.startsWith("#v2.") ? await lengthen(fragment.slice("#v2.".length)) : fragment;
  const [, version = "1", payload = ""] = VERSIONED.exec(long) ?? [];
  if (version !== "1") throw new Error("this link was made by a newer playground than this one");
  const shared = await inflate(payload)
    .then(JSON.parse)
    .catch(() => undefined);
  if (!isShared(shared)) throw new Error("this link is damaged, or was cut short when it was copied");
  // The script is still of use without its style.
  return { ...shared, style: isTextRecord(shared.style) ? shared.style : undefined };
}

/** zlib's checksum is what tells of a damaged link. */
async function inflate(payload: string): Promise<string> {
  // A link often arrives with the full stop or bracket that followed it.
  const base64 = payload
    .replace(/[.,;:!?)\]]+$/, "")
    .replaceAll("-", "+")
    .replaceAll("_", "/");
  const bytes = Uint8Array.from(atob(base64), (unit) => unit.charCodeAt(0));
  const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).getReader();
  const chunks = [];
  let size = 0;
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    size += part.value.length;
    if (size > MOST_BYTES) throw new RangeError("the link holds too much");
    chunks.push(part.value);
  }
  return new Blob(chunks).text();
}

function isShared(value: unknown): value is Shared {
  if (!isQuery(value)) return false;
  const { settings = {}, sample = { id: "" } } = value as Shared;
  return isTextRecord(settings) && typeof sample?.id === "string" && Number.isInteger(sample.vertices ?? 0);
}
