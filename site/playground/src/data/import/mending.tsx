import type { FileOptions } from "ebbgraph";
import { useEffect, useState } from "preact/hooks";
import { ENCODINGS, readings } from "./encodings";

interface Props {
  file: File;
  complaints: string[];
  options: FileOptions;
  set(more: FileOptions): void;
}

/** Puts the engine's commonest doubts about a file as questions. */
export function Mending(props: Props) {
  const asks = (pattern: RegExp) => props.complaints.some((complaint) => pattern.test(complaint));
  if (asks(/the option encoding/)) return <WhichEncoding {...props} />;
  if (asks(/looks like data/)) return <WhetherHeader {...props} />;
  return asks(/the option (source|target)Label/) ? <WhichEnd /> : null;
}

/** A question may be about the last of many files. */
function reveal(question: Element | null): void {
  question?.scrollIntoView({ block: "start" });
}

function WhichEnd() {
  return (
    <p ref={reveal} class="notice" role="status">
      <strong>Which end is which?</strong> Several kinds of vertex have these ids. Choose a label for each
      end.
    </p>
  );
}

function useLoaded<T>(file: File, load: (file: File) => Promise<T>): T | undefined {
  const [loaded, setLoaded] = useState<T>();
  // The preview reports a file that cannot be read.
  useEffect(() => void load(file).then(setLoaded, () => {}), [file]);
  return loaded;
}

function WhichEncoding({ file, set }: Props) {
  const shown = useLoaded(file, readings) ?? [];
  if (shown.length === 0) return null;
  return (
    <fieldset ref={reveal} class="notice encodings" aria-label="Which reads right?">
      <p>
        <strong>This file is not UTF-8.</strong> Which of these reads right?
      </p>
      {shown.map(([encoding, text]) => (
        <button key={encoding} type="button" title={encoding} onClick={() => set({ encoding })}>
          <code>{text}</code> <span class="hint">{ENCODINGS[encoding]}</span>
        </button>
      ))}
    </fieldset>
  );
}

async function firstLines(file: File): Promise<string> {
  const text = await file.slice(0, 1 << 12).text();
  return text.includes("\0") || text.includes("\uFFFD") ? "" : text.split(/\r\n?|\n/, 3).join("\n");
}

function WhetherHeader({ file, complaints, set }: Props) {
  const lines = useLoaded(file, firstLines);
  const [, line = "1", width = "1"] =
    /line (\d+) looks like data.* its (\d+) column/is.exec(complaints.join()) ?? [];
  const names = Array.from({ length: Number(width) }, (_, i) => `column${i + 1}`);
  return (
    <fieldset ref={reveal} class="notice header-question" aria-label="Is there a header?">
      <p>
        <strong>Line {line} looks like data.</strong> Does it name the columns?
      </p>
      {lines && <pre>{lines}</pre>}
      <button type="button" onClick={() => set({ names, headerLine: Number(line) })}>
        No, it is data
      </button>{" "}
      <button type="button" onClick={() => set({ headerLine: Number(line) })}>
        Yes, it is the header
      </button>
    </fieldset>
  );
}
