import { X } from "lucide-preact";
import { DataPanel } from "../data/data-panel";
import type { Intake } from "../data/intake";
import type { Query } from "../editor/draft";
import { LibraryPanel } from "../library/library-panel";
import { SamplesPanel } from "../samples/samples-panel";
import { Tabs } from "../ui/tabs";
import type { Workbench } from "../workbench";
import "./sidebar.css";

const SECTIONS = ["Data", "Samples", "Queries"] as const;

export type Section = (typeof SECTIONS)[number];

interface Props {
  bench: Workbench;
  intake: Intake;
  section: Section;
  onSelect(section: Section): void;
  /** Puts a query in the editor. */
  onOpen(query: Query): void;
  onClose(): void;
}

export function Sidebar({ bench, intake, section, onSelect, onOpen, onClose }: Props) {
  const onRun = (query: Query) => {
    onOpen(query);
    bench.run();
  };
  return (
    <div class="sidebar">
      <div class="bar">
        <Tabs label="Sidebar" names={SECTIONS} selected={section} onSelect={onSelect} />
        <button type="button" class="quiet sidebar-close" aria-label="Close the sidebar" onClick={onClose}>
          <X />
        </button>
      </div>
      <div key={section} class="sidebar-body" role="tabpanel" aria-label={section}>
        {section === "Data" && <DataPanel session={bench.session} {...{ intake, onOpen, onRun }} />}
        {section === "Samples" && <SamplesPanel bench={bench} onOpen={onOpen} />}
        {section === "Queries" && <LibraryPanel bench={bench} onOpen={onOpen} />}
      </div>
    </div>
  );
}
