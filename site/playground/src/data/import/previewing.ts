import type { Ebb, ImportReport } from "ebbgraph";
import { useEffect, useRef, useState } from "preact/hooks";
import { inGraph } from "../../session/aside";
import { type Catalog, EMPTY_CATALOG, readSchema } from "../../session/catalog";
import { describe } from "../../session/describe";
import type { Session } from "../../session/session";
import { countBadRows, type FilePlan, type ImportPlan, preview, reportsOf } from "./plan";
import { likelyKeys, proposeModel, proposeNames } from "./proposal";

/** Lets a label be typed without reading the files again for each letter. */
const PREVIEW_DELAY_MS = 200;

export interface Previewed {
  /** The last that succeeded. */
  report: ImportReport | undefined;
  /** What the graph of the plan holds. */
  catalog: Catalog;
  /** Why the plan cannot be followed, if it cannot. */
  trouble: string;
  isCurrent: boolean;
}

/** Keeps a preview of the plan. `propose` is given the files' plans with the dialog's proposals, once for each file. */
export function usePreview(
  session: Session,
  plan: ImportPlan,
  propose: (files: FilePlan[]) => void,
): Previewed {
  const [state, setState] = useState({
    report: undefined as ImportReport | undefined,
    catalog: EMPTY_CATALOG,
    trouble: "",
  });
  const previewed = useRef<ImportPlan>(undefined);
  const { files, graph, isNewGraph } = plan;
  useEffect(() => {
    if (files.length === 0) return;
    const outdated = new AbortController();
    const { signal } = outdated;
    const read = async (database: Ebb) => {
      const catalog = await catalogOf(session, database, plan);
      const report = await preview(database, plan, signal);
      const isNew = (file: FilePlan) => !file.isProposed && file.as !== "none";
      const proposed = files.some(isNew) && (await withProposals(database, plan, report, catalog, signal));
      if (signal.aborted) return;
      if (proposed) return propose(proposed);
      previewed.current = plan;
      setState({ report, catalog, trouble: "" });
    };
    const fail = (error: unknown) => {
      if (signal.aborted) return;
      previewed.current = plan;
      setState((last) => ({ ...last, trouble: describe(error) }));
    };
    const timer = setTimeout(
      () => session.borrow(read).catch(fail),
      previewed.current ? PREVIEW_DELAY_MS : 0,
    );
    return () => {
      clearTimeout(timer);
      outdated.abort();
    };
  }, [files, graph, isNewGraph]);
  const last = previewed.current;
  return {
    ...state,
    isCurrent: last?.files === files && last.graph === graph && last.isNewGraph === isNewGraph,
  };
}

async function catalogOf(
  session: Session,
  database: Ebb,
  { graph, isNewGraph }: ImportPlan,
): Promise<Catalog> {
  if (isNewGraph) return { ...session.catalog, labels: [], unlabelled: undefined };
  return {
    ...session.catalog,
    ...(await inGraph(database, graph, session.graph, () => readSchema(database))),
  };
}

async function withProposals(
  database: Ebb,
  plan: ImportPlan,
  report: ImportReport,
  catalog: Catalog,
  signal: AbortSignal,
): Promise<FilePlan[]> {
  const files = plan.files.map((file): FilePlan => {
    const [only, ...others] = reportsOf(file, report);
    if (file.isProposed || !only) return file;
    if (others.length > 0) return { ...file, isProposed: true };
    const stem = file.options.sheet ?? file.file.name.replace(/(\.[^.]*)?(\.gz)?$/i, "");
    const isReferredTo = plan.files.length > 1 && report.files.some(({ edges }) => edges.length > 0);
    const model = file.as === "files" && !isReferredTo ? proposeModel(only, catalog.labels) : undefined;
    return { ...file, isProposed: true, model, options: { ...proposeNames(stem, only), ...file.options } };
  });
  // Edges whose ends the graph does not have by their id may name them by another property.
  const isLost = (file: FilePlan) =>
    reportsOf(file, report).some(({ as, rows, skipped }) => as === "edges" && rows === 0 && skipped > 0);
  for (const key of plan.files.some(isLost) ? likelyKeys(catalog) : []) {
    const tried = files.map((file) => (isLost(file) ? { ...file, options: { key, ...file.options } } : file));
    const found = await preview(database, { ...plan, files: tried }, signal);
    if (2 * countBadRows(found) < countBadRows(report)) return tried;
  }
  return files;
}
