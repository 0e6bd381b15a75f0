import { Check, Ellipsis, Search, X } from "lucide-preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { formatCount, formatNumber } from "../format";
import type { ScriptRun } from "../session/script-run";
import { useSize } from "../ui/size";
import type { Outcome } from "./outcome";
import { summarise, summariseFailure } from "./summary";
import { patternOf } from "./table/search";

const ROW_HEIGHT = 28;
/** So many are drawn on each side of those in view, and a script of more gets a field to find one. */
const NEARBY = 20;

interface Props {
  run: ScriptRun;
  shown: Outcome | undefined;
  /** Whether nothing else needs the room. */
  fills: boolean;
  onChoose(outcome: Outcome): void;
}

/** What each statement of a script did. Choosing one shows its rows. */
export function StatementList({ run, shown, fills, onChoose }: Props) {
  const list = useRef<HTMLDivElement>(null);
  const { height } = useSize(list);
  const [top, setTop] = useState(0);
  const [sought, setSought] = useState("");
  const outcomes = useMemo(() => matching(run.outcomes, sought), [run, run.outcomes.length, sought]);
  useLayoutEffect(() => setSought(""), [run]);
  useLayoutEffect(() => {
    // scrollIntoView would move the whole page on a phone.
    const element = list.current as HTMLElement;
    const rowTop = Math.max(0, shown ? outcomes.lastIndexOf(shown) : 0) * ROW_HEIGHT;
    element.scrollTop = Math.min(
      Math.max(element.scrollTop, rowTop + ROW_HEIGHT - element.clientHeight),
      rowTop,
    );
    setTop(element.scrollTop);
  }, [shown, fills, sought]);

  const first = Math.max(0, Math.floor(top / ROW_HEIGHT) - NEARBY);
  const end = Math.ceil((top + height) / ROW_HEIGHT) + NEARBY;
  return (
    <>
      {run.statementCount > NEARBY && (
        <div class="statement-tools">
          <label class="find">
            <Search />
            <input
              type="search"
              aria-label="Find a statement"
              placeholder="Find a statement"
              title="By its text or its number"
              value={sought}
              spellcheck={false}
              autocapitalize="off"
              onInput={({ currentTarget }) => setSought(currentTarget.value)}
            />
          </label>
          <p class="hint" aria-live="polite">
            {sought && `${formatNumber(outcomes.length)} of `}
            {formatCount(run.statementCount, "statement")}
          </p>
        </div>
      )}
      <div
        class="statements"
        data-fills={fills}
        ref={list}
        onScroll={({ currentTarget }) => setTop(currentTarget.scrollTop)}
      >
        <div
          style={{
            height: `${outcomes.length * ROW_HEIGHT}px`,
            paddingTop: `${first * ROW_HEIGHT}px`,
            "--row": `${ROW_HEIGHT}px`,
          }}
        >
          {outcomes.slice(first, end).map((outcome) => {
            const failure = run.failure?.outcome === outcome ? run.failure : undefined;
            return (
              <button
                key={outcome.number}
                type="button"
                title={`Line ${outcome.statement.line}: ${outcome.statement.text.slice(0, 1000)}`}
                aria-current={outcome === shown}
                onClick={() => onChoose(outcome)}
              >
                {failure ? <X class="failed" /> : outcome.memory ? <Check /> : <Ellipsis />}
                <span class="ordinal">{outcome.number}</span>
                <code>{outcome.statement.text.slice(0, 200)}</code>
                <span class="summary">{failure ? summariseFailure(failure) : summarise(outcome)}</span>
              </button>
            );
          })}
        </div>
      </div>
    </>
  );
}

/** The statement with that number comes first, and then those that hold the text. */
function matching(outcomes: Outcome[], sought: string): Outcome[] {
  if (!sought) return outcomes;
  const pattern = patternOf(sought);
  const numbered = outcomes.filter(({ number }) => number === Number(sought));
  return [...new Set([...numbered, ...outcomes.filter(({ statement }) => pattern.test(statement.text))])];
}
