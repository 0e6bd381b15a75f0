import type { Value } from "ebbgraph";
import { X } from "lucide-preact";
import type { ComponentChildren, RefObject } from "preact";
import { cellText } from "../values/text";
import { typeOf } from "../values/types";

const VALUE_CHARACTERS = 10_000;

interface Props {
  title: string;
  onClose(): void;
  /** What takes the keyboard's focus when the inspector closes. */
  returnTo: RefObject<HTMLElement | null>;
  /** A button that stays in view beside the title, however little room there is. */
  action?: ComponentChildren;
  children: ComponentChildren;
}

/** The whole of one row, vertex or edge, beside the view that shows it. */
export function Inspector({ title, onClose, returnTo, action, children }: Props) {
  const close = () => {
    returnTo.current?.focus({ preventScroll: true });
    onClose();
  };
  return (
    <section class="inspector" aria-label={title} onKeyDown={({ key }) => key === "Escape" && close()}>
      <header>
        <h3 aria-live="polite">{title}</h3>
        {action}
        <button type="button" class="quiet" aria-label="Close" onClick={close}>
          <X />
        </button>
      </header>
      {children}
    </section>
  );
}

/** Names, each with its value and the type of that. */
export function Fields({ fields }: { fields: [name: string, value: Value][] }) {
  return (
    <dl class="fields">
      {fields.map(([name, value]) => (
        <div>
          <dt data-type={typeOf(value)}>{name}</dt>
          <dd data-type={typeOf(value)}>{cellText(value, VALUE_CHARACTERS)}</dd>
        </div>
      ))}
    </dl>
  );
}
