// The manual is a page of its own, so that it can stand in a tab beside the playground without a second engine.
import "../styles/theme.css";
import "../styles/controls.css";
import "./manual.css";
import "../ui/theme";
import pages from "virtual:manual";
import { render } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { search } from "./search";
import type { Page } from "./types";

const roomy = matchMedia("(min-width: 52rem)");
const topics = [...new Set(pages.map(({ topic }) => topic))];

/** An address is "#page" or "#page/heading". */
function Manual() {
  const [address, setAddress] = useState({ hash: location.hash });
  const [query, setQuery] = useState("");
  const follow = () => {
    setQuery("");
    setAddress({ hash: location.hash });
  };
  useEffect(() => addEventListener("hashchange", follow), []);
  const name = address.hash.slice(1).split("/")[0];
  const page = name ? pages.find((page) => page.name === name) : pages[0];
  const contents = useRef<HTMLDetailsElement>(null);
  const openContents = () => contents.current?.toggleAttribute("open", roomy.matches);
  useEffect(() => roomy.addEventListener("change", openContents), []);
  useLayoutEffect(() => {
    document.title = `${page?.title ?? "Not found"} · Ebb manual`;
    openContents();
    scrollTo(0, 0);
    const anchor = Array.from(document.querySelectorAll("main [id]")).find(
      ({ id }) => `#${encodeURI(id)}` === address.hash,
    );
    if (address.hash.includes("/")) anchor?.scrollIntoView();
  }, [address]);

  return (
    <>
      <header>
        <img src="./icon.svg" alt="" width={24} height={24} />
        <strong>Ebb manual</strong>
        <input
          type="search"
          aria-label="Search the manual"
          placeholder="Search"
          value={query}
          onInput={({ currentTarget }) => setQuery(currentTarget.value)}
        />
        <a href="./">Playground</a>
      </header>
      <nav class="side-nav" aria-label="Contents">
        <details ref={contents}>
          <summary>Contents</summary>
          {topics.map((topic) => (
            <Topic key={topic} topic={topic} shown={page} />
          ))}
          <a class="hint" href="./licenses.md">
            The libraries’ licences
          </a>
        </details>
      </nav>
      <main>
        {query.trim() ? (
          <Hits query={query} onFollow={follow} />
        ) : page ? (
          <article dangerouslySetInnerHTML={{ __html: page.sections.map(({ html }) => html).join("") }} />
        ) : (
          <h1>The manual has no such page</h1>
        )}
      </main>
    </>
  );
}

function Topic({ topic, shown }: { topic: string; shown: Page | undefined }) {
  const listed = pages.filter((page) => page.topic === topic);
  return (
    <>
      <h2>{topic}</h2>
      <ul>
        {listed.map((page) => (
          <li key={page}>
            <a href={`#${page.name}`} aria-current={page === shown ? "page" : undefined}>
              {page.title}
            </a>
            {page === shown &&
              page.sections
                .filter(({ depth }) => depth === 2)
                .map(({ anchor, heading }) => (
                  <a class="section" href={`#${page.name}/${anchor}`}>
                    {heading}
                  </a>
                ))}
          </li>
        ))}
      </ul>
    </>
  );
}

function Hits({ query, onFollow }: { query: string; onFollow(): void }) {
  const hits = search(pages, query);
  return (
    <>
      <h1>{hits.length > 0 ? "Sections with those words" : "No section has all those words"}</h1>
      {hits.map(({ page, section, excerpt }) => (
        <p class="hit" key={section}>
          {/* The address may be the present one, and then no event would say so. */}
          <a href={`#${page.name}/${section.anchor}`} onClick={() => setTimeout(onFollow)}>
            {section.depth > 1 ? `${page.title}: ${section.heading}` : page.title}
          </a>
          {excerpt}
        </p>
      ))}
    </>
  );
}

render(<Manual />, document.body);
