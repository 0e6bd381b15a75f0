import { decoderFor } from "../runtime/decoding.js";

const CHUNK_BYTES = 1 << 20;
const MARKS = { "utf-8": [0xef, 0xbb], "utf-16le": [0xff, 0xfe], "utf-16be": [0xfe, 0xff] };

/** A file's text in parts. It is in the encoding that its byte-order mark names, or else in the one given. */
export async function* textOf(file: Blob, encoding = "utf-8"): AsyncGenerator<string> {
  const start = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  const label =
    Object.entries(MARKS).find(([, mark]) => mark.every((byte, i) => start[i] === byte))?.[0] ?? encoding;
  const decoder = decoderFor(label, { fatal: true });
  for (let at = 0; at < file.size; at += CHUNK_BYTES) {
    const bytes = await file.slice(at, at + CHUNK_BYTES).arrayBuffer();
    let text: string;
    try {
      text = decoder.decode(bytes, { stream: true });
      if (at + CHUNK_BYTES >= file.size) text += decoder.decode();
    } catch {
      throw await notText(file.slice(0, at + CHUNK_BYTES), label);
    }
    yield text;
  }
}

async function notText(file: Blob, label: string): Promise<Error> {
  const text = decoderFor(label).decode(await file.arrayBuffer());
  const line = text.slice(0, text.indexOf("\uFFFD")).split("\n").length;
  return new Error(
    `line ${line}: the text is not valid in its encoding; save the file as UTF-8, or name its encoding, such as windows-1252, with the option encoding`,
  );
}
