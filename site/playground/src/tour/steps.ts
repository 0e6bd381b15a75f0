import type { Stats } from "ebbgraph";
import { formatBytes, formatCount, formatGraphSize } from "../format";
import type { Sizes } from "../memory/point";
import type { SeriesKey } from "../memory/series";

/** What came of a step's own script, run to its end. */
export interface Seen {
  /** Those of the statement that changed something, if one did. */
  stats: Stats;
  /** How many rows its last statement returned. */
  rows: number;
  /** Each series of the memory pane at its peak. */
  peak: Sizes;
  /** The same for the run of `compared`. */
  other: Sizes | undefined;
  /** The value of scratch_lifetime that the run began with. */
  lifetime: string | undefined;
}

export interface Step {
  title: string;
  text: string;
  script: string;
  /** Makes all that the script needs, in an empty graph. Without one, the earlier steps' scripts do. */
  setup?: string;
  /** Is run and pinned after the set-up, for the script to be compared with. */
  compared?: string;
  /** Is selected, so that the chart draws it alone. */
  series?: SeriesKey;
  /** What to notice in a run. */
  moral(seen: Seen): string;
}

const ITEMS = "UNWIND range(1, 300000) AS i CREATE (:Item {stock: i})";
const UPDATE = "MATCH (n:Item)\nSET n.stock = n.stock + 1";

const NO_MATCH = "Nothing matched in the graph as it is now. Each step starts afresh when you come to it.";

export const STEPS: Step[] = [
  {
    title: "CREATE draws a graph",
    text: "Round brackets are vertices and arrows are edges. Both can have properties.",
    script: `CREATE trip = (:City {name: 'Lyon'})
  -[:ROAD {km: 150}]->(:City {name: 'Geneva'})
  -[:ROAD {km: 250}]->(:City {name: 'Turin'})
  -[:ROAD {km: 140}]->(:City {name: 'Milan'})
RETURN trip`,
    moral: ({ stats }) =>
      `It made ${formatGraphSize(stats.vertices_created, stats.edges_created)}. Click one to see its properties.`,
  },
  {
    title: "MATCH finds a pattern",
    text: "The same drawing now searches. The star follows any number of roads.",
    script: `MATCH (:City {name: 'Lyon'})-[roads:ROAD*]->(city)
RETURN city.name AS city,
       reduce(km = 0, road IN roads | km + road.km) AS km
ORDER BY km`,
    moral: ({ rows }) =>
      rows > 0
        ? `${formatCount(rows, "row")}, one for each way to match. Try starting from another city.`
        : NO_MATCH,
  },
  {
    title: "SET changes what was found",
    text: "Every row that MATCH finds flows on to the next clause.",
    script: `MATCH (from)-[road:ROAD]->(to)
SET road.hours = round(road.km / 90.0, 1)
RETURN from.name AS from, to.name AS to, road.hours AS hours`,
    moral: ({ rows }) =>
      rows > 0
        ? `It set hours on ${formatCount(rows, "road")}, and the schema under Data shows the key.`
        : NO_MATCH,
  },
  {
    title: "MERGE finds, or else creates",
    text: "Run this one twice.",
    script: `MATCH (milan:City {name: 'Milan'})
MERGE (genoa:City {name: 'Genoa'})
MERGE (milan)-[road:ROAD]->(genoa)
  ON CREATE SET road.km = 145
RETURN milan, road, genoa`,
    moral: ({ stats, rows }) => {
      if (rows === 0) return NO_MATCH;
      return stats.edges_created > 0
        ? "There was no road to Genoa, so this run made it. Now run it again."
        : "This run found Genoa and its road, and changed nothing.";
    },
  },
  {
    title: "DELETE removes",
    text: "A vertex cannot leave its edges dangling, so DETACH takes them with it.",
    script: `MATCH (city:City {name: 'Turin'})
DETACH DELETE city;

MATCH path = ()-[:ROAD]->()
RETURN path`,
    moral: ({ stats }) =>
      stats.vertices_deleted > 0
        ? `Turin is gone, and ${formatCount(stats.edges_deleted, "road")} with it.`
        : "There was no Turin, so this run deleted nothing.",
  },
  {
    title: "Memory stays flat",
    text: "The graph now has 300,000 vertices. Update them all, and watch the chart of scratch, which holds the rows’ temporary values.",
    series: "scratch",
    setup: ITEMS,
    script: UPDATE,
    moral: ({ stats, peak, lifetime }) => {
      if (stats.properties_set === 0) return NO_MATCH;
      const undo = `Undo grew to ${formatBytes(peak.undo)}, since it must remember each change: choose it under the chart.`;
      return lifetime === "row"
        ? `Scratch held ${formatBytes(peak.scratch)}: it is emptied after every batch of rows. ${undo}`
        : `Scratch held ${formatBytes(peak.scratch)}, because scratch_lifetime is set to statement. ${undo}`;
    },
  },
  {
    title: "What if it were never emptied?",
    text: "That update is pinned in the memory pane. Run it again, keeping every row’s temporaries to the end.",
    setup: ITEMS,
    compared: UPDATE,
    series: "scratch",
    script: `SET scratch_lifetime = statement;\n${UPDATE};\nRESET scratch_lifetime`,
    moral: ({ stats, peak, other }) => {
      if (stats.properties_set === 0 || !other) return NO_MATCH;
      return `At the peak, scratch held ${formatBytes(peak.scratch)}, against ${formatBytes(other.scratch)} when it is emptied after each batch. The Lab has more decisions like this one.`;
    },
  },
];
