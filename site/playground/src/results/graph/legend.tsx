import { MoveRight } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { formatNumber } from "../../format";
import { figure } from "../../ui/short-text";
import type { Picture } from "./picture";
import type { Scene } from "./scene";
import { LABEL } from "./sources";

/** Until the visitor asks for more. A graph may have thousands of labels. */
const MOST = { swatches: 10, types: 3, opened: 60 };

/** What the colours and sizes mean. Pressing an entry hides what it stands for, or shows it again. */
export function Legend({ scene, picture }: { scene: Scene; picture: Picture }) {
  const [isOpen, setOpen] = useState(false);
  const { colouring, sizing } = picture;
  const allTypes = [...picture.types].sort(([, a], [, b]) => b - a);
  const swatches = colouring.swatches.slice(0, isOpen ? MOST.opened : MOST.swatches);
  const types = allTypes.slice(0, isOpen ? MOST.opened : MOST.types);
  const unlisted = colouring.swatches.length - swatches.length + allTypes.length - types.length;
  return (
    <section class="graph-legend" aria-label="Legend">
      {colouring.source !== LABEL && <strong class="chip">{colouring.source.title}</strong>}
      {swatches.map(({ name, colour, dots }) => {
        const isShown = dots.some(({ hidden }) => !hidden);
        return (
          <Toggle {...{ name, isShown }} count={dots.length} onToggle={() => scene.hide(dots, isShown)}>
            <span class="colour" style={{ background: `var(--${colour})` }} />
          </Toggle>
        );
      })}
      {types.map(([name, count]) => {
        const isShown = !scene.hiddenTypes.has(name);
        return (
          <Toggle {...{ name, count, isShown }} onToggle={() => scene.hideType(name, isShown)}>
            <MoveRight />
          </Toggle>
        );
      })}
      {(unlisted > 0 || isOpen) && (
        <button type="button" class="chip hint" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {isOpen ? "Fewer" : `${formatNumber(unlisted)} more…`}
        </button>
      )}
      {sizing && (
        <span class="chip sizes">
          <strong class="name">{sizing.source.title}</strong> <span class="colour least" />{" "}
          {figure(sizing.least)} <span class="unseen">to</span> <span class="colour most" />{" "}
          {figure(sizing.most)}
        </span>
      )}
    </section>
  );
}

interface ToggleProps {
  name: string;
  count: number;
  isShown: boolean;
  onToggle(): void;
  children: ComponentChildren;
}

function Toggle({ name, count, isShown, onToggle, children }: ToggleProps) {
  return (
    <button
      type="button"
      class="chip"
      role="switch"
      aria-checked={isShown}
      title={`${isShown ? "Hide" : "Show"} ${name}`}
      onClick={onToggle}
    >
      {children}
      <span class="name">{name}</span> <span class="hint">({formatNumber(count)})</span>
    </button>
  );
}
