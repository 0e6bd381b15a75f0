import {
  type Ebb,
  type FileOptions,
  type FileReport,
  type ImportOptions,
  type ImportReport,
  type ImportRequest,
  sheetsOf,
} from "ebbgraph";
import { aside } from "../../session/aside";
import { quoteName } from "../../session/quote";
import { modelText, type RowModel } from "./model";

/** What the visitor has said of one file, or one sheet. The engine works out whatever they have not. */
export interface FilePlan {
  file: File;
  /** It is unique in the import. */
  name: string;
  as: "files" | "nodes" | "edges" | "tables" | "none";
  options: FileOptions;
  /** It takes the place of the options that are short for one. */
  model?: RowModel | undefined;
  /** Whether the dialog has made its proposals for the file, which it does once. */
  isProposed?: boolean;
}

export interface ImportPlan {
  files: FilePlan[];
  graph: string;
  isNewGraph: boolean;
  skipBadRows: boolean;
}

/** One plan for each file, and for each sheet of a workbook that has several. */
export async function plansFor(files: File[], earlier: FilePlan[]): Promise<FilePlan[]> {
  const plans: FilePlan[] = [];
  for (const file of files) {
    const wanted = file.name.replace(/\.gz$/i, "");
    let name = wanted;
    for (let n = 2; [...earlier, ...plans].some((plan) => plan.name === name); n++) name = `${n}/${wanted}`;
    // The preview will say what is wrong with a workbook that cannot be read.
    const sheets = await sheetsOf(file).catch(() => []);
    for (const sheet of sheets.length > 1 ? sheets : [undefined])
      plans.push({ file, name, as: "files", options: { sheet } });
  }
  return plans;
}

/** The name that the engine's report and errors give the file. */
export function titleOf({ name, options: { sheet } }: FilePlan): string {
  return sheet === undefined ? name : `${name}/${sheet}`;
}

export function reportsOf(plan: FilePlan, report: ImportReport | undefined): FileReport[] {
  return report?.files.filter(({ name }) => name === titleOf(plan)) ?? [];
}

export function countBadRows(report: ImportReport | undefined): number {
  return report?.files.reduce((sum, { skipped }) => sum + skipped, 0) ?? 0;
}

/** Reads the files as the import would, and changes nothing. Bad rows are listed whatever the plan says. */
export async function preview(database: Ebb, plan: ImportPlan, signal: AbortSignal): Promise<ImportReport> {
  const isWithin = database.transactionState !== undefined;
  await database.query(isWithin ? "SAVEPOINT playground_preview" : "BEGIN");
  try {
    await enter(database, plan);
    return await database.import({ ...requestOf(plan), preview: true, skipBadRows: true }, { signal });
  } finally {
    // This takes back the new graph, and the choice of the graph in use.
    await database.query(isWithin ? "ROLLBACK TO playground_preview" : "ROLLBACK");
    if (isWithin) await database.query("RELEASE playground_preview");
  }
}

/** Leaves the plan's graph in use, or if it fails, all as it was. */
export function carryOut(database: Ebb, plan: ImportPlan, options: ImportOptions): Promise<ImportReport> {
  const work = async () => {
    await enter(database, plan);
    return database.import(requestOf(plan), options);
  };
  return database.transactionState ? aside(database, work) : inTransaction(database, work);
}

async function inTransaction<T>(database: Ebb, work: () => Promise<T>): Promise<T> {
  await database.query("BEGIN");
  try {
    const result = await work();
    await database.query("COMMIT");
    return result;
  } finally {
    if (database.transactionState) await database.query("ROLLBACK");
  }
}

async function enter(database: Ebb, { graph, isNewGraph }: ImportPlan): Promise<void> {
  if (graph === "") throw new Error("give the new graph a name");
  if (isNewGraph) await database.query(`CREATE GRAPH ${quoteName(graph)}`);
  await database.query(`USE ${quoteName(graph)}`);
}

function requestOf({ files, skipBadRows }: ImportPlan): ImportRequest {
  const request: ImportRequest = { skipBadRows };
  for (const kind of ["files", "nodes", "edges", "tables"] as const) {
    const chosen = files.filter(({ as }) => as === kind);
    request[kind] = chosen.map(({ file, name, options, model }) => ({
      file,
      name,
      ...options,
      model: model && modelText(model),
    }));
  }
  if (files.every(({ as }) => as === "none")) throw new Error("every file is left out");
  return request;
}
