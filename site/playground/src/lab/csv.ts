import type { Value } from "ebbgraph";
import type { Report } from "ebbgraph/lab";
import { csvRecord } from "../values/csv";

const HEADER = "experiment,case,x,variant,measure,context,unit,median,cv,ratio,within_noise,failure";

/** The same records as `ebb lab --format csv`. */
export function toCsv({ experiment, measures, cases }: Report): string {
  const units = new Map(measures.map(({ name, unit }) => [name, unit]));
  const lines = [HEADER];
  for (const { label, x, outcomes } of cases) {
    for (const { variant, failure, figures = [] } of outcomes) {
      const add = (cells: (Value | undefined)[]) =>
        lines.push(csvRecord([experiment, label, x, variant, ...cells].map(orNull)));
      if (failure) add([...Array<Value>(7).fill(null), failure]);
      for (const { measure, context, median, cv, ratio, within_noise = false } of figures) {
        add([measure, context, units.get(measure), median, cv, ratio, within_noise, null]);
      }
    }
  }
  return `${lines.join("\n")}\n`;
}

function orNull(cell: Value | undefined): Value {
  return cell === undefined || cell === "" ? null : cell;
}
