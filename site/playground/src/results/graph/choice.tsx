export type Option = [value: string, title: string];

interface Props {
  name: string;
  /** One that is not offered shows as the first. */
  value: string | undefined;
  options: Option[];
  onChange(value: string): void;
}

/** A line of a panel: a name, and a menu beside it. */
export function Choice({ name, value, options, onChange }: Props) {
  const [shown] = options.find(([one]) => one === value) ?? options[0] ?? [];
  return (
    <label class="choice">
      <span>{name}</span>
      <select aria-label={name} value={shown} onChange={({ currentTarget }) => onChange(currentTarget.value)}>
        {options.map(([value, title]) => (
          <option key={value} value={value}>
            {title}
          </option>
        ))}
      </select>
    </label>
  );
}
