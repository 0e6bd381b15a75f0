// A graph's name does not make it a sample: the visitor may have given that name to one of their own.
import type { Ebb, QueryOptions } from "ebbgraph";
import { inGraph, queryAside, runWhole } from "../session/aside";
import { type Label, readSchema } from "../session/catalog";
import type { Session } from "../session/session";
import { SAMPLES, type Sample } from "./samples";

export function sampleInUse({ graph, catalog }: Session): Sample | undefined {
  return SAMPLES.find((sample) => isNamedFor(sample, graph) && hasShapeOf(sample, catalog.labels));
}

/** The name of a graph that holds the sample: the one in use if that does. */
export async function findLoaded(
  session: Session,
  database: Ebb,
  sample: Sample,
): Promise<string | undefined> {
  if (sampleInUse(session) === sample) return session.graph;
  for (const { name } of session.catalog.graphs) {
    if (!isNamedFor(sample, name)) continue;
    const { labels } = await inGraph(database, name, session.graph, () => readSchema(database));
    if (hasShapeOf(sample, labels)) return name;
  }
  return undefined;
}

/** Puts a sample's graph in use, making it unless it is there. */
export function openSample(session: Session, sample: Sample): Promise<void> {
  return session.setUp(`Loading ${sample.title}`, async (database, options) => {
    const loaded = await findLoaded(session, database, sample);
    if (loaded) await queryAside(database, `USE ${loaded}`);
    else await load(session, database, options, { sample });
  });
}

export interface Order {
  sample: Sample;
  vertices?: number | undefined;
  /** The graph whose place it takes. Without one, it gets a name that is free. */
  replaced?: string | undefined;
}

/** Makes a sample's graph anew, and puts it in use. */
export function makeSample(session: Session, order: Order): Promise<void> {
  return session.setUp(`Loading ${order.sample.title}`, (database, options) =>
    load(session, database, options, order),
  );
}

async function load(session: Session, database: Ebb, options: QueryOptions, order: Order): Promise<void> {
  const { sample, vertices, replaced } = order;
  const name = replaced ?? freeName(session, sample);
  const drop = replaced ? `DROP GRAPH ${replaced};` : "";
  await runWhole(database, drop + (await sample.script(name, vertices)), options);
  if (replaced || name === sample.id) return;
  session.tell({ text: `The name ${sample.id} is taken, so this one is ${name}.`, tone: "news" });
}

/** The sample's id, with a number after it if a graph has that name, or a table one that the sample would make. */
function freeName({ catalog: { graphs, tables } }: Session, { id, hasTables }: Sample): string {
  const isTaken = (wanted: string) =>
    graphs.some(({ name }) => name === wanted) ||
    (hasTables && tables.some(({ name }) => name.startsWith(`${wanted}_`)));
  let name = id;
  for (let number = 2; isTaken(name); number++) name = `${id}_${number}`;
  return name;
}

export function isNamedFor({ id }: Sample, graph: string): boolean {
  return graph.replace(/_\d+$/, "") === id;
}

function hasShapeOf({ shape }: Sample, labels: Label[]): boolean {
  return Object.entries(shape).every(([name, keys]) =>
    labels.some(({ label, properties }) => label === name && keys.every((key) => properties.includes(key))),
  );
}
