import { availableParallelism, cpus } from "node:os";
import { ENGINES } from "./engines/index.js";
import { geometricMean, median, variation } from "./statistics.js";

/** Markdown that also reads well on a terminal. `results` maps each workload to what `measure` gave. */
export function report(results, engines, footprint, options) {
  const sections = [
    heading(options),
    ...byRivals(results).map((group) => timesTable(group, engines, options)),
    failures(results),
    socialTable(results, engines),
    widthsTable(results, engines, options),
    footprint.length > 0 && table(["footprint", "measured"], footprint),
  ];
  return sections.filter(Boolean).join("\n\n");
}

function heading({ size, runs }) {
  return [
    `${size.toLocaleString("en")} vertices. Milliseconds: the median of ${runs} runs, and their coefficient of variation.`,
    `Node ${process.versions.node}, ${cpus()[0]?.model.trim()}, ${availableParallelism()} cores.`,
  ].join("\n");
}

const title = ({ name, width }) => (width ? `${name}, ${width} properties` : name);
const middle = (series) => (series && !series.failure ? median(series.times) : Number.NaN);
const figure = (value, digits) => (Number.isNaN(value) ? "" : value.toFixed(value < 100 ? digits : 0));

/** Workloads that have the same peers share a table. */
function byRivals(results) {
  const groups = new Map();
  for (const [workload, series] of results) {
    const key = String(workload.rivals);
    groups.set(key, (groups.get(key) ?? new Map()).set(workload, series));
  }
  return [...groups.values()];
}

function timesTable(results, allEngines, { runs }) {
  const engines = allEngines.filter((engine) => [...results.values()].some((series) => series.has(engine)));
  const [[{ rivals = ["kuzu"] }]] = results;
  const peers = engines.includes("ebb") ? engines.filter((engine) => ENGINES[engine].isPeer) : [];
  const cell = (series) => {
    if (!series) return "";
    const { times, failure } = series;
    if (failure) return failure.startsWith("timed out") ? "timed out" : "failed";
    const spread = times.length > 1 ? ` ±${(100 * variation(times)).toFixed(0)}%` : "";
    return `${figure(median(times), 2)}${spread}${times.length < runs ? ` (n=${times.length})` : ""}`;
  };
  const rows = [...results].map(([workload, series]) => [
    title(workload),
    ...engines.map((engine) => cell(series.get(engine))),
    ...peers.map((peer) => figure(middle(series.get(peer)) / middle(series.get("ebb")), 1)),
    String(workload.goal ?? ""),
  ]);
  return table(
    ["workload", ...engines, ...peers.map((peer) => `${peer} / ebb`), `goal for ${rivals[0]} / ebb`],
    rows,
  );
}

/** The geometric mean and the worst of each peer's times over Ebb's. A row that a peer failed is left out, and one that Ebb failed is 0. */
function socialTable(results, engines) {
  const social = [...results].filter(([{ start }]) => start?.graph === "social");
  const rows = engines.flatMap((peer) => {
    const ratios = social
      .filter(([, series]) => ENGINES[peer].isPeer && series.has("ebb") && middle(series.get(peer)) > 0)
      .map(([{ name }, series]) => ({
        name,
        ratio: middle(series.get(peer)) / middle(series.get("ebb")) || 0,
      }))
      .sort((a, b) => a.ratio - b.ratio);
    if (ratios.length === 0) return [];
    const mean = geometricMean(ratios.map(({ ratio }) => ratio));
    return [
      [peer, String(ratios.length), figure(mean, 1), `${figure(ratios[0].ratio, 1)}, ${ratios[0].name}`],
    ];
  });
  return rows.length > 0 && table(["social network: peer / ebb", "rows", "geometric mean", "worst"], rows);
}

function failures(results) {
  const lines = [...results].flatMap(([workload, series]) =>
    [...series]
      .filter(([, { failure }]) => failure)
      .map(([engine, { failure }]) => `- ${engine}, ${title(workload)}: ${failure}`),
  );
  return lines.join("\n");
}

function widthsTable(results, engines, { widths }) {
  const [narrow, wide] = [Math.min(...widths), Math.max(...widths)];
  const at = (width) => [...results].filter(([workload]) => workload.width === width);
  const rows = at(narrow).map(([{ name }, series], row) => [
    name,
    ...engines.map((engine) => figure(middle(at(wide)[row][1].get(engine)) / middle(series.get(engine)), 2)),
  ]);
  if (narrow === wide || rows.length === 0) return "";
  return table([`time with ${wide} properties over ${narrow}`, ...engines], rows);
}

function table(header, rows) {
  const widths = header.map((_, column) =>
    Math.max(3, ...[header, ...rows].map((row) => row[column].length)),
  );
  const rule = widths.map((width, column) => (column ? ":" : "-").padStart(width, "-"));
  const pad = (cell, column) => (column ? cell.padStart(widths[column]) : cell.padEnd(widths[column]));
  return [header, rule, ...rows].map((row) => `| ${row.map(pad).join(" | ")} |`).join("\n");
}
