import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { Marked, type Token } from "marked";
import type { Plugin } from "vite";
import type { Page, Section } from "../src/manual/types.ts";

const MODULE = "virtual:manual";
const ROOT = fileURLToPath(new URL("../../../", import.meta.url));

const read = (path: string) => readFileSync(ROOT + path, "utf8");

/** Turns docs/*.md into a module of pages, and copies the pictures that they show. */
export function manual(): Plugin {
  const files = readdirSync(`${ROOT}docs`).sort();
  return {
    name: "ebb-manual",
    resolveId: (id) => (id === MODULE ? `\0${MODULE}` : undefined),
    load(id) {
      if (id !== `\0${MODULE}`) return undefined;
      const names = files.filter((file) => file.endsWith(".md")).map((file) => file.slice(0, -".md".length));
      const pages = Array.from(topicsOf(names), ([name, topic]) => pageOf(name, topic));
      return `export default ${JSON.stringify(pages)};`;
    },
    generateBundle() {
      for (const file of files.filter((file) => /\.(png|svg)$/.test(file))) {
        this.emitFile({
          type: "asset",
          fileName: `docs/${file}`,
          source: readFileSync(`${ROOT}docs/${file}`),
        });
      }
    },
  };
}

/** Each page's topic, in the order of the README's table of pages. Those that it lacks come last. */
function topicsOf(names: string[]): Map<string, string> {
  const topics = new Map<string, string>();
  for (const [row, topic = ""] of read("README.md").matchAll(/^\| (.+?) \|.*$/gm)) {
    for (const [, name = ""] of row.matchAll(/\(docs\/([\w-]+)\.md\)/g)) {
      if (names.includes(name) && !topics.has(name)) topics.set(name, topic);
    }
  }
  for (const name of names) if (!topics.has(name)) topics.set(name, "More");
  return topics;
}

function pageOf(name: string, topic: string): Page {
  const marked = markedFor(name);
  const sections: Section[] = [];
  for (const token of marked.lexer(read(`docs/${name}.md`))) {
    if (token.type === "heading") {
      sections.push({
        anchor: anchorOf(token.text),
        heading: token.text.replaceAll("`", ""),
        depth: token.depth,
        html: "",
      });
    }
    const section = sections.at(-1);
    // The keyboard must be able to scroll what is too wide.
    if (section)
      section.html += marked.parser([token as Token]).replaceAll(/<(pre|table)>/g, '<$1 tabindex="0">');
  }
  return { name, title: sections[0]?.heading ?? name, topic, sections };
}

/** As GitHub makes them, so that the same links work in both places. */
function anchorOf(heading: string): string {
  return heading
    .toLowerCase()
    .replaceAll(/[^\p{L}\p{N}_ -]/gu, "")
    .replaceAll(" ", "-");
}

function markedFor(name: string): Marked {
  return new Marked({
    renderer: {
      heading({ text, depth, tokens }) {
        return `<h${depth} id="${name}/${anchorOf(text)}">${this.parser.parseInline(tokens)}</h${depth}>`;
      },
      html: ({ text }) => (text.startsWith("<!--") ? "" : text.replaceAll("<", "&lt;")),
      image: ({ href, text }) => `<img src="./docs/${href}" alt="${text.replaceAll('"', "&quot;")}">`,
      link({ href, tokens }) {
        const text = this.parser.parseInline(tokens);
        if (/^https?:/.test(href)) return `<a href="${href}" rel="noreferrer">${text}</a>`;
        const parts = /^(?:([\w-]+)\.md)?(?:#(.+))?$/.exec(href);
        // The source's files do not ship with the page.
        if (!parts) return `<span title="${href.replace("../", "")}, in the source">${text}</span>`;
        const [, page = name, anchor] = parts;
        return `<a href="#${page}${anchor ? `/${anchor}` : ""}">${text}</a>`;
      },
    },
  });
}
