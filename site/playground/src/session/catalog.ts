import type { Ebb, Name } from "ebbgraph";
import { queryAside } from "./aside";

export interface Graph {
  name: string;
  in_use: boolean;
  vertices: number;
  edges: number;
}

export interface Label {
  kind: "vertex" | "edge";
  label: string;
  count: number;
  properties: string[];
}

export interface Table {
  name: string;
  /** Null for a view, and for a table that the role may not read. */
  rows: number | null;
  columns: string[];
}

export interface Rule {
  name: string;
  definition: string;
}

/** A constraint's own index is left out, since the constraint makes it. */
const RULE_LISTS = [
  "SHOW INDEXES YIELD name, createStatement AS definition, owningConstraint WHERE owningConstraint IS NULL",
  "SHOW CONSTRAINTS YIELD name, createStatement AS definition",
  "SHOW GENERATED",
  "SHOW POLICIES",
  "SHOW TRIGGERS",
];

/** What the database holds. Labels, rules and names are those of the graph in use. */
export interface Catalog {
  graphs: Graph[];
  labels: Label[];
  /** The vertices that have no label, if there are any. */
  unlabelled?: Omit<Label, "label"> | undefined;
  tables: Table[];
  rules: Rule[];
  names: Name[];
}

export const EMPTY_CATALOG: Catalog = { graphs: [], labels: [], tables: [], rules: [], names: [] };

export async function readCatalog(database: Ebb): Promise<Catalog> {
  const rules: Rule[] = [];
  for (const text of RULE_LISTS) rules.push(...(await records<Rule>(database, text)));
  return {
    ...(await readSchema(database)),
    graphs: await records(database, "SHOW GRAPHS"),
    tables: await records(database, "SHOW TABLES"),
    rules,
    names: await database.names(),
  };
}

/** The labels of the graph in use. */
export async function readSchema(database: Ebb): Promise<Pick<Catalog, "labels" | "unlabelled">> {
  const rows = await records<Label>(database, "CALL ebb.schema()");
  return {
    labels: rows.filter(({ label }) => label !== null),
    unlabelled: rows.find(({ label }) => label === null),
  };
}

export function graphInUse({ graphs }: Catalog): Graph | undefined {
  return graphs.find(({ in_use }) => in_use);
}

/** Each setting's value, as SHOW gives it. */
export async function readSettings(database: Ebb): Promise<Record<string, string>> {
  return Object.fromEntries((await queryAside(database, "SHOW ALL")).rows);
}

async function records<Row>(database: Ebb, text: string): Promise<Row[]> {
  return (await queryAside(database, text)).objects as Row[];
}
