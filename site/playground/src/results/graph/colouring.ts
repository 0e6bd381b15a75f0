import { formatCount } from "../../format";
import { labelColour } from "../../ui/label-colour";
import { figure, printable } from "../../ui/short-text";
import { cellText } from "../../values/text";
import { numberOf } from "../../values/types";
import type { Dot } from "./items";
import { LABEL, nameOf, type Source } from "./sources";

/** Vertices of one colour, as the legend lists them. */
export interface Swatch {
  name: string;
  /** A token of styles/theme.css. */
  colour: string;
  dots: Dot[];
}

const COLOURS = Array.from({ length: 8 }, (_, n) => `label-${n}`);
const SHADES = Array.from({ length: 5 }, (_, n) => `shade-${n}`);
/** Integers with no more values than this are more likely kinds than amounts. */
const FEW_VALUES = 12;
/** Long texts that agree this far count as one value. */
const VALUE_CHARACTERS = 200;

export function suitsRanges(dots: Dot[], source: Source): boolean {
  if (source.kind !== "numbers") return false;
  const values = new Set(dots.map((dot) => numberOf(source.valueOf(dot))).filter(Number.isFinite));
  return values.size > FEW_VALUES || ![...values].every(Number.isInteger);
}

/**
 * A colour for each of the commonest values. `given` has those of earlier drawings and gains the new ones,
 * so that expanding changes no vertex's colour.
 */
export function byValues(dots: Dot[], source: Source, given: Map<string, string>): Swatch[] {
  const groups = groupBy(dots, (dot) => {
    const value = source.valueOf(dot);
    return value === null ? undefined : cellText(value, VALUE_CHARACTERS);
  });
  const swatches: Swatch[] = [];
  const others: Dot[][] = [];
  for (const [value, dots] of [...groups].sort(([, a], [, b]) => b.length - a.length)) {
    if (value === undefined) continue;
    const colour = source === LABEL ? labelColour(value) : (given.get(value) ?? COLOURS[given.size]);
    if (colour) {
      given.set(value, colour);
      swatches.push({ name: source.kind === "groups" ? groupName(dots) : value, colour, dots });
    } else {
      others.push(dots);
    }
  }
  const rest = { name: formatCount(others.length, "other"), colour: "heap", dots: others.flat() };
  return [...swatches, rest, lacking(source, groups.get(undefined))].filter(({ dots }) => dots.length > 0);
}

/** Shades for ranges that hold about as many vertices each, which a few huge values do not spoil. */
export function byRanges(dots: Dot[], source: Source): Swatch[] {
  const number = (dot: Dot) => numberOf(source.valueOf(dot));
  const sorted = Float64Array.from(dots.map(number).filter(Number.isFinite)).sort();
  const floors = [
    ...new Set(SHADES.map((_, n) => sorted[Math.floor((n * sorted.length) / SHADES.length)] ?? 0)),
  ];
  const groups = groupBy(dots, (dot) => {
    const value = number(dot);
    return floors.findLastIndex((floor) => floor <= value);
  });
  let end = 0;
  const swatches = floors.map((floor, n) => {
    const dots = groups.get(n) ?? [];
    end += dots.length;
    const name = [...new Set([floor, sorted[end - 1] ?? floor].map(figure))].join(" to ");
    const shade = Math.round((n * (SHADES.length - 1)) / (floors.length - 1 || 1));
    return { name, colour: SHADES[shade] as string, dots };
  });
  return [...swatches, lacking(source, groups.get(-1))].filter(({ dots }) => dots.length > 0);
}

function lacking(source: Source, dots: Dot[] = []): Swatch {
  return source === LABEL
    ? { name: "no label", colour: "heap", dots }
    : { name: "no value", colour: "edge", dots };
}

/** A community's number means nothing, so it is named after its best connected vertex. */
function groupName(dots: Dot[]): string {
  const hub = dots.reduce((hub, dot) => (dot.links.length > hub.links.length ? dot : hub));
  return `around ${printable(nameOf(hub) || hub.id)}`;
}

function groupBy<Key>(dots: Dot[], keyOf: (dot: Dot) => Key): Map<Key, Dot[]> {
  const groups = new Map<Key, Dot[]>();
  for (const dot of dots) {
    const key = keyOf(dot);
    const group = groups.get(key);
    if (group) group.push(dot);
    else groups.set(key, [dot]);
  }
  return groups;
}
