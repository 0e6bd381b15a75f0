import type { Parameter } from "ebbgraph/lab";
import { formatGraphSize } from "../format";
import { bench, defaults, type Running, type Station } from "./bench";

export function Controls({ station, running }: { station: Station; running: Running | undefined }) {
  const { experiment, values } = station;
  const { graph } = bench;
  const busy = running?.station === station;
  const original = defaults(experiment);
  const changed = Object.keys(original).some((name) => values[name] !== original[name]);
  const submit = (event: Event) => {
    event.preventDefault();
    void bench.run(station);
  };
  const field = (parameter: Parameter) => (
    <Field
      key={parameter.name}
      parameter={parameter}
      value={values[parameter.name] ?? ""}
      onChange={(value) => bench.enter(station, { [parameter.name]: value })}
    />
  );

  return (
    <form class="lab-card" aria-label="Parameters" onSubmit={submit}>
      {experiment.takes_database && (
        <label class="lab-row">
          <input
            type="checkbox"
            checked={station.onCopy ?? false}
            onChange={(event) => bench.startFromCopy(station, event.currentTarget.checked)}
          />
          Start each run from a copy of my database
          {station.onCopy && graph && (
            <span class="hint">
              In the graph {graph.name}: {formatGraphSize(graph.vertices, graph.edges)}
            </span>
          )}
        </label>
      )}
      <div class="lab-fields">{experiment.parameters.filter(({ common }) => !common).map(field)}</div>
      <details>
        <summary>Method</summary>
        <div class="lab-fields">{experiment.parameters.filter(({ common }) => common).map(field)}</div>
      </details>
      <div class="lab-row">
        <button id="lab-run" type="submit" class="primary" aria-disabled={running !== undefined}>
          Run experiment
        </button>
        {running && (
          <button type="button" onClick={() => running.abort.abort()}>
            Cancel
          </button>
        )}
        {changed && !running && (
          <button type="button" class="quiet" onClick={() => bench.restore(station)}>
            Restore defaults
          </button>
        )}
        {running && (
          <div class="lab-progress">
            <progress aria-label="Progress" value={running.fraction} />
            <span class="hint">
              {busy ? running.doing : `“${running.station.experiment.title}” is running.`}
            </span>
          </div>
        )}
      </div>
    </form>
  );
}

interface FieldProps {
  parameter: Parameter;
  value: string;
  onChange(value: string): void;
}

/** The engine checks the values, so that the page and the CLI refuse the same ones in the same words. */
function Field({ parameter: { name, label, help, kind, choices }, value, onChange }: FieldProps) {
  const id = `lab-field-${name}`;
  const common = {
    id,
    value,
    "aria-describedby": help ? `${id}-help` : undefined,
    onInput: (event: { currentTarget: { value: string } }) => onChange(event.currentTarget.value),
  };
  const verbatim = { spellcheck: false, autocapitalize: "off", autocomplete: "off" } as const;
  return (
    <div class="lab-field" data-kind={kind}>
      <label for={id}>{label}</label>
      {kind === "choice" && (
        <select {...common}>
          {choices?.map((choice) => (
            <option key={choice.value} value={choice.value}>
              {choice.label}
            </option>
          ))}
        </select>
      )}
      {kind === "script" && <textarea {...common} {...verbatim} rows={4} />}
      {kind === "settings" && <input {...common} {...verbatim} placeholder="The defaults" />}
      {kind === "integer" && <input {...common} {...verbatim} inputMode="numeric" />}
      {help && (
        <p id={`${id}-help`} class="hint">
          {help}
        </p>
      )}
    </div>
  );
}
