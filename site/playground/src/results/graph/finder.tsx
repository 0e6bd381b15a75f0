import { Search } from "lucide-preact";
import { useId, useMemo, useState } from "preact/hooks";
import { isEnter } from "../../ui/keys";
import { printable } from "../../ui/short-text";
import { isScalar } from "../../values/types";
import type { Dot } from "./items";
import type { Picture } from "./picture";
import type { Scene } from "./scene";

const MOST_OFFERED = 7;
/** Of each property, so much is searched. */
const SEARCHED_CHARACTERS = 2000;
const MOVES: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

/** Each vertex's values in lower case, with a line break before and after each. */
const texts = new WeakMap<object, string>();

interface Props {
  scene: Scene;
  picture: Picture;
  onFound(dot: Dot): void;
}

/** Finds a vertex by any of its properties: among those of the drawing, hidden or not, or else in the whole graph. */
export function Finder({ scene, picture, onFound }: Props) {
  const id = useId();
  const [text, setText] = useState("");
  const [active, setActive] = useState(0);
  const [hasFocus, setFocus] = useState(false);
  const wanted = text.trim();
  const matches = useMemo(() => (wanted ? matchesOf(scene.contents.dots, wanted) : []), [picture, wanted]);
  const isOpen = hasFocus && wanted !== "";

  const choose = async (dot: Dot | undefined) => {
    setText("");
    if (dot?.hidden) await scene.hide([dot], false);
    const found = dot ?? (await scene.search(wanted));
    if (found) onFound(found);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const move = MOVES[event.key];
    const count = matches.length + 1;
    if (!isOpen) return;
    if (move) setActive((active + move + count) % count);
    else if (isEnter(event)) void choose(matches[active]);
    else return;
    event.preventDefault();
  };
  return (
    <div class="find finder">
      <Search />
      <input
        autoComplete="off"
        spellcheck={false}
        role="combobox"
        placeholder="Find a vertex"
        aria-label="Find a vertex"
        aria-autocomplete="list"
        aria-expanded={isOpen}
        aria-controls={isOpen ? id : undefined}
        aria-activedescendant={isOpen ? `${id}-${active}` : undefined}
        value={text}
        onInput={({ currentTarget }) => {
          setText(currentTarget.value);
          setActive(0);
        }}
        onFocus={() => setFocus(true)}
        onBlur={() => setFocus(false)}
        onKeyDown={onKeyDown}
      />
      {isOpen && (
        <div id={id} role="listbox" aria-label="Matches" onMouseDown={(event) => event.preventDefault()}>
          {[...matches, undefined].map((dot, n) => (
            // biome-ignore lint/a11y/useKeyWithClickEvents: the field has the keys
            <div
              id={`${id}-${n}`}
              role="option"
              tabIndex={-1}
              aria-selected={n === active}
              onClick={() => choose(dot)}
            >
              {dot ? picture.nameOf(dot) : "Search the whole graph"}{" "}
              <span class="hint">
                {dot ? noteOn(dot, picture, wanted) : matches.length === 0 && "none is drawn"}
              </span>
            </div>
          ))}
        </div>
      )}
    </div>
  );
}

function valuesOf({ entity }: Dot): string[] {
  const scalars = Object.values(entity?.properties ?? {}).filter(isScalar);
  return scalars.map((value) => String(value).slice(0, SEARCHED_CHARACTERS));
}

/** Whole values come first, then those that start with the text, and among equals the best connected vertices. */
function matchesOf(dots: Dot[], text: string): Dot[] {
  const wanted = text.toLowerCase();
  const forms = [`\n${wanted}\n`, `\n${wanted}`, wanted];
  const matches = [];
  for (const dot of dots) {
    if (!dot.entity) continue;
    const values = texts.get(dot.entity) ?? `\n${valuesOf(dot).join("\n")}\n`.toLowerCase();
    texts.set(dot.entity, values);
    if (values.includes(wanted))
      matches.push({ dot, rank: forms.findIndex((form) => values.includes(form)) });
  }
  matches.sort((a, b) => a.rank - b.rank || b.dot.links.length - a.dot.links.length);
  return matches.slice(0, MOST_OFFERED).map(({ dot }) => dot);
}

/** The value that matched, unless the name shows that. */
function noteOn(dot: Dot, picture: Picture, text: string): string {
  const matches = (value: string) => value.toLowerCase().includes(text.toLowerCase());
  const note = matches(picture.nameOf(dot)) ? dot.entity?.labels[0] : valuesOf(dot).find(matches);
  return printable(note ?? "") + (dot.hidden ? ", hidden" : "");
}
