import { Download } from "lucide-preact";
import { useState } from "preact/hooks";
import { describe } from "../session/describe";
import { download } from "../ui/download";
import { exportRows, type Format } from "./export";
import type { Outcome } from "./outcome";
import type { Arrangement } from "./table/arrangement";

const FORMATS: Format[] = ["CSV", "JSON"];

/** With an arrangement, a file holds the rows as the table shows them. */
export function ExportButtons({ outcome, arrangement }: { outcome: Outcome; arrangement?: Arrangement }) {
  const [writing, setWriting] = useState<Format>();
  const [problem, setProblem] = useState<string>();
  const isReady = outcome.memory !== undefined && !writing;
  const save = async (format: Format) => {
    if (!isReady) return;
    setWriting(format);
    setProblem(undefined);
    try {
      arrangement?.catchUp();
      await arrangement?.settled();
      const rows = arrangement?.rows() ?? outcome.rows;
      download(`result.${format.toLowerCase()}`, await exportRows(outcome.columns, rows, format));
    } catch (error) {
      setProblem(`The file could not be made. ${describe(error)}`);
    }
    setWriting(undefined);
  };
  return (
    <>
      {FORMATS.map((format) => (
        <button
          key={format}
          type="button"
          class="quiet"
          aria-label={`Download ${format}`}
          aria-disabled={!isReady}
          onClick={() => save(format)}
        >
          <Download />
          {writing === format ? "Writing…" : format}
        </button>
      ))}
      {problem && (
        <p class="failure" role="alert">
          {problem}
        </p>
      )}
    </>
  );
}
