import "uplot/dist/uPlot.min.css";
import "./chart.css";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import uPlot from "uplot";
import { formatCount, formatNumber } from "../../format";
import { useModel } from "../../model";
import { useSize } from "../../ui/size";
import { Tabs } from "../../ui/tabs";
import { theme } from "../../ui/theme";
import type { Outcome } from "../outcome";
import { runPaced } from "../pacer";
import { optionsOf } from "./options";
import {
  type Choice,
  firstChoice,
  KINDS,
  MOST_SERIES,
  numericColumns,
  type Plotted,
  plot,
  ROW_NUMBER,
  textAt,
  withKind,
} from "./plotted";

/** A choice outlives its view, so that a look at the table does not undo it. */
const choices = new WeakMap<Outcome, Choice>();

const colourOf = (series: number) => `label-${series}`;

export default function ChartView({ outcome }: { outcome: Outcome }) {
  const [choice, setChoice] = useState(() => choices.get(outcome) ?? firstChoice(outcome));
  const [plotted, setPlotted] = useState<Plotted>();
  useEffect(() => {
    const outdated = new AbortController();
    choices.set(outcome, choice);
    void runPaced(plot(outcome, choice), outdated.signal).then((plotted) => plotted && setPlotted(plotted));
    return () => outdated.abort();
  }, [choice]);
  const { kind, x, ys } = choice;
  const toggle = (column: number) => {
    const others = ys.filter((y) => y !== column);
    setChoice({ ...choice, ys: others.length < ys.length ? others : [...ys, column].slice(-MOST_SERIES) });
  };
  return (
    <>
      <div class="chart-tools">
        <Tabs
          label="Kind of chart"
          names={KINDS}
          selected={kind}
          onSelect={(kind) => setChoice(withKind(outcome, choice, kind))}
        />
        <label>
          <span class="hint">Across</span>
          <select
            aria-label="Across"
            value={x}
            onChange={({ currentTarget }) => setChoice({ ...choice, x: Number(currentTarget.value) })}
          >
            <option value={ROW_NUMBER}>Row number</option>
            {outcome.columns.map((name, column) => (
              <option value={column}>{name}</option>
            ))}
          </select>
        </label>
        <fieldset aria-label="Values">
          {numericColumns(outcome).map((column) => (
            <label style={{ "--colour": `var(--${colourOf(Math.max(0, ys.indexOf(column)))})` }}>
              <input type="checkbox" checked={ys.includes(column)} onChange={() => toggle(column)} />
              <span>{outcome.columns[column]}</span>
            </label>
          ))}
        </fieldset>
      </div>
      {plotted?.ys.length === 0 && <p class="empty hint">Tick a column to chart its values.</p>}
      {plotted && plotted.ys.length > 0 && <Chart {...{ outcome, plotted }} />}
    </>
  );
}

function Chart({ outcome, plotted }: { outcome: Outcome; plotted: Plotted }) {
  useModel(theme);
  const frame = useRef<HTMLDivElement>(null);
  const chart = useRef<uPlot>(null);
  const size = useSize(frame);
  const [point, setPoint] = useState<number>();
  const { kind, x, ys, places, rows, series } = plotted;
  const titleOf = (column: number) => outcome.columns[column] ?? "Row";
  useLayoutEffect(() => {
    if (size.width === 0) return undefined;
    const options = optionsOf({
      plotted,
      width: size.width,
      xTitle: titleOf(x),
      nameAt: (index) => textAt(outcome, rows[index] as number, x),
      colours: ys.map((_, n) => colourOf(n)),
      onPoint: setPoint,
    });
    const made = new uPlot({ ...options, ...size }, [places, ...series], frame.current as HTMLElement);
    chart.current = made;
    setPoint(undefined);
    return () => made.destroy();
  }, [plotted, size, theme.scheme]);

  const onKeyDown = (event: KeyboardEvent) => {
    const from = point ?? -1;
    const moves: Record<string, number> = {
      ArrowLeft: from - 1,
      ArrowRight: from + 1,
      Home: 0,
      End: Infinity,
    };
    const to = moves[event.key];
    if (to === undefined || !chart.current || places.length === 0) return;
    event.preventDefault();
    const index = Math.max(0, Math.min(to, places.length - 1));
    const left = chart.current.valToPos(places[index] as number, "x");
    chart.current.setCursor({ left, top: Math.max(0, chart.current.valToPos(series[0]?.[index] ?? 0, "y")) });
    setPoint(index);
  };
  const row = point === undefined ? undefined : rows[point];
  const named = outcome.types.findIndex((types) => types.has("text"));
  const told = [...new Set([...(named < 0 ? [] : [named]), x, ...ys])];
  const reading =
    row !== undefined &&
    told.map((column) => `${titleOf(column)}: ${textAt(outcome, row, column)}`).join(" · ");
  return (
    <>
      <div
        class="chart"
        ref={frame}
        role="slider"
        tabIndex={0}
        aria-label={`${kind} chart of ${ys.map(titleOf).join(", ")} by ${titleOf(x)}`}
        aria-valuemin={1}
        aria-valuemax={places.length}
        aria-valuenow={(point ?? 0) + 1}
        aria-valuetext={reading || "The arrow keys read each row."}
        onKeyDown={onKeyDown}
      />
      <p class="foot hint chart-foot">{reading || noteOn(plotted, outcome)}</p>
    </>
  );
}

function noteOn({ read, placeless }: Plotted, { rowCount }: Outcome): string {
  const notes = [
    read < rowCount && `This chart has the first ${formatNumber(read)} of ${formatCount(rowCount, "row")}.`,
    placeless > 0 && `It leaves out ${formatCount(placeless, "row")} with no place on the axis.`,
  ];
  return notes.filter(Boolean).join(" ") || "Point at the chart to read a row.";
}
