// Reads MessagePack. @msgpack/msgpack cannot carry every agtype value: it refuses the key
// "__proto__", drops a long string's leading U+FEFF, and makes every 64-bit integer a bigint.
import {
  Edge,
  floatText,
  type PackedRows,
  Path,
  Point,
  setEntry,
  TypedText,
  type Value,
  type ValueMap,
  Vertex,
} from "../values.js";
import { Extension, type Reply } from "./messages.js";

const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

/** Below this length a loop over ASCII beats a call of TextDecoder. */
const SHORT_STRING = 13;

interface KnownKey {
  text: string;
  bytes: Uint8Array;
}

/** Replies and rows repeat a few keys, which are found here by a hash of their bytes. */
const knownKeys = new Array<KnownKey>(512).fill({ text: "", bytes: new Uint8Array() });

/** A view of each message would cost more than copying its floats here. */
const floatBytes = new Uint8Array(8);
const floatView = new DataView(floatBytes.buffer);

/** The reply shares nothing with `bytes`, which the module is free to reuse. */
export function decodeReply(bytes: Uint8Array): Reply {
  return new Reader(bytes).value() as Reply;
}

export function decodeRows({ rows, row_count = 0 }: Reply): Value[][] {
  return rows ? (new Reader(rows).list(row_count) as Value[][]) : [];
}

/** Reads rows with each float as a TypedText, and notes where each row starts, so that it can be read again. */
export function decodeExactRows(reply: Reply): { rows: Value[][]; packed: PackedRows } {
  const reader = new Reader(reply.rows ?? new Uint8Array(), true);
  const starts = new Uint32Array(reply.row_count ?? 0);
  const rows: Value[][] = [];
  for (let i = 0; i < starts.length; i++) {
    starts[i] = reader.offset;
    rows.push(reader.value() as Value[]);
  }
  return { rows, packed: new Packed(reader, starts) };
}

class Packed implements PackedRows {
  readonly length: number;
  readonly byteLength: number;
  readonly #reader: Reader;
  readonly #starts: Uint32Array;

  /** The reader is at the end of the rows. */
  constructor(reader: Reader, starts: Uint32Array) {
    this.length = starts.length;
    this.byteLength = reader.offset + starts.byteLength;
    this.#reader = reader;
    this.#starts = starts;
  }

  at(index: number): Value[] {
    const start = this.#starts[index];
    if (start === undefined) throw new RangeError(`there is no row ${index} among ${this.length}`);
    return this.#reader.valueAt(start) as Value[];
  }
}

class Reader {
  readonly #bytes: Uint8Array;
  readonly #exact: boolean;
  #offset = 0;

  constructor(bytes: Uint8Array, exact = false) {
    this.#bytes = bytes;
    this.#exact = exact;
  }

  get offset(): number {
    return this.#offset;
  }

  valueAt(offset: number): unknown {
    this.#offset = offset;
    return this.value();
  }

  value(): unknown {
    const tag = this.#bytes[this.#take(1)] as number;
    if (tag < 0x80) return tag;
    if (tag < 0x90) return this.#map(tag - 0x80);
    if (tag < 0xa0) return this.list(tag - 0x90);
    if (tag < 0xc0) return this.#string(tag - 0xa0);
    if (tag >= 0xe0) return tag - 0x100;
    switch (tag) {
      case 0xc0:
        return null;
      case 0xc2:
      case 0xc3:
        return tag === 0xc3;
      case 0xc4:
      case 0xc5:
      case 0xc6:
        return this.#bytes.slice(this.#take(this.#unsigned(1 << (tag - 0xc4))), this.#offset);
      case 0xc7:
      case 0xc8:
      case 0xc9:
        this.#take(1 << (tag - 0xc7)); // the length, which a payload that delimits itself does not need
        return this.#extension();
      case 0xca:
        return this.#float(4);
      case 0xcb:
        return this.#float(8);
      case 0xcc:
      case 0xcd:
      case 0xce:
        return this.#unsigned(1 << (tag - 0xcc));
      case 0xcf:
        return wideInteger(this.#unsigned(4), this.#unsigned(4));
      case 0xd0:
        return (this.#unsigned(1) << 24) >> 24;
      case 0xd1:
        return (this.#unsigned(2) << 16) >> 16;
      case 0xd2:
        return this.#unsigned(4) | 0;
      case 0xd3:
        return wideInteger(this.#unsigned(4) | 0, this.#unsigned(4));
      case 0xd4:
      case 0xd5:
      case 0xd6:
      case 0xd7:
      case 0xd8:
        return this.#extension();
      case 0xd9:
      case 0xda:
      case 0xdb:
        return this.#string(this.#unsigned(1 << (tag - 0xd9)));
      case 0xdc:
      case 0xdd:
        return this.list(this.#unsigned(2 << (tag - 0xdc)));
      case 0xde:
      case 0xdf:
        return this.#map(this.#unsigned(2 << (tag - 0xde)));
      default:
        throw new RangeError(`0x${tag.toString(16)} starts no MessagePack value`);
    }
  }

  list(length: number): unknown[] {
    const items = [];
    for (let i = 0; i < length; i++) items.push(this.value());
    return items;
  }

  #map(length: number): ValueMap {
    const map: ValueMap = {};
    for (let i = 0; i < length; i++) setEntry(map, this.#key(), this.value() as Value);
    return map;
  }

  #key(): string {
    const bytes = this.#bytes;
    const start = this.#offset + 1;
    const length = (bytes[this.#offset] ?? 0) - 0xa0;
    if (length < 1 || length > 31 || start + length > bytes.length) return this.value() as string;
    let hash = length;
    for (let i = start + length - 1; i >= start; i -= length < 8 ? 1 : 3)
      hash = (hash * 31 + (bytes[i] as number)) | 0;
    const slot = hash & (knownKeys.length - 1);
    const known = knownKeys[slot] as KnownKey;
    const spelling = known.bytes;
    if (spelling.length === length) {
      let same = 0;
      while (same < length && spelling[same] === bytes[start + same]) same++;
      if (same === length) {
        this.#offset = start + length;
        return known.text;
      }
    }
    const text = this.value() as string;
    knownKeys[slot] = { text, bytes: bytes.slice(start, start + length) };
    return text;
  }

  #string(length: number): string {
    const start = this.#take(length);
    if (length < SHORT_STRING) {
      let text = "";
      for (let i = start; i < this.#offset; i++) {
        const byte = this.#bytes[i] as number;
        if (byte >= 0x80) break;
        text += String.fromCharCode(byte);
      }
      if (text.length === length) return text;
    }
    return utf8.decode(this.#bytes.subarray(start, this.#offset));
  }

  #extension(): Value {
    const type = this.#unsigned(1);
    const fields = this.value() as unknown[];
    switch (type) {
      case Extension.vertex:
        return new Vertex(...(fields as ConstructorParameters<typeof Vertex>));
      case Extension.edge:
        return new Edge(...(fields as ConstructorParameters<typeof Edge>));
      case Extension.path:
        return new Path(
          fields.filter((field) => field instanceof Vertex),
          fields.filter((field) => field instanceof Edge),
        );
      case Extension.typedText:
        return new TypedText(...(fields as ConstructorParameters<typeof TypedText>));
      case Extension.point:
        return new Point(...(fields.map(Number) as ConstructorParameters<typeof Point>));
      default:
        throw new RangeError(`the module sent a value of unknown extension type ${type}`);
    }
  }

  #unsigned(width: number): number {
    let value = 0;
    for (let i = this.#take(width); i < this.#offset; i++) value = (value << 8) | (this.#bytes[i] as number);
    return value >>> 0;
  }

  #float(width: 4 | 8): number | TypedText {
    const at = this.#take(width);
    for (let i = 0; i < width; i++) floatBytes[i] = this.#bytes[at + i] as number;
    const float = width === 4 ? floatView.getFloat32(0) : floatView.getFloat64(0);
    return this.#exact ? new TypedText("float", floatText(float)) : float;
  }

  /** Moves past `length` bytes, and returns where they start. */
  #take(length: number): number {
    const start = this.#offset;
    this.#offset += length;
    if (this.#offset > this.#bytes.length) throw new RangeError("a MessagePack value is cut short");
    return start;
  }
}

function wideInteger(high: number, low: number): number | bigint {
  const value = high * 2 ** 32 + low;
  return Number.isSafeInteger(value) ? value : (BigInt(high) << 32n) + BigInt(low);
}
