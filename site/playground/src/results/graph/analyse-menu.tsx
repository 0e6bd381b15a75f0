import { formatTime } from "../../format";
import { ANALYSES } from "./analyses";
import { Choice, type Option } from "./choice";
import type { Scene } from "./scene";
import type { GraphStyle } from "./style";

const KINDS = [
  { kind: "community", title: "Community", field: "colour" },
  { kind: "centrality", title: "Centrality", field: "size" },
] as const;
const OVERVIEW: GraphStyle = { colour: "analysis:leiden", size: "analysis:pageRank" };

export function AnalyseMenu({ scene }: { scene: Scene }) {
  const { style } = scene;
  const findings = scene.analyses.flatMap(({ name }) => scene.findings.get(name) ?? []);
  return (
    <div class="panel-form">
      <button type="button" class="primary" onClick={() => scene.analyse(OVERVIEW)}>
        Find communities and hubs
      </button>
      {KINDS.map(({ kind, title, field }) => {
        const offered = ANALYSES.filter((analysis) => analysis.kind === kind);
        return (
          <Choice
            key={kind}
            name={title}
            value={style[field]}
            options={[["", "None"], ...offered.map(({ name, title }): Option => [`analysis:${name}`, title])]}
            onChange={(source) => scene.analyse({ [field]: source || undefined })}
          />
        );
      })}
      <label class="tick">
        <input
          type="checkbox"
          checked={style.orientation === "UNDIRECTED"}
          onChange={({ currentTarget }) =>
            scene.analyse({ orientation: currentTarget.checked ? "UNDIRECTED" : undefined })
          }
        />
        Ignore the edges’ direction
      </label>
      {findings.map(({ analysis, cypher, elapsedMs }) => (
        <section key={analysis} aria-label={analysis.title}>
          <p class="hint">
            <strong>{analysis.title}</strong> {analysis.about}. This took {formatTime(elapsedMs)}:
          </p>
          <pre>{cypher}</pre>
        </section>
      ))}
      <p class="hint">
        Communities set the colours, and centrality the sizes. Each reads all that the graph has of the labels
        and types shown, and changes nothing in it.
      </p>
    </div>
  );
}
