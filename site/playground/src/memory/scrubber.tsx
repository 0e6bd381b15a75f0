import type { Axis } from "./axes";
import type { Focus } from "./focus";

interface Props {
  label: string;
  focus: Focus;
  axis: Axis;
  extent: number;
  /** What a screen reader says of the moment shown. */
  reading: string;
}

/** Lets the pointer look at a moment of a plot, and a click or the arrow keys stay at one. */
export function Scrubber({ label, focus, axis, extent, reading }: Props) {
  const { picked } = focus;
  const { stops } = focus.trace;
  const last = stops.length - 1;
  const indexAt = (place: number) => {
    const index = stops.findIndex((candidate) => candidate[axis.key] >= place);
    return index < 0 ? last : index;
  };
  const index = picked ? indexAt(picked[axis.key]) : last;

  const under = ({ clientX, currentTarget }: MouseEvent & { currentTarget: HTMLElement }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    const place = ((clientX - left) / width) * extent;
    const [before, after] = [stops[indexAt(place) - 1], stops[indexAt(place)]];
    return before && after && place - before[axis.key] < after[axis.key] - place ? before : after;
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const [step, leap] = [Math.ceil(last / 200), Math.ceil(last / 10)];
    const moves = {
      ArrowLeft: -step,
      ArrowRight: step,
      PageDown: -leap,
      PageUp: leap,
      Home: -last,
      End: last,
    };
    const by = moves[event.key as keyof typeof moves];
    if (event.key === "Escape") focus.set({ moment: "Peak", pointed: undefined });
    if (by === undefined) return;
    event.preventDefault();
    focus.set({ moment: stops[Math.max(0, Math.min(index + by, last))] ?? "Peak", pointed: undefined });
  };

  return (
    <div
      class="scrubber"
      role="slider"
      tabIndex={0}
      aria-label={label}
      aria-valuemin={0}
      aria-valuemax={last}
      aria-valuenow={index}
      aria-valuetext={reading}
      onClick={(event) => focus.set({ moment: under(event) ?? "Peak" })}
      onPointerMove={(event) => {
        const pointed = under(event);
        if (pointed !== focus.pointed)
          focus.set(event.buttons ? { pointed, moment: pointed ?? "Peak" } : { pointed });
      }}
      onPointerLeave={() => focus.set({ pointed: undefined })}
      onKeyDown={onKeyDown}
    >
      {picked && <span class="cursor" style={{ "--at": picked[axis.key] / extent }} />}
    </div>
  );
}
