import { FileText, KeyRound, MoveRight, Table2, X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import type { Query } from "../editor/draft";
import { formatBytes, formatNumber } from "../format";
import type { Catalog } from "../session/catalog";
import type { Session } from "../session/session";
import { labelColour } from "../ui/label-colour";
import { edgesQuery, fileQuery, tableQuery, UNLABELLED_QUERY, verticesQuery } from "./glances";
import { GraphActions } from "./graph-actions";

/** A graph may have thousands of labels, and a label thousands of keys. */
const MOST = { entries: 100, keys: 24 };

interface Entry {
  name: string;
  icon: ComponentChildren;
  count?: string;
  details?: string[];
  /** What pressing it puts in the editor. */
  script: string;
  remove?(): void;
}

interface Props {
  session: Session;
  onOpen(query: Query): void;
  /** Puts a query in the editor, and runs it. */
  onRun(query: Query): void;
}

export function Schema({ session, onOpen, onRun }: Props) {
  const { catalog, graph } = session;
  const files = Array.from(session.files, ([name, { size }]) => ({
    name,
    icon: <FileText />,
    count: formatBytes(size),
    script: fileQuery(name),
    remove: () => session.setFile(name, null),
  }));
  // The page renders on every frame of a long script, and the schema need not.
  const groups = useMemo(
    () =>
      Object.entries(entriesOf(catalog)).map(([title, entries]) => (
        <Group key={title} {...{ title, entries, onOpen }} />
      )),
    [catalog],
  );
  return (
    <section class="schema" aria-label="Schema">
      <label class="graph-choice" hidden={catalog.graphs.length === 0}>
        Graph
        <select
          value={graph}
          onChange={(event) => session.useGraph(event.currentTarget.value).catch(session.report)}
        >
          {catalog.graphs.map(({ name }) => (
            <option key={name} value={name}>
              {name}
            </option>
          ))}
        </select>
      </label>
      <GraphActions {...{ session, onOpen, onRun }} />
      {session.unreadable && <p class="hint group">{session.unreadable}</p>}
      {catalog.graphs.length > 0 && catalog.labels.length === 0 && !catalog.unlabelled && (
        <p class="hint group">This graph is empty. CREATE some vertices, import a file, or open a sample.</p>
      )}
      {groups}
      <Group title="Files for LOAD CSV" entries={files} onOpen={onOpen} />
    </section>
  );
}

function entriesOf({ labels, unlabelled, tables, rules }: Catalog): Record<string, Entry[]> {
  const labelsOf = (wanted: string, rest: (name: string) => Pick<Entry, "icon" | "script">) =>
    labels
      .filter(({ kind }) => kind === wanted)
      .map(({ label, count, properties }) => ({
        name: label,
        count: formatNumber(count),
        details: properties,
        ...rest(label),
      }));
  const dot = (label?: string) => <span class="dot" style={{ background: `var(--${labelColour(label)})` }} />;
  const vertices = labelsOf("vertex", (label) => ({ icon: dot(label), script: verticesQuery(label) }));
  if (unlabelled) {
    const { count, properties: details } = unlabelled;
    const entry = {
      name: "(no label)",
      icon: dot(),
      count: formatNumber(count),
      details,
      script: UNLABELLED_QUERY,
    };
    vertices.splice(MOST.entries - 1, 0, entry);
  }
  return {
    Vertices: vertices,
    Edges: labelsOf("edge", (type) => ({ icon: <MoveRight />, script: edgesQuery(type) })),
    Tables: tables.map(({ name, rows, columns }) => ({
      name,
      icon: <Table2 />,
      count: rows === null ? "" : formatNumber(rows),
      details: columns,
      script: tableQuery(name),
    })),
    "Indexes and rules": rules.map(({ name, definition }) => ({
      name,
      icon: <KeyRound />,
      script: definition,
    })),
  };
}

function Group({ title, entries, onOpen }: { title: string; entries: Entry[]; onOpen(query: Query): void }) {
  if (entries.length === 0) return null;
  return (
    <section class="group" aria-label={title}>
      <h2>{title}</h2>
      <ul>
        {entries.slice(0, MOST.entries).map(({ name, icon, count, details = [], script, remove }) => (
          <li key={name} class={remove && "with-action"}>
            <button type="button" class="row" title={script} onClick={() => onOpen({ script })}>
              {icon}
              <span class="name">{name}</span> <span class="count">{count}</span>
            </button>
            {remove && (
              <button type="button" class="quiet" aria-label={`Remove ${name}`} onClick={remove}>
                <X />
              </button>
            )}
            {details.length > 0 && (
              <p class="keys">
                {details.slice(0, MOST.keys).join(", ")}
                {details.length > MOST.keys && `, and ${formatNumber(details.length - MOST.keys)} more`}
              </p>
            )}
          </li>
        ))}
      </ul>
      {entries.length > MOST.entries && (
        <p class="hint">and {formatNumber(entries.length - MOST.entries)} more</p>
      )}
    </section>
  );
}
