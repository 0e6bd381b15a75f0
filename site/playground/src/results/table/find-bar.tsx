import { ChevronDown, ChevronUp, Funnel, Search } from "lucide-preact";
import type { RefObject } from "preact";
import { formatCount, formatNumber } from "../../format";
import { isEnter } from "../../ui/keys";
import type { Outcome } from "../outcome";
import type { Arrangement } from "./arrangement";

interface Props {
  outcome: Outcome;
  arrangement: Arrangement;
  field: RefObject<HTMLInputElement | null>;
  /** The position of the cursor's row. */
  row: number | undefined;
  onGoTo(row: number): void;
}

/** Finds text in all the rows, steps through those that have it, and can hide the others. */
export function FindBar({ outcome, arrangement, field, row = -1, onGoTo }: Props) {
  const { search, filters } = arrangement.criteria;
  const step = (by: 1 | -1) => {
    const { matches = new Uint32Array() } = arrangement;
    const next = by > 0 ? matches.find((match) => match > row) : matches.findLast((match) => match < row);
    const wrapped = next ?? matches.at(by > 0 ? 0 : -1);
    if (wrapped !== undefined) onGoTo(wrapped);
  };
  const find = (text: string, column: number | undefined) =>
    arrangement.ask({ search: text ? { text, column } : undefined });
  return (
    <>
      <label class="find">
        <Search />
        <input
          ref={field}
          type="search"
          aria-label="Find in the rows"
          placeholder="Find or filter"
          value={search?.text ?? ""}
          spellcheck={false}
          autocapitalize="off"
          onInput={({ currentTarget }) => find(currentTarget.value, search?.column)}
          onKeyDown={(event) => isEnter(event) && step(event.shiftKey ? -1 : 1)}
        />
      </label>
      {search && (
        <span class="finding">
          {outcome.columns.length > 1 && (
            <select
              aria-label="Column to look in"
              value={search.column ?? ""}
              onChange={({ currentTarget: { value } }) =>
                find(search.text, value ? Number(value) : undefined)
              }
            >
              <option value="">All columns</option>
              {outcome.columns.map((name, column) => (
                <option value={column}>{name}</option>
              ))}
            </select>
          )}
          <button
            type="button"
            class="quiet"
            title="Show only the rows that match"
            aria-pressed={filters}
            onClick={() => arrangement.ask({ filters: !filters })}
          >
            <Funnel /> Filter
          </button>
          <button type="button" class="quiet" aria-label="Previous match" onClick={() => step(-1)}>
            <ChevronUp />
          </button>
          <button type="button" class="quiet" aria-label="Next match" onClick={() => step(1)}>
            <ChevronDown />
          </button>
        </span>
      )}
    </>
  );
}

/** What the search has come to, or what is under way. */
export function describeSearch({ busy, criteria, applied, matches }: Arrangement, row = -1): string {
  if (busy) return criteria.sort !== applied.sort || !criteria.search ? "Sorting…" : "Searching…";
  if (!matches) return "";
  if (matches.length === 0) return "No row matches";
  const [place, all] = [matches.indexOf(row) + 1, formatCount(matches.length, "matching row")];
  return place > 0 ? `${formatNumber(place)} of ${all}` : all;
}
