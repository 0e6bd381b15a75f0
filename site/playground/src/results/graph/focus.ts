import { type Dot, type Item, isLink, type Link } from "./items";
import type { Picture } from "./picture";

/** What stands out while the rest is faded. With nothing in it, nothing is faded. */
export interface Focus {
  dots: ReadonlySet<Dot>;
  links: ReadonlySet<Link>;
  /** Whether the edges are themselves the subject, and not only a vertex's neighbourhood. */
  ofEdges: boolean;
}

export const FADED = 0.2;
export const NO_FOCUS: Focus = { dots: new Set(), links: new Set(), ofEdges: false };

export function focusOn(item: Item, picture: Picture): Focus {
  if (isLink(item)) return focusAlong([item]);
  const links = item.links.filter((link) => picture.shows(link));
  const focus = focusAlong(links);
  return { ...focus, dots: new Set([item, ...focus.dots]), ofEdges: false };
}

export function focusAlong(links: Link[]): Focus {
  const dots = new Set(links.flatMap(({ source, target }) => [source, target]));
  return { dots, links: new Set(links), ofEdges: true };
}
