// Browsers and share links keep styles, so never change what a field or a value means.
import { isTextRecord } from "../../editor/draft";
import type { Session } from "../../session/session";
import { readStored, writeStored } from "../../stored";

/** How a graph is drawn. A field that is absent, or that a drawing cannot follow, has its default. */
export interface GraphStyle {
  /** These three name a source: "label", "edges", "none", "property:KEY" or "analysis:NAME". */
  colour?: string;
  size?: string;
  caption?: string;
  /** Whether numbers are coloured by "ranges" or by "values". */
  shades?: string;
  /** "force", "hierarchy" or "coordinates". */
  layout?: string;
  /** The keys of the coordinates. */
  x?: string;
  y?: string;
  /** "UNDIRECTED" has analyses ignore the edges' direction. */
  orientation?: string;
}

/** The style of each of a database's graphs, by its name. Only those of the stored database outlast the page. */
class Styles {
  /** That of a shared link, which does not know what its script will call the graph. */
  fallback: GraphStyle = {};
  readonly #chosen = new Map<string, GraphStyle>();

  constructor(readonly session: Session) {}

  of(graph: string): GraphStyle {
    const stored = () => readStored<GraphStyle>(`style.${graph}`, isTextRecord);
    return this.#chosen.get(graph) ?? (this.session.home.isStored ? stored() : undefined) ?? this.fallback;
  }

  /** A field that is given as undefined goes back to its default. */
  change(graph: string, changes: GraphStyle): void {
    const fields = Object.entries({ ...this.of(graph), ...changes }).filter(
      ([, value]) => value !== undefined,
    );
    const style = Object.fromEntries(fields);
    this.#chosen.set(graph, style);
    if (this.session.home.isStored) writeStored(`style.${graph}`, fields.length > 0 ? style : undefined);
  }
}

const all = new WeakMap<Session, Styles>();

export function stylesOf(session: Session): Styles {
  const styles = all.get(session) ?? new Styles(session);
  all.set(session, styles);
  return styles;
}
