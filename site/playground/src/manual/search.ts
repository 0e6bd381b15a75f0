import type { Page, Section } from "./types";

export interface Hit {
  page: Page;
  section: Section;
  excerpt: string;
}

const MOST_HITS = 30;
const EXCERPT = { before: 50, length: 180 };

const texts = new Map<Section, string>();

function textOf(section: Section): string {
  const known = texts.get(section);
  if (known !== undefined) return known;
  const { body } = new DOMParser().parseFromString(section.html, "text/html");
  body.firstElementChild?.remove();
  const text = (body.textContent ?? "").replace(/\s+/g, " ");
  texts.set(section, text);
  return text;
}

/** The sections that have all the words. Those with a word in their heading come first, and then those that use them most. */
export function search(pages: Page[], query: string): Hit[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const hits = pages.flatMap((page) =>
    page.sections.flatMap((section) => {
      const [heading, text] = [section.heading.toLowerCase(), textOf(section).toLowerCase()];
      const scores = words.map((word) => 100 * Number(heading.includes(word)) + text.split(word).length - 1);
      if (scores.includes(0)) return [];
      const start = text.lastIndexOf(" ", text.indexOf(words[0] ?? "") - EXCERPT.before) + 1;
      const excerpt = `${start > 1 ? "…" : ""}${textOf(section).slice(start, start + EXCERPT.length)}…`;
      return [{ page, section, excerpt, score: scores.reduce((sum, score) => sum + score, 0) }];
    }),
  );
  return hits.sort((a, b) => b.score - a.score).slice(0, MOST_HITS);
}
