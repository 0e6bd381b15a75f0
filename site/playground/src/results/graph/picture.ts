import { figure, printable } from "../../ui/short-text";
import { cellText } from "../../values/text";
import { numberOf } from "../../values/types";
import { byRanges, byValues, type Swatch, suitsRanges } from "./colouring";
import type { Contents } from "./contents";
import { type Dot, type Item, isLink, type Link } from "./items";
import { LABEL, nameOf, type Source } from "./sources";
import type { GraphStyle } from "./style";

/** In pixels, at full scale. A chosen size is meant to stand out, and more so in a crowd. */
const RADIUS = { plain: 11, least: 7, most: 28, mostInCrowd: 36, crowd: 1000 };
const CAPTION_CHARACTERS = 100;

interface Subject {
  contents: Contents;
  hiddenTypes: ReadonlySet<string>;
  style: GraphStyle;
  sources: Source[];
  /** The colours that each source's values have been given so far. */
  palettes: Map<string, Map<string, string>>;
}

/** What is shown of a scene at one moment, and how each vertex looks. */
export class Picture {
  /** Those that are not hidden, in the result's order. */
  readonly dots: Dot[];
  readonly links: Link[] = [];
  /** The same vertices, the largest first. */
  readonly bySize: Dot[];
  /** How many edges each type has, hidden or not. */
  readonly types = new Map<string, number>();
  readonly colouring: { source: Source; ranges: boolean; swatches: Swatch[] };
  /** Absent unless a size was chosen. */
  readonly sizing: { source: Source; least: number; most: number } | undefined;
  readonly #shown: boolean[];
  readonly #hiddenTypes: ReadonlySet<string>;
  readonly #colours: string[];
  readonly #radii: number[];
  readonly #caption: (dot: Dot) => string;
  readonly #captions = new Map<Dot, string>();

  constructor({ contents, hiddenTypes, style, sources, palettes }: Subject) {
    const all = contents.dots;
    const sourceOf = (id: string | undefined) => sources.find((source) => source.id === id);
    this.#hiddenTypes = new Set(hiddenTypes);
    this.#shown = all.map(({ placed, hidden }) => placed && !hidden);
    this.dots = all.filter((dot) => this.shows(dot));
    for (const link of contents.links) {
      const { type } = link.entity;
      this.types.set(type, (this.types.get(type) ?? 0) + 1);
      if (this.shows(link)) this.links.push(link);
    }

    const source = sourceOf(style.colour) ?? LABEL;
    const ranges =
      source.kind === "numbers" && (style.shades ? style.shades === "ranges" : suitsRanges(all, source));
    const palette = palettes.get(source.id) ?? new Map();
    palettes.set(source.id, palette);
    const fetched = all.filter(({ entity }) => entity);
    const swatches = ranges ? byRanges(fetched, source) : byValues(fetched, source, palette);
    this.colouring = { source, ranges, swatches };
    this.#colours = all.map(() => "rule");
    for (const { colour, dots } of swatches) for (const { index } of dots) this.#colours[index] = colour;

    const measure = sourceOf(style.size);
    const amounts = measure ? all.map((dot) => numberOf(measure.valueOf(dot))) : [];
    const known = amounts.filter(Number.isFinite);
    if (measure && known.length > 0) {
      this.sizing = { source: measure, least: Math.min(...known), most: Math.max(...known) };
      this.#radii = radiiOf(amounts, this.sizing);
    } else {
      this.#radii = all.map((dot) => (style.size === "none" ? RADIUS.plain : defaultRadius(dot)));
    }
    this.bySize = this.dots.toSorted(
      (a, b) => this.radiusOf(b) - this.radiusOf(a) || b.links.length - a.links.length,
    );
    this.#caption = style.caption === "none" ? () => "" : captioner(sourceOf(style.caption));
  }

  shows(item: Item): boolean {
    if (!isLink(item)) return this.#shown[item.index] ?? false;
    return this.shows(item.source) && this.shows(item.target) && !this.#hiddenTypes.has(item.entity.type);
  }

  /** A token of styles/theme.css. */
  colourOf({ index }: Dot): string {
    return this.#colours[index] ?? "rule";
  }

  radiusOf({ index }: Dot): number {
    return this.#radii[index] ?? RADIUS.plain;
  }

  captionOf(item: Item): string {
    if (isLink(item)) return printable(item.entity.type);
    const caption = this.#captions.get(item) ?? printable(this.#caption(item));
    this.#captions.set(item, caption);
    return caption;
  }

  /** Never empty, as a caption may be. */
  nameOf(dot: Dot): string {
    return this.captionOf(dot) || printable(nameOf(dot)) || `Vertex ${dot.id}`;
  }
}

function defaultRadius(dot: Dot): number {
  return Math.min(17, 9 + 1.4 * Math.sqrt(dot.links.length));
}

/** The area grows with the amount, since that is what the eye compares. */
function radiiOf(amounts: number[], { least, most }: { least: number; most: number }): number[] {
  const largest = amounts.length < RADIUS.crowd ? RADIUS.most : RADIUS.mostInCrowd;
  return amounts.map((amount) => {
    if (Number.isNaN(amount)) return RADIUS.least;
    // Halves cannot overflow when they are subtracted.
    const share = most > least ? (amount / 2 - least / 2) / (most / 2 - least / 2) : 0.2;
    return Math.sqrt(RADIUS.least ** 2 + share * (largest ** 2 - RADIUS.least ** 2));
  });
}

function captioner(source: Source | undefined): (dot: Dot) => string {
  if (!source) return nameOf;
  return (dot) => {
    const value = source.valueOf(dot);
    if (value === null) return "";
    return typeof value === "number" ? figure(value) : cellText(value, CAPTION_CHARACTERS);
  };
}
