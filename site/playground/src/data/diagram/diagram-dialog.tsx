import "./diagram.css";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Query } from "../../editor/draft";
import { formatNumber } from "../../format";
import { describe } from "../../session/describe";
import type { Session } from "../../session/session";
import { Dialog } from "../../ui/dialog";
import type { Box } from "../../ui/geometry";
import { inWorker } from "../../ui/in-worker";
import { labelColour } from "../../ui/label-colour";
import { printable, textWidth } from "../../ui/short-text";
import type { Size } from "../../ui/size";
import type { Arrangement, Parts } from "./arrangement";
import { type Kind, kindQuery, MOST, relationQuery, type Survey, survey } from "./survey";

/** In pixels, as diagram.css draws them. */
const CARD = { head: 30, line: 16, foot: 10, mostLines: 7, leastWidth: 120, mostWidth: 220 };
const LABEL_HEIGHT = 24;

interface Props {
  session: Session;
  onOpen(query: Query): void;
  onClose(): void;
}

export default function DiagramDialog({ session, onOpen, onClose }: Props) {
  const [drawn, setDrawn] = useState<Survey & { arrangement: Arrangement }>();
  const [problem, setProblem] = useState<string>();
  const frame = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const closing = new AbortController();
    const draw = async () => {
      const found = await session.borrow((database) => survey(database, closing.signal));
      const arrange = (direction: Parts["direction"]) => {
        const worker = new Worker(new URL("./diagram-worker.ts", import.meta.url), { type: "module" });
        return inWorker<Arrangement>(worker, partsOf(found, direction), closing.signal);
      };
      // Left to right reads best, but scrolling down is easier than scrolling across.
      const across = await arrange("LR");
      const down = across.width > (frame.current?.clientWidth ?? 0) ? await arrange("TB") : across;
      setDrawn({ ...found, arrangement: down.width < across.width ? down : across });
    };
    draw().catch((error) => setProblem(`${describe(error)}.`));
    return () => closing.abort();
  }, []);
  const open = (script: string) => {
    onClose();
    onOpen({ script });
  };
  const limits = `The graph has more than this: the diagram shows up to ${MOST.kinds} kinds of vertex and ${MOST.relations} of edge, the commonest first.`;
  return (
    <Dialog wide title={`The schema of ${session.graph}`} onClose={onClose}>
      <p class="hint">
        Each card is the vertices that have some labels, and each arrow the edges of one type between them.
        Press either to put a query for it in the editor. {drawn?.isWhole === false && limits}
      </p>
      {problem && (
        <p class="failure" role="alert">
          {problem}
        </p>
      )}
      <div class="schema-diagram" ref={frame}>
        {drawn ? <Diagram {...drawn} onOpen={open} /> : !problem && <p class="hint">Reading the graph…</p>}
      </div>
    </Dialog>
  );
}

function Diagram({
  kinds,
  relations,
  arrangement,
  onOpen,
}: Survey & { arrangement: Arrangement; onOpen(script: string): void }) {
  const { width, height, cards, arrows } = arrangement;
  return (
    <div style={{ width: `${width}px`, height: `${height}px` }}>
      <svg {...{ width, height }} aria-hidden="true">
        <marker
          id="schema-arrow"
          viewBox="0 0 8 8"
          refX={8}
          refY={4}
          markerWidth={7}
          markerHeight={7}
          orient="auto"
        >
          <path d="M0,0.5L8,4L0,7.5Z" />
        </marker>
        {arrows.map(({ line }) => (
          <path d={line} marker-end="url(#schema-arrow)" />
        ))}
      </svg>
      {kinds.map((kind, n) => (
        <button
          type="button"
          class="kind"
          style={{ ...placed(cards[n] as Box), "--colour": `var(--${labelColour(kind.labels[0])})` }}
          title={titleOf(kind)}
          onClick={() => onOpen(kindQuery(kind))}
        >
          <span class="head">
            <strong>{titleOf(kind)}</strong> <span class="hint">{formatNumber(kind.count)}</span>
          </span>{" "}
          {linesOf(kind).map((line) => (
            <code>{line} </code>
          ))}
        </button>
      ))}
      {relations.map((relation, n) => (
        <button
          type="button"
          class="relation"
          style={placed(arrows[n]?.label as Box)}
          title={`${relation.type}, from ${titleOf(relation.from)} to ${titleOf(relation.to)}`}
          onClick={() => onOpen(relationQuery(relation))}
        >
          {printable(relation.type)} <span class="hint">{formatNumber(relation.count)}</span>{" "}
          <span class="unseen">
            from {titleOf(relation.from)} to {titleOf(relation.to)}
          </span>
        </button>
      ))}
    </div>
  );
}

function titleOf({ labels }: Kind): string {
  return labels.join(":") || "(no label)";
}

function linesOf({ keys }: Kind): string[] {
  if (keys.length <= CARD.mostLines) return keys;
  const shown = keys.slice(0, CARD.mostLines - 1);
  return [...shown, `and ${formatNumber(keys.length - shown.length)} more`];
}

function sizeOf(kind: Kind): Size {
  const lines = linesOf(kind);
  const head = textWidth(`${titleOf(kind)} ${formatNumber(kind.count)}`, 13.5);
  const widest = Math.max(head, ...lines.map(({ length }) => 6.7 * length)) + 28;
  return {
    width: Math.max(CARD.leastWidth, Math.min(widest, CARD.mostWidth)),
    height: CARD.head + lines.length * CARD.line + CARD.foot,
  };
}

function partsOf({ kinds, relations }: Survey, direction: Parts["direction"]): Parts {
  const arrows = relations.map(({ from, type, to, count }) => ({
    from: kinds.indexOf(from),
    to: kinds.indexOf(to),
    width: textWidth(`${printable(type)} ${formatNumber(count)}`, 12) + 16,
    height: LABEL_HEIGHT,
  }));
  return { cards: kinds.map(sizeOf), arrows, direction };
}

function placed({ x, y, width, height }: Box): Record<string, string> {
  return {
    left: `${x - width / 2}px`,
    top: `${y - height / 2}px`,
    width: `${width}px`,
    height: `${height}px`,
  };
}
