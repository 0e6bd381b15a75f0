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
  target: string;
  definition: string;
}

/** A row of SHOW INDEXES or SHOW CONSTRAINTS. */
interface Listed {
  name: string;
  entityType: string;
  labelsOrTypes: string[] | null;
  createStatement: string;
  owningConstraint?: string | null;
}

const LISTED = "YIELD name, entityType, labelsOrTypes, createStatement";
const RULE_KINDS = ["GENERATED", "POLICIES", "TRIGGERS"];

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
  const indexes = await records<Listed>(database, `SHOW INDEXES ${LISTED}, owningConstraint`);
  const constraints = await records<Listed>(database, `SHOW CONSTRAINTS ${LISTED}`);
  const rules = [...indexes.filter((index) => !index.owningConstraint), ...constraints].map(asRule);
  for (const kind of RULE_KINDS) rules.push(...(await records<Rule>(database, `SHOW ${kind}`)));
  const schema = await readLabels(database);
  return {
    graphs: await records(database, "SHOW GRAPHS"),
    labels: schema.filter(({ label }) => label !== null),
    unlabelled: schema.find(({ label }) => label === null),
    tables: await records(database, "SHOW TABLES"),
    rules,
    names: await database.names(),
  };
}

function asRule({ name, entityType, labelsOrTypes, createStatement }: Listed): Rule {
  const labels = labelsOrTypes ? `:${labelsOrTypes.join("|")}` : "";
  return { name, target: entityType === "NODE" ? `(${labels})` : `[${labels}]`, definition: createStatement };
}

/** That of the vertices with no label is null. */
export function readLabels(database: Ebb): Promise<Label[]> {
  return records(database, "CALL ebb.schema()");
}

/** Each setting's value, as SHOW gives it. */
export async function readSettings(database: Ebb): Promise<Record<string, string>> {
  return Object.fromEntries((await queryAside(database, "SHOW ALL")).rows);
}

async function records<Row>(database: Ebb, text: string): Promise<Row[]> {
  return (await queryAside(database, text)).objects as Row[];
}
