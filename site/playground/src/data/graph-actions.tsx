import { Network, Workflow } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Query } from "../editor/draft";
import { graphInUse } from "../session/catalog";
import type { Session } from "../session/session";
import { lazy } from "../ui/lazy";
import { drawingQuery, fitsDrawing } from "./glances";

const DiagramDialog = lazy(() => import("./diagram/diagram-dialog"));

interface Props {
  session: Session;
  onOpen(query: Query): void;
  onRun(query: Query): void;
}

/** Two ways to see the graph in use as a whole: all that it holds, and its schema. */
export function GraphActions({ session, onOpen, onRun }: Props) {
  const [showsDiagram, setDiagram] = useState(false);
  const graph = graphInUse(session.catalog);
  if (!graph?.vertices) return null;
  const isWhole = fitsDrawing(graph);
  return (
    <div class="graph-actions">
      <button
        type="button"
        class="quiet"
        title={isWhole ? "Every vertex and edge" : "The graph is larger than a drawing can hold"}
        aria-disabled={session.busy}
        onClick={() => session.busy || onRun({ script: drawingQuery(graph) })}
      >
        <Network /> {isWhole ? "Draw all" : "Draw part"}
      </button>
      <button type="button" class="quiet" title="The schema, as a diagram" onClick={() => setDiagram(true)}>
        <Workflow /> Diagram
      </button>
      {showsDiagram && <DiagramDialog {...{ session, onOpen }} onClose={() => setDiagram(false)} />}
    </div>
  );
}
