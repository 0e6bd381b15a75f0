interface Readable {
  read(buffer: Uint8Array, offset: number): number;
}

const CHUNK_BYTES = 1 << 20;

export function decoderFor(label: string, options?: TextDecoderOptions): TextDecoder {
  try {
    return new TextDecoder(label, options);
  } catch {
    throw new Error(
      `there is no encoding ${JSON.stringify(label)}; give one such as windows-1252, shift_jis or utf-16le`,
    );
  }
}

/** A copy of a file in UTF-8. Where the file is not valid in its encoding, the copy ends in a byte that is not valid either. */
export function decodedCopy(file: Readable, label: string): Readable {
  const strict = decoderFor(label, { fatal: true });
  const lenient = decoderFor(label);
  const encoder = new TextEncoder();
  const parts: Uint8Array[] = [];
  for (const chunk of chunksOf(file)) {
    const options = { stream: chunk.length > 0 };
    const text = lenient.decode(chunk, options);
    try {
      strict.decode(chunk, options);
    } catch {
      parts.push(
        encoder.encode(text.slice(0, text.indexOf("\uFFFD"))),
        Uint8Array.of(0xff, 0xff, 0xff, 0xff),
      );
      break;
    }
    parts.push(encoder.encode(text));
  }
  return joined(parts);
}

/** A file's bytes in parts, of which the last is empty. */
export function* chunksOf(file: Readable): Generator<Uint8Array<ArrayBuffer>> {
  for (let offset = 0, count = -1; count !== 0; offset += count) {
    const chunk = new Uint8Array(CHUNK_BYTES);
    count = file.read(chunk, offset);
    yield chunk.subarray(0, count);
  }
}

function joined(parts: Uint8Array[]): Readable {
  return {
    read(buffer, offset) {
      let rest = offset;
      for (const part of parts) {
        if (rest < part.length) {
          const wanted = part.subarray(rest, rest + buffer.length);
          buffer.set(wanted);
          return wanted.length;
        }
        rest -= part.length;
      }
      return 0;
    },
  };
}
