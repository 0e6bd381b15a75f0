// The small parts of a model's diagram.
import type { EdgeReport, VertexReport } from "ebbgraph";
import { formatCount } from "../../format";
import { quoteName } from "../../session/quote";
import type { Property } from "./model";

const SHOWN_KEYS = 8;

export function Counts({ of }: { of: VertexReport | EdgeReport | undefined }) {
  if (!of) return null;
  const found = "found" in of ? of.found : 0;
  const parts = [
    (of.made > 0 || found === 0) && formatCount(of.made, "new", "new"),
    found > 0 && formatCount(found, "found", "found"),
  ];
  return <p class="model-counts">{parts.filter(Boolean).join(", ")}</p>;
}

/** Properties' keys, as a query must write them. */
export function Keys({ of }: { of: Property[] }) {
  const keys = of.slice(0, SHOWN_KEYS).map(({ key, column }) => quoteName(key || column));
  if (of.length > SHOWN_KEYS) keys.push(`and ${of.length - SHOWN_KEYS} more`);
  return keys.length > 0 ? <p class="model-keys">{keys.join(", ")}</p> : null;
}

interface NameProps {
  what: string;
  value: string | undefined;
  placeholder?: string | undefined;
  onInput(value: string): void;
}

export function NameInput({
  what,
  value = "",
  placeholder = `No ${what.toLowerCase()}`,
  onInput,
}: NameProps) {
  return (
    <input
      aria-label={what}
      value={value}
      placeholder={placeholder}
      spellcheck={false}
      onInput={({ currentTarget }) => onInput(currentTarget.value)}
    />
  );
}

interface ChoiceProps {
  title: string;
  value: string | null | undefined;
  choices: string[];
  /** The words for choosing none. Without them, one must be chosen. */
  none?: string | undefined;
  onChange(value: string | undefined): void;
}

export function Choice({ title, value, choices, none, onChange }: ChoiceProps) {
  return (
    <label class="field">
      {title}
      <select
        aria-label={title}
        value={value ?? ""}
        onChange={({ currentTarget }) => onChange(currentTarget.value || undefined)}
      >
        <option value="" hidden={none === undefined}>
          {none ?? "Choose…"}
        </option>
        {[...new Set([...choices, value])].map(
          (choice) =>
            choice && (
              <option key={choice} value={choice}>
                {choice}
              </option>
            ),
        )}
      </select>
    </label>
  );
}
