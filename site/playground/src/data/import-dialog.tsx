import type { ImportReport } from "ebbgraph";
import { useEffect, useRef, useState } from "preact/hooks";
import { formatCount } from "../format";
import { sampleInUse } from "../samples/loading";
import { describe } from "../session/script-run";
import { Dialog } from "../ui/dialog";
import type { Workbench } from "../workbench";
import { edgesQuery, fileQuery, tableQuery, verticesQuery } from "./glances";
import { ImportFile } from "./import-file";
import { carryOut, type FilePlan, type ImportPlan, preview, withNames } from "./import-plan";

/** Lets a label be typed without reading the files again for each letter. */
const PREVIEW_DELAY_MS = 200;
const SHOWN_BAD_ROWS = 5;

interface Props {
  bench: Workbench;
  files: File[];
  onClose(): void;
}

export default function ImportDialog({ bench, files, onClose }: Props) {
  const { session } = bench;
  const [plan, setPlan] = useState<ImportPlan>({
    files: files.map((file) => ({ file, as: "files", options: {} })),
    graph: sampleInUse(session) ? "main" : session.graph,
    skipBadRows: false,
  });
  const [report, setReport] = useState<ImportReport>();
  const [trouble, setTrouble] = useState("");
  const [fraction, setFraction] = useState<number>();
  const closing = useRef(new AbortController()).current;
  useEffect(() => () => closing.abort(), []);

  useEffect(() => {
    const outdated = new AbortController();
    const read = async () => {
      try {
        const found = await session.borrow((database) =>
          preview(database, plan, session.graph, outdated.signal),
        );
        if (!report) setPlan((latest) => ({ ...latest, files: withNames(latest.files, found) }));
        setReport(found);
        setTrouble("");
      } catch (error) {
        if (!outdated.signal.aborted) setTrouble(describe(error));
      }
    };
    const timer = setTimeout(read, report ? PREVIEW_DELAY_MS : 0);
    return () => {
      clearTimeout(timer);
      outdated.abort();
    };
  }, [plan.files, plan.graph]);

  const start = async () => {
    setFraction(0);
    setTrouble("");
    try {
      const done = await session.perform("Importing", (database, { onSample }) =>
        carryOut(database, plan, { onSample, signal: closing.signal, onProgress: setFraction }),
      );
      session.tell({ text: summarise(done, plan.graph), tone: "news" });
      bench.open({ script: firstLook(done) });
      onClose();
    } catch (error) {
      setTrouble(`${describe(error)}. Nothing was imported.`);
      setFraction(undefined);
    }
  };
  const offer = () => {
    for (const file of files) session.setFile(file.name, file);
    bench.open({ script: fileQuery(files[0]?.name ?? "") });
    onClose();
  };
  const change = (index: number) => (file: FilePlan) =>
    setPlan({ ...plan, files: plan.files.with(index, file) });

  const badRows = countBadRows(report);
  const blocked = !report || fraction !== undefined || (badRows > 0 && !plan.skipBadRows);
  const foot = (
    <>
      {!report && !trouble && <p role="status">Reading…</p>}
      {report && badRows > 0 && <BadRows report={report} />}
      {trouble && (
        <p class="failure" role="alert">
          {trouble}
        </p>
      )}
      <div class="import-fields">
        <label class="field">
          Into the graph
          <select
            value={plan.graph}
            onChange={({ currentTarget }) => setPlan({ ...plan, graph: currentTarget.value })}
          >
            {session.catalog.graphs.map(({ name }) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
          </select>
        </label>
        <label class="check">
          <input
            type="checkbox"
            checked={plan.skipBadRows}
            onChange={({ currentTarget }) => setPlan({ ...plan, skipBadRows: currentTarget.checked })}
          />
          Skip bad rows
        </label>
        <span class="spacer" />
        <button type="button" class="quiet" onClick={offer}>
          Use with LOAD CSV instead
        </button>
      </div>
      {fraction !== undefined && <progress aria-label="Importing" value={fraction} />}
    </>
  );
  return (
    <Dialog
      title="Import"
      wide
      foot={foot}
      action={{ label: "Import", disabled: blocked, run: start }}
      onClose={onClose}
    >
      {plan.files.map((file, index) => (
        <ImportFile
          key={file.file}
          plan={file}
          reports={report?.files.filter(({ name }) => name === file.file.name) ?? []}
          onChange={change(index)}
        />
      ))}
    </Dialog>
  );
}

function BadRows({ report }: { report: ImportReport }) {
  return (
    <div class="failure" role="alert">
      <strong>{formatCount(countBadRows(report), "row")} cannot be imported.</strong>
      {report.skipped.slice(0, SHOWN_BAD_ROWS).map(({ file, line, column, message }) => (
        <p key={`${file}:${line}`}>
          {file}, line {line}
          {column !== null && `, column ${column}`}: {message}
        </p>
      ))}
    </div>
  );
}

function countBadRows(report: ImportReport | undefined): number {
  return report?.files.reduce((sum, { skipped }) => sum + skipped, 0) ?? 0;
}

function summarise(report: ImportReport, graph: string): string {
  const { files, stats } = report;
  const tables = files.filter(({ as }) => as === "table");
  const parts = tables.map(({ rows, label }) => `${formatCount(rows, "row")} into the table ${label}`);
  if (tables.length < files.length) {
    const made = `${formatCount(stats.vertices_created, "vertex", "vertices")} and ${formatCount(stats.edges_created, "edge")}`;
    parts.unshift(`${made} into the graph ${graph}`);
  }
  const [bad] = report.skipped;
  const skipped =
    bad &&
    ` Skipped ${formatCount(countBadRows(report), "bad row")}, from ${bad.file}, line ${bad.line}: ${bad.message}.`;
  return `Imported ${parts.join(", and ")}.${skipped ?? ""}`;
}

function firstLook({ files }: ImportReport): string {
  const shown = files.find(({ as }) => as === "edges") ?? files[0];
  if (shown?.as === "table") return tableQuery(shown.label ?? "");
  const label = shown?.columns.some(({ role }) => role === "label") ? null : (shown?.label ?? null);
  return shown?.as === "edges" ? edgesQuery(label) : verticesQuery(label);
}
