/** Runs workloads on one engine, and keeps a start that no run has changed. */
export class Trials {
  #engine;
  #graphs;
  #holds;

  constructor(engine, graphs) {
    this.#engine = engine;
    this.#graphs = graphs;
  }

  async setUp({ start }) {
    if (this.#holds === JSON.stringify(start)) return;
    const engine = this.#engine;
    const graph = this.#graphs[start.graph];
    await engine.reset();
    if (start.graph === "social") await engine.loadNetwork(graph);
    else await this.#loadOneLabel(start, graph);
    this.#holds = JSON.stringify(start);
  }

  async #loadOneLabel(start, graph) {
    const engine = this.#engine;
    if (graph) await engine.loadVertices(graph);
    else await engine.createVertices(start.vertices, start.width);
    if (start.keyed === true || start.keyed === engine.dialect) await engine.index(graph?.label ?? "V");
    if (graph && !start.edgeless) await engine.loadEdges(graph);
    await engine.settle?.();
  }

  /** Gives the time of one run and its answer. A read then goes on, untimed, for `warmMs`. */
  async run(workload, { round, size, warmMs }) {
    const engine = this.#engine;
    const text = workload[engine.dialect] ?? workload.cypher;
    const statement = workload.reads && (await engine.prepare(text));
    const ids = scatteredIds(size, workload.reads ?? 0, round);
    const once = async () => {
      if (workload.loadsEdges) return engine.loadEdges(this.#graphs[workload.start.graph]);
      if (!statement) return engine.query(text);
      const rows = [];
      for (const id of ids) rows.push(...(await statement.query({ id })));
      return rows;
    };
    if (workload.digest) this.#holds = undefined;
    const began = performance.now();
    const rows = await once();
    const ms = performance.now() - began;
    // V8 optimises code only after many calls, which a fast engine does not reach in one run.
    while (!workload.digest && performance.now() - began < warmMs) await once();
    await statement?.close();
    return { ms, answer: workload.digest ? undefined : rowsAsText(rows) };
  }

  async digest(workload) {
    return rowsAsText(await this.#engine.query(workload.digest));
  }
}

/** Ids scattered over the vertices, the same for the same `seed`. */
export function scatteredIds(size, count, seed) {
  let state = seed + 1;
  return Array.from({ length: count }, () => {
    state = (state * 48271) % 2147483647;
    return 1 + (state % size);
  });
}

/** Text makes a peer's bigints equal to numbers. A peer's sum of nothing is null, where Cypher's is 0. */
const rowsAsText = (rows) => rows.map((row) => row.map((cell) => String(cell ?? 0)).join(", ")).join("; ");
