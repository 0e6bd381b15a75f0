import type { ImportReport } from "ebbgraph";
import { useEffect, useRef, useState } from "preact/hooks";
import { sampleInUse } from "../../samples/loading";
import { describe } from "../../session/describe";
import { Dialog } from "../../ui/dialog";
import type { Workbench } from "../../workbench";
import { fileQuery } from "../glances";
import { ImportFile } from "./file";
import { BadRows, firstLook, forecast, summarise } from "./outcome";
import { carryOut, countBadRows, type FilePlan, type ImportPlan, plansFor, reportsOf, titleOf } from "./plan";
import { usePreview } from "./previewing";
import "./import.css";

interface Props {
  bench: Workbench;
  /** It grows if more are dropped. */
  files: File[];
  onClose(): void;
}

export default function ImportDialog({ bench, files, onClose }: Props) {
  const { session } = bench;
  const [plan, setPlan] = useState<ImportPlan>({
    files: [],
    graph: sampleInUse(session) ? "main" : session.graph,
    isNewGraph: false,
    skipBadRows: false,
  });
  const change = (more: Partial<ImportPlan>) => setPlan((latest) => ({ ...latest, ...more }));
  const { report, catalog, trouble, isCurrent } = usePreview(session, plan, (files) => change({ files }));
  const [failure, setFailure] = useState("");
  const [fraction, setFraction] = useState<number>();
  const closing = useRef(new AbortController()).current;
  useEffect(() => () => closing.abort(), []);
  useEffect(() => setFailure(""), [plan]);
  useEffect(() => {
    let isWanted = true;
    const added = files.filter((file) => !plan.files.some((known) => known.file === file));
    void plansFor(added, plan.files).then(
      (plans) => isWanted && setPlan((latest) => ({ ...latest, files: [...latest.files, ...plans] })),
    );
    return () => {
      isWanted = false;
    };
  }, [files]);

  const start = async () => {
    setFraction(0);
    setFailure("");
    try {
      const done = await session.perform("Importing", (database, { onSample }) =>
        carryOut(database, plan, { onSample, signal: closing.signal, onProgress: setFraction }),
      );
      session.tell({ text: summarise(done, plan.graph), tone: "news" });
      bench.open({ script: firstLook(done) });
      onClose();
    } catch (error) {
      setFailure(`${describe(error)}. Nothing was imported.`);
      setFraction(undefined);
    }
  };
  const offer = () => {
    for (const file of files) session.setFile(file.name, file);
    bench.open({ script: fileQuery(files[0]?.name ?? "") });
    onClose();
  };

  const hasBadRows = !trouble && countBadRows(report) > 0;
  const blocked =
    !report || !isCurrent || trouble !== "" || fraction !== undefined || (hasBadRows && !plan.skipBadRows);
  const foot = (
    <>
      {report && hasBadRows && <BadRows report={report} />}
      {(trouble || failure) && (
        <p class="failure" role="alert">
          {trouble || failure}
        </p>
      )}
      <div class="import-fields">
        <GraphChoice plan={plan} graphs={session.catalog.graphs.map(({ name }) => name)} onChange={change} />
        <label class="check">
          <input
            type="checkbox"
            checked={plan.skipBadRows}
            onChange={({ currentTarget }) => change({ skipBadRows: currentTarget.checked })}
          />
          Skip bad rows
        </label>
        <span class="spacer" />
        <button type="button" class="quiet" onClick={offer}>
          Use with LOAD CSV instead
        </button>
      </div>
      <p class="import-forecast" role="status">
        {!isCurrent ? "Reading…" : report && !trouble && forecast(report)}
      </p>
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
          key={titleOf(file)}
          plan={file}
          reports={reportsOf(file, report)}
          complaints={complaintsOf(file, trouble, report)}
          catalog={catalog}
          otherLabels={labelsBeside(file, report)}
          onChange={(changed) => change({ files: plan.files.with(index, changed) })}
        />
      ))}
    </Dialog>
  );
}

const NEW_GRAPH = "";

function GraphChoice({
  plan,
  graphs,
  onChange,
}: {
  plan: ImportPlan;
  graphs: string[];
  onChange(more: Partial<ImportPlan>): void;
}) {
  const choose = (graph: string) => {
    const wanted = plan.files[0]?.file.name.match(/\p{L}[\p{L}\p{N}_]*/u)?.[0].toLowerCase() ?? "imported";
    let free = wanted;
    for (let n = 2; graphs.includes(free); n++) free = `${wanted}_${n}`;
    onChange(graph === NEW_GRAPH ? { graph: free, isNewGraph: true } : { graph, isNewGraph: false });
  };
  return (
    <>
      <label class="field">
        Into the graph
        <select
          value={plan.isNewGraph ? NEW_GRAPH : plan.graph}
          onChange={({ currentTarget }) => choose(currentTarget.value)}
        >
          {graphs.map((name) => (
            <option key={name} value={name}>
              {name}
            </option>
          ))}
          <option value={NEW_GRAPH}>A new graph…</option>
        </select>
      </label>
      {plan.isNewGraph && (
        <label class="field">
          Its name
          <input
            value={plan.graph}
            spellcheck={false}
            onInput={({ currentTarget }) => onChange({ graph: currentTarget.value })}
          />
        </label>
      )}
    </>
  );
}

/** What the engine has said of a file: why it could not be read, or what is wrong with its rows. */
function complaintsOf(plan: FilePlan, trouble: string, report: ImportReport | undefined): string[] {
  if (trouble)
    return [titleOf(plan), plan.name].some((name) => trouble.includes(JSON.stringify(name))) ? [trouble] : [];
  return report?.skipped.filter(({ file }) => file === titleOf(plan)).map(({ message }) => message) ?? [];
}

function labelsBeside(plan: FilePlan, report: ImportReport | undefined): string[] {
  const others = report?.files.filter(({ name, as }) => name !== titleOf(plan) && as !== "edges") ?? [];
  return others.flatMap(({ vertices }) => vertices.flatMap(({ labels }) => labels));
}
