import {
  parquetMetadataAsync,
  parquetReadObjects,
  parquetSchema,
  type SchemaElement,
  type SchemaTree,
} from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { jsonFloat, Members, Output } from "./output.js";
import { checkUnpacked } from "./unpacked.js";

/** How a leaf's raw values are written, and the type to declare if JSON lacks it and the engine would not infer it. */
interface Leaf {
  text(value: never): string;
  declared?: string;
}

const DIGITS: Record<string, number> = { MILLIS: 3, MICROS: 6, NANOS: 9 };

export async function convertParquet(blob: Blob): Promise<BlobPart[]> {
  const file = {
    byteLength: blob.size,
    slice: (start: number, end?: number) => blob.slice(start, end).arrayBuffer(),
  };
  const metadata = await parquetMetadataAsync(file).catch((cause) => {
    throw new Error(`it is not Parquet, or is damaged: ${cause.message}`);
  });
  checkUnpacked(
    metadata.row_groups.reduce((sum, group) => sum + Math.max(0, Number(group.total_byte_size)), 0),
    blob,
  );
  const leaves = new Map(metadata.schema.map((element) => [element, takeOver(element)]));
  const { children } = parquetSchema(metadata);
  const keys = children.map(({ element }) => {
    const declared = element.repetition_type !== "REPEATED" && leaves.get(element)?.declared;
    return JSON.stringify(declared ? `${element.name}:${declared}` : element.name);
  });
  const parsers = { timestampFromNanoseconds: (nanos: bigint) => timestamp(nanos, 9) };
  const output = new Output();
  let rowStart = 0;
  for (const group of metadata.row_groups) {
    const rowEnd = rowStart + Number(group.num_rows);
    for (const row of await parquetReadObjects({
      file,
      metadata,
      compressors,
      parsers,
      utf8: false,
      rowStart,
      rowEnd,
    })) {
      output.write(
        `{${children.map((node, i) => `${keys[i]}:${fieldText(row[node.element.name], node, leaves)}`)}}\n`,
      );
    }
    rowStart = rowEnd;
  }
  return output.parts;
}

/** The library would round decimals to floats, and times to milliseconds. Without their types, it leaves them raw. */
function takeOver(element: SchemaElement): Leaf | undefined {
  const { converted_type: converted = "", logical_type: logical } = element;
  const [kind, unit = ""] = converted.split("_");
  const digits = DIGITS[logical && "unit" in logical ? logical.unit : unit] ?? 3;
  const zone = logical?.type !== "TIMESTAMP" || logical.isAdjustedToUTC ? "Z" : "";
  const scale = logical?.type === "DECIMAL" ? logical.scale : (element.scale ?? 0);
  const leaf = new Map<string | undefined, Leaf>([
    [
      "DECIMAL",
      { text: (value: Uint8Array | bigint) => `"${unscaled(value)}e${-scale}"`, declared: "numeric" },
    ],
    ["DATE", { text: (days: number) => `"${timestamp(BigInt(days) * 86400n, 0).replace(/T.*/, "")}"` }],
    [
      "TIME",
      { text: (n: bigint) => `"${timestamp(BigInt(n), digits).replace(/.*T/, "")}"`, declared: "localtime" },
    ],
    ["TIMESTAMP", { text: (n: bigint) => `"${timestamp(n, digits)}${zone}"` }],
    ["JSON", { text: bytesText }],
  ]).get(logical?.type ?? kind);
  if (leaf) Object.assign(element, { converted_type: undefined, logical_type: undefined });
  return leaf;
}

function unscaled(value: Uint8Array | bigint | number): bigint {
  if (!(value instanceof Uint8Array)) return BigInt(value);
  return BigInt.asIntN(
    8 * value.length,
    value.reduce((n, byte) => (n << 8n) | BigInt(byte), 0n),
  );
}

/** `n` counts parts of a second, which have so many digits, from 1970. */
function timestamp(n: bigint, digits: number): string {
  const perSecond = 10n ** BigInt(digits);
  const fraction = ((n % perSecond) + perSecond) % perSecond;
  const whole = new Date(Number((n - fraction) / perSecond) * 1000).toISOString().slice(0, -".000Z".length);
  return fraction === 0n ? whole : `${whole}.${String(fraction).padStart(digits, "0")}`;
}

type Leaves = Map<SchemaElement, Leaf | undefined>;

function fieldText(value: unknown, node: SchemaTree, leaves: Leaves): string {
  if (node.element.repetition_type !== "REPEATED" || !Array.isArray(value))
    return valueText(value, node, leaves);
  return `[${value.map((item) => valueText(item, node, leaves))}]`;
}

function valueText(value: unknown, { element, children }: SchemaTree, leaves: Leaves): string {
  if (value === null || value === undefined) return "null";
  const [inner] = children;
  if (!inner) return leaves.get(element)?.text(value as never) ?? plainText(value, element);
  if (Array.isArray(value)) {
    const item = inner.children.length === 1 ? (inner.children[0] ?? inner) : inner;
    return `[${value.map((each) => valueText(each, item, leaves))}]`;
  }
  const ofMap = element.converted_type === "MAP" ? inner.children[1] : undefined;
  const members = new Members();
  for (const [key, member] of Object.entries(value)) {
    const node = ofMap ?? children.find((child) => child.element.name === key);
    members.add(key, node ? fieldText(member, node, leaves) : plainText(member, element));
  }
  return String(members);
}

function plainText(value: unknown, { type }: SchemaElement): string {
  if (value instanceof Uint8Array) return bytesText(value);
  if (typeof value === "number" && type !== "INT32") return jsonFloat(value);
  return typeof value === "bigint" ? String(value) : JSON.stringify(value);
}

const UTF8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

function bytesText(bytes: Uint8Array): string {
  try {
    return JSON.stringify(UTF8.decode(bytes));
  } catch {
    return `"\\\\x${Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("")}"`;
  }
}
