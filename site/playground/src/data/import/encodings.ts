/** The encodings that people's files have, by their web labels. */
export const ENCODINGS: Record<string, string> = {
  "utf-8": "UTF-8",
  "windows-1252": "Western European",
  "windows-1250": "Central European",
  "windows-1251": "Cyrillic",
  "windows-1253": "Greek",
  "windows-1254": "Turkish",
  "windows-1255": "Hebrew",
  "windows-1256": "Arabic",
  "windows-1257": "Baltic",
  "windows-1258": "Vietnamese",
  "windows-874": "Thai",
  "iso-8859-2": "Central European, ISO",
  "koi8-r": "Cyrillic, KOI8",
  macintosh: "Mac Roman",
  shift_jis: "Japanese",
  "euc-jp": "Japanese, EUC",
  gb18030: "Simplified Chinese",
  big5: "Traditional Chinese",
  "euc-kr": "Korean",
  "utf-16le": "UTF-16",
  "utf-16be": "UTF-16, big-endian",
};

const SEARCHED_BYTES = 16 << 20;
const SHOWN_BYTES = 96;
const LINE_FEED = 10;

/** The file's first text beyond ASCII, as each encoding that can read it would show it. */
export async function readings(file: Blob): Promise<[label: string, text: string][]> {
  const bytes = new Uint8Array(await file.slice(0, SEARCHED_BYTES).arrayBuffer());
  const isWide = bytes.subarray(0, 4).includes(0);
  const first = isWide ? 0 : bytes.findIndex((byte) => byte >= 0x80);
  if (first < 0) return [];
  const from = isWide ? 0 : Math.max(first - 12, bytes.lastIndexOf(LINE_FEED, first) + 1);
  const excerpt = bytes.subarray(from, from + SHOWN_BYTES);
  return Object.keys(ENCODINGS).flatMap((label) => {
    if (label === "utf-8" || label.startsWith("utf-16") !== isWide) return [];
    const text = new TextDecoder(label).decode(excerpt, { stream: true });
    return /[\uFFFD\u0080-\u009F]/.test(text) ? [] : [[label, text.replace(/\s+/g, " ")]];
  });
}
