// Writes MessagePack, and refuses whatever agtype could not hold unchanged.
import { describe, invalidArgument } from "../error.js";
import { type Params, Point, TypedText } from "../values.js";
import { Extension, type Request } from "./messages.js";

const utf8 = new TextEncoder();

/** Stops a cycle before the stack runs out. The engine has its own, lower limit. */
const MAX_DEPTH = 2000;

/** Up to this length, reserving the worst case of three bytes a code unit costs less than a copy. */
const SHORT_STRING = 4096;

/** Below this length a loop over ASCII beats a call of TextEncoder. */
const TINY_STRING = 32;

/** The room that a writer starts with, and the most that one is kept with. */
const SPARE_BYTES = 16_384;

/** Making a buffer costs more than writing a short message, so one is kept from call to call. */
let spare: Writer | undefined;

/** A getter among the parameters may start another statement, which must then get another writer. */
function takeWriter(): Writer {
  const writer = spare ?? new Writer();
  spare = undefined;
  return writer;
}

// Every length takes its 32-bit form: a message lives for one call, so size buys nothing.
const Tag = {
  nil: 0xc0,
  false: 0xc2,
  true: 0xc3,
  binary: 0xc6,
  extension: 0xc9,
  float: 0xcb,
  smallInteger: 0xd2,
  integer: 0xd3,
  string: 0xdb,
  list: 0xdd,
  map: 0xdf,
} as const;

/** The message is good until the next one is encoded. */
export function encodeRequest(request: Request): Uint8Array {
  const writer = takeWriter();
  const keys = Object.keys(request) as (keyof Request)[];
  writer.header(Tag.map, keys.length);
  for (const key of keys) {
    const value = request[key];
    writer.string(key);
    if (value instanceof Uint8Array) writer.sized(Tag.binary, value);
    else writer.value(value, 0);
  }
  return writer.lend();
}

export function encodeParams(params: Params): Uint8Array {
  if (!isPlainObject(params)) throw invalidArgument("the parameters must be a plain object");
  const writer = takeWriter();
  const names = Object.keys(params);
  writer.header(Tag.map, names.length);
  for (const name of names) {
    try {
      writer.string(name);
      writer.value(params[name], 0);
    } catch (cause) {
      throw invalidArgument(`parameter $${name}: ${describe(cause)}`);
    }
  }
  return writer.finish();
}

class Writer {
  #bytes = new Uint8Array(SPARE_BYTES);
  #view = new DataView(this.#bytes.buffer);
  #length = 0;

  /** Gives the message to keep. */
  finish(): Uint8Array {
    if (this.#bytes.length > SPARE_BYTES) return this.lend();
    return this.#bytes.slice(0, this.#release());
  }

  lend(): Uint8Array {
    return this.#bytes.subarray(0, this.#release());
  }

  #release(): number {
    const length = this.#length;
    this.#length = 0;
    if (this.#bytes.length === SPARE_BYTES) spare = this;
    return length;
  }

  value(value: unknown, depth: number): void {
    if (depth > MAX_DEPTH) throw new RangeError("the value contains itself, or is nested too deeply");
    if (value === null || value === undefined) {
      this.#tag(Tag.nil, 0);
    } else if (typeof value === "boolean") {
      this.#tag(value ? Tag.true : Tag.false, 0);
    } else if (typeof value === "number") {
      this.#number(value);
    } else if (typeof value === "bigint") {
      this.#integer(value);
    } else if (typeof value === "string") {
      this.string(value);
    } else if (Array.isArray(value)) {
      this.header(Tag.list, value.length);
      for (const item of value) this.value(item, depth + 1);
    } else if (isTypedArray(value)) {
      this.#typedArray(value);
    } else if (value instanceof TypedText) {
      this.#typedText(value);
    } else if (value instanceof Point) {
      this.#point(value);
    } else if (isPlainObject(value)) {
      // A field that is undefined is left out, so that `SET n += $changes` does not remove the property.
      const entries = Object.entries(value).filter(([, item]) => item !== undefined);
      this.header(Tag.map, entries.length);
      for (const [key, item] of entries) {
        this.string(key);
        this.value(item, depth + 1);
      }
    } else if (isDate(value)) {
      if (Number.isNaN(value.getTime())) throw new RangeError("the Date is invalid");
      this.#typedText(new TypedText("datetime", value.toISOString()));
    } else {
      const kind = typeof value === "object" ? value.constructor?.name : typeof value;
      throw new TypeError(`a value of type ${kind} has no Cypher form`);
    }
  }

  header(tag: number, length: number): void {
    const at = this.#tag(tag, 4);
    this.#view.setUint32(at, length);
  }

  sized(tag: number, content: Uint8Array): void {
    this.header(tag, content.length);
    const at = this.#claim(content.length);
    this.#bytes.set(content, at);
  }

  string(text: string): void {
    if (text.length < TINY_STRING && this.#ascii(text)) return;
    if (!text.isWellFormed()) throw new TypeError("a string has a lone surrogate, which is not Unicode text");
    if (text.length > SHORT_STRING) {
      this.sized(Tag.string, utf8.encode(text));
      return;
    }
    const at = this.#tag(Tag.string, 4 + 3 * text.length);
    const { written } = utf8.encodeInto(text, this.#bytes.subarray(at + 4));
    this.#view.setUint32(at, written);
    this.#length = at + 4 + written;
  }

  /** Writes nothing unless all the text is ASCII. */
  #ascii(text: string): boolean {
    const at = this.#tag(Tag.string, 4 + text.length);
    this.#view.setUint32(at, text.length);
    for (let i = 0; i < text.length; i++) {
      const unit = text.charCodeAt(i);
      if (unit >= 0x80) {
        this.#length = at - 1;
        return false;
      }
      this.#bytes[at + 4 + i] = unit;
    }
    return true;
  }

  #number(value: number): void {
    if (Object.is(value, value | 0)) {
      const at = this.#tag(Tag.smallInteger, 4);
      this.#view.setInt32(at, value);
      return;
    }
    if (Number.isInteger(value) && value >= -(2 ** 63) && value < 2 ** 63 && !Object.is(value, -0)) {
      this.#integer(BigInt(value));
      return;
    }
    this.#float(value);
  }

  #float(value: number): void {
    const at = this.#tag(Tag.float, 8);
    this.#view.setFloat64(at, value);
  }

  #integer(value: bigint): void {
    if (BigInt.asIntN(64, value) !== value) throw new RangeError(`${value} does not fit a 64-bit integer`);
    const at = this.#tag(Tag.integer, 8);
    this.#view.setBigInt64(at, value);
  }

  #typedArray(items: TypedArray): void {
    const type = items[Symbol.toStringTag];
    if (type === "Float32Array") {
      this.#floats(items);
      return;
    }
    this.header(Tag.list, items.length);
    const holdsFloats = type.startsWith("Float");
    for (const item of items) {
      if (holdsFloats) this.#float(item as number);
      else this.value(item, 0);
    }
  }

  #floats({ buffer, byteOffset, byteLength }: TypedArray): void {
    const at = this.#tag(Tag.extension, 5 + byteLength);
    this.#view.setUint32(at, byteLength);
    this.#view.setUint8(at + 4, Extension.floats);
    this.#bytes.set(new Uint8Array(buffer, byteOffset, byteLength), at + 5);
  }

  #typedText({ type, text }: TypedText): void {
    if (type === "float") {
      const isFloat = text === "NaN" || (text.trim() !== "" && !Number.isNaN(Number(text)));
      if (!isFloat) throw new RangeError(`"${text}" is not a float`);
      this.#float(Number(text));
      return;
    }
    this.#extension(Extension.typedText, [type, text]);
  }

  #point({ srid, x, y, z }: Point): void {
    const fields = z === undefined ? [srid, x, y] : [srid, x, y, z];
    if (!Number.isInteger(srid) || !fields.every(Number.isFinite)) {
      throw new RangeError("a point needs a whole number as its SRID, and finite numbers as its coordinates");
    }
    this.#extension(Extension.point, fields);
  }

  #extension(type: number, fields: unknown[]): void {
    const at = this.#tag(Tag.extension, 5);
    this.#view.setUint8(at + 4, type);
    this.value(fields, 0);
    this.#view.setUint32(at, this.#length - (at + 5));
  }

  /** Writes a tag, and returns the start of the `size` bytes claimed after it. */
  #tag(tag: number, size: number): number {
    const at = this.#claim(1 + size);
    this.#bytes[at] = tag;
    return at + 1;
  }

  /** May replace #bytes and #view, so call it before reading either. */
  #claim(size: number): number {
    const at = this.#length;
    this.#length += size;
    if (this.#length > this.#bytes.length) {
      const larger = new Uint8Array(Math.max(this.#length, 2 * this.#bytes.length));
      larger.set(this.#bytes);
      this.#bytes = larger;
      this.#view = new DataView(larger.buffer);
    }
    return at;
  }
}

interface TypedArray extends ArrayBufferView, Iterable<number | bigint> {
  readonly length: number;
  readonly [Symbol.toStringTag]: string;
}

// Unlike instanceof, these two are true of a value from another realm.

function isTypedArray(value: unknown): value is TypedArray {
  return ArrayBuffer.isView(value) && "length" in value;
}

function isDate(value: unknown): value is Date {
  return Object.prototype.toString.call(value) === "[object Date]";
}

/** True of object literals from any realm, and of objects with no prototype. */
function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}
