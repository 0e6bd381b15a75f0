import "./table.css";
import { Copy, PanelRight } from "lucide-preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { formatCount, formatNumber } from "../../format";
import { useModel } from "../../model";
import { describe } from "../../session/describe";
import { shortcutOf } from "../../ui/keys";
import { Fields, Inspector } from "../inspector";
import type { Outcome } from "../outcome";
import { arrangementOf } from "./arrangement";
import { cellCount, copyCells } from "./clipboard";
import { describeSearch, FindBar } from "./find-bar";
import { Grid } from "./grid";
import { matchingColumn, patternOf } from "./search";
import { EVERYTHING, HEADER, rangeOf, type Selection } from "./selection";

/** A click opens the inspector, unless the visitor has closed it: then a click only selects. */
type Details = "unasked" | "open" | "closed";

/** A result's rows, under their tools and beside the inspector. */
export function ResultTable({ outcome }: { outcome: Outcome }) {
  const arrangement = arrangementOf(outcome);
  useModel(arrangement);
  useEffect(() => arrangement.catchUp());
  const table = useRef<HTMLTableElement>(null);
  const field = useRef<HTMLInputElement>(null);
  const [chosen, setChosen] = useState<Selection>();
  const [details, setDetails] = useState<Details>("unasked");
  const [news, setNews] = useState<string>();

  const extent = { rows: arrangement.length, columns: outcome.columns.length };
  const selection =
    chosen && Math.max(chosen.anchor.row, chosen.cursor.row) < extent.rows ? chosen : undefined;
  const row = selection?.cursor.row;
  const select = (selection: Selection | undefined) => {
    setChosen(selection);
    setNews(undefined);
  };
  const goTo = (row: number) => {
    const { search } = arrangement.applied;
    const column = search ? matchingColumn(arrangement.at(row), patternOf(search.text), search.column) : 0;
    const cursor = { row, column: Math.max(column, 0) };
    select({ anchor: cursor, cursor });
  };
  // Other rows now stand where the selected ones did. A cursor on the header stays, so that Enter can sort again.
  useLayoutEffect(() => {
    const match = arrangement.applied.filters ? undefined : arrangement.matches?.[0];
    if (row === HEADER && !selection?.whole && document.activeElement === table.current) return;
    if (match === undefined) select(undefined);
    else goTo(match);
  }, [arrangement.applied]);

  const copy = () => {
    const range = rangeOf(selection ?? EVERYTHING, extent);
    setNews("Copying…");
    copyCells(outcome.columns, arrangement, range).then(
      () => setNews(`Copied ${formatCount(cellCount(range), "cell")}`),
      (error) => setNews(`Nothing was copied. ${describe(error)}`),
    );
  };
  const opened = details === "open" && row !== undefined && row !== HEADER ? row : undefined;
  const toggleDetails = () => {
    if (extent.rows > 0 && (row ?? HEADER) === HEADER) goTo(0);
    setDetails(opened === undefined ? "open" : "closed");
  };
  const onOpen = (by: "click" | "double click" | "key") => {
    if (by === "key") setDetails(opened === undefined ? "open" : "closed");
    else if (by === "double click" || details === "unasked") setDetails("open");
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.target !== table.current) return;
    const actions: Record<string, () => void> = {
      a: () => select({ ...EVERYTHING, ...selection, whole: "table" }),
      c: copy,
      f: () => field.current?.select(),
      Escape: () => (opened === undefined ? select(undefined) : setDetails("closed")),
    };
    const action = actions[event.key === "Escape" ? event.key : (shortcutOf(event) ?? "")];
    if (!action) return;
    event.preventDefault();
    action();
  };

  return (
    <>
      <div class="table-tools">
        <FindBar {...{ outcome, arrangement, field, row }} onGoTo={goTo} />
        <p class="hint" aria-live="polite">
          {(arrangement.busy ? undefined : news) ?? describeSearch(arrangement, row)}
        </p>
        <button type="button" class="quiet" title="Copy for a spreadsheet" onClick={copy}>
          <Copy /> <span class="wide-only">{selection ? "Copy" : "Copy all"}</span>
        </button>
        <button
          type="button"
          class="quiet"
          title="The row in full"
          aria-label="The row in full"
          aria-pressed={opened !== undefined}
          onClick={toggleDetails}
        >
          <PanelRight />
        </button>
      </div>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: the keys come from the grid within */}
      <div class="view" onKeyDown={onKeyDown}>
        <Grid {...{ outcome, arrangement, selection, table, onOpen }} onSelect={select} />
        {opened !== undefined && (
          <Inspector
            title={`Row ${formatNumber(opened + 1)}`}
            onClose={() => setDetails("closed")}
            returnTo={table}
          >
            <Fields
              fields={arrangement.at(opened).map((value, i) => [outcome.columns[i] as string, value])}
            />
          </Inspector>
        )}
      </div>
    </>
  );
}
