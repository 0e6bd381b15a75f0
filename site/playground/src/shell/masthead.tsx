import { BookOpen, Compass, Link, Moon, Sun } from "lucide-preact";
import { useState } from "preact/hooks";
import { useModel } from "../model";
import { lazy } from "../ui/lazy";
import { theme } from "../ui/theme";
import type { Workbench } from "../workbench";

const ShareDialog = lazy(() => import("../share/share-dialog"));

interface Props {
  bench: Workbench;
  /** The playground's address. */
  home: string;
  inLab: boolean;
  onTour(): void;
}

export function Masthead({ bench, home, inLab, onTour }: Props) {
  useModel(theme);
  const [sharing, setSharing] = useState(false);
  const isDark = theme.scheme === "dark";
  const themeLabel = `Switch to the ${isDark ? "light" : "dark"} theme`;
  return (
    <header class="masthead">
      <img src="./icon.svg" alt="" width={24} height={24} />
      <h1>Ebb</h1>
      <nav aria-label="Views">
        <a href={home} aria-current={inLab ? undefined : "page"}>
          Playground
        </a>
        <a href="#lab" aria-current={inLab ? "page" : undefined}>
          Lab
        </a>
      </nav>
      <span class="spacer" />
      <a class="manual-link" href="./manual.html" target="_blank" rel="noopener">
        <BookOpen /> <span class="wide-only">Manual</span>
      </a>
      <button type="button" class="quiet" onClick={onTour}>
        <Compass /> <span class="wide-only">Tour</span>
      </button>
      {!inLab && (
        <button type="button" class="quiet" onClick={() => setSharing(true)}>
          <Link /> <span class="wide-only">Share</span>
        </button>
      )}
      <button
        type="button"
        class="quiet"
        aria-label={themeLabel}
        title={themeLabel}
        onClick={() => theme.toggle()}
      >
        {isDark ? <Sun /> : <Moon />}
      </button>
      {sharing && <ShareDialog bench={bench} onClose={() => setSharing(false)} />}
    </header>
  );
}
