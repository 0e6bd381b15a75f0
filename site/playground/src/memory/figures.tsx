import { Bytes } from "../format";
import type { Focus } from "./focus";
import type { Sizes } from "./point";
import { SERIES, type SeriesKey } from "./series";

interface Props {
  focus: Focus;
  keys: SeriesKey[];
  sizes: Partial<Sizes> | undefined;
  /** The same figures for the pinned run, which take the place of the descriptions. */
  pinned: Sizes | undefined;
}

/** A chart's legend, with a figure for each series. Pressing one selects it. */
export function Figures({ focus, keys, sizes, pinned }: Props) {
  const { selection } = focus;
  return (
    <div class="figures">
      {keys.map((key) => (
        <button
          key={key}
          type="button"
          data-figure={key}
          title={`Draw ${SERIES[key].name} alone, on its own scale`}
          aria-pressed={selection?.kind === "series" && selection.key === key}
          onClick={() => focus.toggle({ kind: "series", key, name: SERIES[key].name })}
        >
          <span>
            <span class="swatch" data-colour={key} />
            {SERIES[key].name}
          </span>{" "}
          <span class="amount">
            <Bytes value={sizes?.[key]} />
          </span>{" "}
          <span class="hint">
            {pinned ? (
              <>
                pinned <Bytes value={pinned[key]} />
              </>
            ) : (
              SERIES[key].about
            )}
          </span>
        </button>
      ))}
    </div>
  );
}
