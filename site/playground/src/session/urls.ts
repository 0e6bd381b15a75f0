import { EbbError } from "ebbgraph";

/** The files that a script needs from the web, and how to go on once the visitor has given them. */
export interface Downloads {
  urls: string[];
  run(): void;
}

/** Comments and other strings are matched only to be passed over. */
const LOADS =
  /\bLOAD\s+CSV\s+(?:WITH\s+HEADERS\s+)?FROM\s+(['"])(https?:\/\/[^'"\\\s]+)\1\s+AS\b|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|'[^'\n]*'|"[^"\n]*"/gi;

/** The URLs that a script loads by name. */
export function urlsIn(script: string): string[] {
  if (!/LOAD\s+CSV/i.test(script)) return [];
  return [...new Set(Array.from(script.matchAll(LOADS)).flatMap(([, , url]) => url ?? []))];
}

/** The URL that a statement has failed for, which it may have computed. */
export function refusedUrl(error: unknown): string | undefined {
  if (!(error instanceof EbbError) || error.code !== "UnsupportedURL") return undefined;
  return /^cannot read "(https?:\/\/[^"\\]+)"/i.exec(error.message)?.[1];
}
