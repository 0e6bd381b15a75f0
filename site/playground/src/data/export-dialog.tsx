import type { Ebb, ExportOptions, ExportRequest } from "ebbgraph";
import { useState } from "preact/hooks";
import { aside } from "../session/aside";
import type { Session } from "../session/session";
import { Dialog } from "../ui/dialog";
import { download } from "../ui/download";

type Format = ExportRequest["format"];

const FORMATS: Record<Format, { title: string; about: string }> = {
  cypher: { title: "Cypher script", about: "Statements that make the whole database again, tables too." },
  csv: { title: "CSV", about: "The graph in use, with typed headers." },
  graphml: { title: "GraphML", about: "The graph in use, for Gephi, yEd, NetworkX and others." },
  neo4j: { title: "Neo4j", about: "The graph in use, as files and a command for its bulk importer." },
  age: {
    title: "PostgreSQL with Apache AGE",
    about: "A psql script, for a database that has outgrown a tab.",
  },
};

export default function ExportDialog({ session, onClose }: { session: Session; onClose(): void }) {
  const [format, setFormat] = useState<Format>("cypher");
  const start = async () => {
    onClose();
    const notes: string[] = [];
    const isScript = format === "cypher" || format === "age";
    const request = isScript ? { format, all: true } : { format, graph: session.graph };
    const files = await session.perform("Exporting", (database, options) =>
      aside(database, () => gather(database, request, { ...options, onNote: (note) => notes.push(note) })),
    );
    for (const [name, parts] of files) download(name, new Blob(parts));
    if (notes.length > 0)
      session.tell({ text: `Exported, with changes: ${notes.join("; ")}.`, tone: "news" });
  };
  return (
    <Dialog
      title={`Export the database or the graph ${session.graph}`}
      action={{ label: "Export", run: () => void start().catch(session.report) }}
      onClose={onClose}
    >
      <fieldset class="choices" aria-label="Format">
        {Object.entries(FORMATS).map(([value, { title, about }]) => (
          <label key={value}>
            <input
              type="radio"
              name="format"
              checked={value === format}
              onChange={() => setFormat(value as Format)}
            />
            {title}
            <span class="hint">{about}</span>
          </label>
        ))}
      </fieldset>
    </Dialog>
  );
}

/** Keeps each chunk as a Blob, which the browser may move to disk. */
async function gather(
  database: Ebb,
  request: ExportRequest,
  options: ExportOptions,
): Promise<Map<string, Blob[]>> {
  const files = new Map<string, Blob[]>();
  for await (const { file, text } of database.export(request, options)) {
    if (!files.has(file)) files.set(file, []);
    files.get(file)?.push(new Blob([text]));
  }
  return files;
}
