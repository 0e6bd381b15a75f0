interface Props<Name extends string> {
  label: string;
  names: readonly Name[];
  /** None need be. */
  selected: Name | undefined;
  onSelect(name: Name): void;
}

const MOVES: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

/** A row of tabs that is one stop for Tab, and that the arrow keys move along. */
export function Tabs<Name extends string>({ label, names, selected, onSelect }: Props<Name>) {
  const stop = selected ?? (names[0] as Name);
  const move = (event: KeyboardEvent & { currentTarget: HTMLElement }) => {
    const by = MOVES[event.key];
    if (!by) return;
    const index = (names.indexOf(stop) + by + names.length) % names.length;
    onSelect(names[index] as Name);
    (event.currentTarget.children[index] as HTMLElement).focus();
    event.preventDefault();
  };
  return (
    <div class="tabs" role="tablist" aria-label={label} onKeyDown={move}>
      {names.map((name) => (
        <button
          key={name}
          type="button"
          role="tab"
          aria-selected={name === selected}
          tabIndex={name === stop ? 0 : -1}
          onClick={() => onSelect(name)}
        >
          {name}
        </button>
      ))}
    </div>
  );
}
