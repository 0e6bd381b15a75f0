import type { Value } from "ebbgraph";
import { isEnter } from "../ui/keys";
import { typeOf } from "../values/types";
import type { Draft } from "./draft";
import { parameterText, readParameter } from "./parameters";

/** A field for each $name in the script. Enter in one runs it. */
export function ParameterFields({ draft, onRun }: { draft: Draft; onRun(): void }) {
  if (draft.names.length === 0) return null;
  const onKeyDown = (event: KeyboardEvent) => {
    if (!isEnter(event)) return;
    event.preventDefault();
    onRun();
  };
  return (
    <fieldset class="parameters" aria-label="Parameters">
      {draft.names.map((name, i) => {
        const field = draft.fields.get(name) ?? "";
        const reading = readParameter(field);
        return (
          <div key={name} class="parameter">
            <label>
              <code>{parameterText(name)}</code>
              <input
                value={field}
                placeholder="text, 3, ['a']"
                spellcheck={false}
                autocapitalize="off"
                aria-invalid={reading.flaw !== undefined}
                aria-describedby={`parameter-type-${i}`}
                onInput={({ currentTarget }) => draft.fill(name, currentTarget.value)}
                onKeyDown={onKeyDown}
              />
            </label>
            <span class="hint" id={`parameter-type-${i}`}>
              {field && (reading.flaw ?? typeOf(reading.value as Value))}
            </span>
          </div>
        );
      })}
    </fieldset>
  );
}
