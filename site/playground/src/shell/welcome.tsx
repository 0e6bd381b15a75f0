import { Bug, Compass, FileUp, Shapes } from "lucide-preact";
import { formatGraphSize } from "../format";
import { sampleInUse } from "../samples/loading";
import { graphInUse } from "../session/catalog";
import type { Session } from "../session/session";
import { openStory } from "../story/opener";
import "./welcome.css";

interface Props {
  session: Session;
  onTour(): void;
  onSamples(): void;
  onImport(): void;
}

/** Stands in for the results until something has run. */
export function Welcome({ session, onTour, onSamples, onImport }: Props) {
  const ways = [
    {
      Icon: Compass,
      title: "Take the tour",
      about: "Cypher and its memory, in seven short steps",
      go: onTour,
    },
    {
      Icon: Bug,
      title: "Watch a memory bug",
      about: "One update, before and after its fix",
      go: openStory,
    },
    {
      Icon: Shapes,
      title: "Open a sample",
      about: "From a novel’s cast to a million vertices",
      go: onSamples,
    },
    {
      Icon: FileUp,
      title: "Bring your data",
      about: "Drop a CSV, Excel or graph file anywhere",
      go: onImport,
    },
  ];
  return (
    <section class="welcome" aria-labelledby="welcome-title">
      <h2 id="welcome-title">A graph database, running in this tab</h2>
      <p>{situation(session)} Nothing that you write or import leaves your browser.</p>
      <div class="ways">
        {ways.map(({ Icon, title, about, go }) => (
          <button key={title} type="button" onClick={go}>
            <Icon />
            <strong>{title}</strong>
            <span class="hint">{about}</span>
          </button>
        ))}
      </div>
    </section>
  );
}

function situation(session: Session): string {
  const graph = graphInUse(session.catalog);
  const invitation = "Press Run to see what the script returns, and where its memory goes.";
  if (!graph?.vertices) return invitation;
  const size = formatGraphSize(graph.vertices, graph.edges);
  return `${sampleInUse(session)?.title ?? `The graph ${graph.name}`} is open, with ${size}. ${invitation}`;
}
