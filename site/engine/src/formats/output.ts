const PART_LENGTH = 1 << 20;

/** Gathers text in Blobs, which a browser may move to disk. */
export class Output {
  readonly #parts: Blob[] = [];
  #pending = "";

  write(text: string): void {
    this.#pending += text;
    if (this.#pending.length < PART_LENGTH) return;
    this.#parts.push(new Blob([this.#pending]));
    this.#pending = "";
  }

  get parts(): BlobPart[] {
    return [...this.#parts, this.#pending];
  }
}

/** A JSON object whose members stay in order. A key that comes again makes a list of its values, which are JSON. */
export class Members extends Map<string, string[]> {
  add(key: string, value: string): this {
    const values = this.get(key);
    if (!values) return this.set(key, [value]);
    values.push(value);
    return this;
  }

  override toString(): string {
    const members = [...this].map(
      ([key, values]) => `${JSON.stringify(key)}:${values.length > 1 ? `[${values}]` : values}`,
    );
    return `{${members}}`;
  }
}

/** Keeps a whole float a float, and writes those that JSON lacks as the engine reads them. */
export function jsonFloat(value: number): string {
  const text = Object.is(value, -0) ? "-0" : String(value);
  return /^-?\d+$/.test(text) ? `${text}.0` : text;
}
