import { useRef } from "preact/hooks";
import { useSize } from "../ui/size";
import type { Moment } from "./point";
import type { Mark } from "./trace";

/** About the width of a name, in pixels. */
const widthOf = ({ name }: Mark) => 6 * name.length + 10;

/** Where there is no room for all, a refusal is named first, then a spill, and then what freed the most. */
const RANKS = { refusal: 2, spill: 1, commit: 0, rollback: 0 };
const byWeight = (a: Mark, b: Mark) => RANKS[b.kind] - RANKS[a.kind] || b.at.working - a.at.working;

interface Name {
  row: number;
  from: number;
  to: number;
}

/** A name may reach over the axis, but not over that of work_mem's level. */
const AXIS_WIDTH = 56;
const LEVEL_NAME: Name = { row: 1, from: 0, to: 170 };

/** Names a run's spills, commits and refusals over its chart. `share` gives a moment's place across it. */
export default function Marks({ marks, share }: { marks: Mark[]; share(moment: Moment): number }) {
  const lane = useRef<HTMLUListElement>(null);
  const { width } = useSize(lane);
  const names = new Map<Mark, Name>();
  for (const mark of marks.toSorted(byWeight)) {
    const line = share(mark.at) * width;
    const isFree = ({ row, from, to }: Name) =>
      from >= -AXIS_WIDTH &&
      to <= width &&
      [LEVEL_NAME, ...names.values()].every(
        (other) => other.row !== row || to <= other.from || from >= other.to,
      );
    const places = [0, 1].flatMap((row) => [
      { row, from: line - widthOf(mark), to: line },
      { row, from: line, to: line + widthOf(mark) },
    ]);
    const place = places.find(isFree);
    if (place) names.set(mark, place);
  }
  return (
    <ul class="marks" ref={lane} aria-label="Events">
      {marks.map((mark) => {
        const [name, at] = [names.get(mark), share(mark.at)];
        return (
          <li
            data-kind={mark.kind}
            data-side={name && (name.from < at * width ? "before" : "after")}
            style={{ "--at": at, "--row": name?.row }}
          >
            <span class={name ? undefined : "unseen"}>{mark.name}</span>
          </li>
        );
      })}
    </ul>
  );
}
