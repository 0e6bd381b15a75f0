import { PanelLeft } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { FileDrop, useIntake } from "./data/intake";
import type { Query } from "./editor/draft";
import { QueryPanel } from "./editor/query-panel";
import { MemoryPanel } from "./memory/memory-panel";
import { useModel } from "./model";
import { ResultsPanel } from "./results/results-panel";
import { Notices } from "./shell/banners";
import { Masthead } from "./shell/masthead";
import { ResultsPane } from "./shell/results-pane";
import { useIsInLab } from "./shell/route";
import { type Section, Sidebar } from "./shell/sidebar";
import { Splitter } from "./shell/splitter";
import { PausedStrip, StoppedStrip, TransactionStrip } from "./shell/strips";
import { Welcome } from "./shell/welcome";
import { StoryDialog } from "./story/opener";
import { lazy } from "./ui/lazy";
import { Workbench } from "./workbench";

const Lab = lazy(() => import("./lab"));
const Tour = lazy(() => import("./tour/tour"));

/** From this width there is room for the sidebar beside the other panes, and from this, for panes at all. */
const roomy = matchMedia("(min-width: 75rem)");
const sideBySide = matchMedia("(min-width: 60rem)");

/** `own` is the visitor's workbench. During the tour it waits, untouched, behind one of the tour's. */
export function App({ own }: { own: Workbench }) {
  const [tour, setTour] = useState<Workbench>();
  const bench = tour ?? own;
  const { session } = bench;
  useModel(session);
  const inLab = useIsInLab(own.link);
  const endTour = () => setTour(undefined);
  useEffect(() => () => tour?.close(), [tour]);
  // Files are the visitor's own, and would be lost with the tour's database.
  const intake = useIntake(own, endTour);
  const [sidebarOpen, setSidebarOpen] = useState(roomy.matches);
  const [section, setSection] = useState<Section>("Data");
  useEffect(() => roomy.addEventListener("change", () => setSidebarOpen(roomy.matches)), []);

  const open = (query: Query) => {
    bench.open(query);
    if (!sideBySide.matches) setSidebarOpen(false);
  };
  const startTour = () => {
    if (inLab) location.assign(own.link ?? "#");
    if (!tour) setTour(new Workbench("tour", own.library));
  };
  const showSamples = () => {
    setSection("Samples");
    setSidebarOpen(true);
  };

  return (
    <>
      <Masthead bench={bench} home={own.link ?? "#"} inLab={inLab} onTour={startTour} />
      {inLab && (
        <main class="lab-view">
          <Lab session={own.session} />
        </main>
      )}
      <main key={bench} class="playground" hidden={inLab}>
        <Notices bench={bench} />
        <div class="workbench" data-sidebar={sidebarOpen}>
          {sidebarOpen && (
            <Sidebar
              {...{ bench, intake, section }}
              onSelect={setSection}
              onOpen={open}
              onClose={() => setSidebarOpen(false)}
            />
          )}
          <div class="work">
            <div class="pane query-pane">
              {tour && <Tour bench={tour} onEnd={endTour} />}
              <QueryPanel bench={bench}>
                <button
                  type="button"
                  class="quiet"
                  aria-label="Data, samples and queries"
                  title="Data, samples and queries"
                  aria-expanded={sidebarOpen}
                  onClick={() => setSidebarOpen(!sidebarOpen)}
                >
                  <PanelLeft />
                </button>
              </QueryPanel>
              <PausedStrip session={session} />
              <StoppedStrip bench={bench} />
              <TransactionStrip session={session} />
              <Splitter
                label="The editor’s height"
                property="--editor-height"
                sized=".editor"
                edge="bottom"
              />
            </div>
            <ResultsPane session={session}>
              {session.run || tour ? (
                <ResultsPanel session={session} />
              ) : (
                <Welcome
                  session={session}
                  onTour={startTour}
                  onSamples={showSamples}
                  onImport={intake.choose}
                />
              )}
            </ResultsPane>
          </div>
          <div class="memory-column">
            <Splitter
              label="The memory pane’s width"
              property="--memory-width"
              sized=".memory-column"
              edge="left"
            />
            <div class="pane memory-pane">
              <MemoryPanel session={session} />
            </div>
          </div>
        </div>
      </main>
      <FileDrop intake={intake} />
      <StoryDialog />
    </>
  );
}
