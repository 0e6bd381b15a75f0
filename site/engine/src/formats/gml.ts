import { decodeHTML } from "entities/decode";
import type { FileOptions } from "../transfer-types.js";
import { floatText, GraphOutput, integerText } from "./graph.js";
import { Members } from "./output.js";
import { textOf } from "./text.js";

const DEEPEST = 64;

export async function convertGML(file: Blob, { encoding }: FileOptions): Promise<BlobPart[]> {
  let text = "";
  for await (const part of textOf(file, encoding)) text += part;
  return new GmlReader(text).read();
}

/** Reads GML: keys, each with a number, a string in quotes, or more of them in brackets. */
class GmlReader {
  readonly #pattern = /\s+|#.*|("[^"]*"?|[[\]]|[^\s[\]"]+)/y;
  readonly #output = new GraphOutput();
  #line = 1;
  #hasGraph = false;

  constructor(private readonly text: string) {}

  read(): BlobPart[] {
    this.#list(0, false);
    if (!this.#hasGraph) throw new Error("it has no graph [ … ]");
    return this.#output.parts;
  }

  /** Reads up to a closing bracket, or at depth 0 to the end. It writes out the nodes and edges of a graph. */
  #list(depth: number, isGraph: boolean): Members {
    if (depth > DEEPEST) throw this.#failure(`its lists are nested more than ${DEEPEST} deep`);
    const members = new Members();
    for (let key = this.#token(); key !== (depth > 0 ? "]" : ""); key = this.#token()) {
      if (key === "") throw this.#failure("the file ends before a closing bracket");
      if (!/^[a-z_]/i.test(key))
        throw this.#failure(
          `it is not GML, as ${JSON.stringify(key.slice(0, 40))} stands where a key should`,
        );
      const value = this.#value(key, depth, isGraph);
      if (depth > 1) members.add(key, value);
    }
    return members;
  }

  #value(key: string, depth: number, inGraph: boolean): string {
    const line = this.#line;
    const token = this.#token();
    if (token === "" || token === "]") throw this.#failure(`the key "${key.slice(0, 40)}" has no value`);
    if (token.startsWith('"')) return JSON.stringify(decodeHTML(token.slice(1, -1)));
    if (token !== "[") return integerText(token) ?? floatText(token) ?? JSON.stringify(token);
    const isGraph = depth === 0 && key === "graph";
    this.#hasGraph ||= isGraph;
    const members = this.#list(depth + 1, isGraph);
    if (!inGraph || (key !== "node" && key !== "edge")) return String(members);
    this.#addEntity(line, key === "edge", members);
    return "";
  }

  #addEntity(line: number, isEdge: boolean, properties: Members): void {
    const first = (key: string) => properties.get(key)?.[0] ?? "null";
    const head = isEdge
      ? new Members().add("start", first("source")).add("end", first("target"))
      : new Members().add("id", first("id"));
    if (isEdge) for (const key of ["source", "target"]) properties.delete(key);
    this.#output.add({ line, isEdge, head, properties });
  }

  /** Gives "" at the end. */
  #token(): string {
    while (this.#pattern.lastIndex < this.text.length) {
      const [all = "", token] = this.#pattern.exec(this.text) ?? [];
      for (let at = all.indexOf("\n"); at >= 0; at = all.indexOf("\n", at + 1)) this.#line++;
      if (token?.startsWith('"') && (token.length === 1 || !token.endsWith('"')))
        throw this.#failure("a quote is never closed");
      if (token) return token;
    }
    return "";
  }

  #failure(problem: string): Error {
    return new Error(`line ${this.#line}: ${problem}`);
  }
}
