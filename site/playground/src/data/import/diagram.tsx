import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import { labelColour } from "../../ui/label-colour";
import "./diagram.css";

// In pixels. Three things and the links between them fill the dialog.
const CARD = 168;
const GAP = 140;
const LANE = 92;
const ARROW_DROP = 54;
const TIP = 2;

export interface DrawnThing {
  name: string;
  label: string | undefined;
  content: ComponentChildren;
}

export interface DrawnLink {
  name: string;
  from: number;
  to: number;
  /** What stands above its arrow, and below. */
  title: ComponentChildren;
  details: ComponentChildren;
}

/** Things in a row. A link between neighbours is a straight arrow, and any other goes over them in a lane of its own. */
export function Diagram({ name, things, links }: { name: string; things: DrawnThing[]; links: DrawnLink[] }) {
  const tip = useId();
  const [first] = things;
  if (first && things.length === 1 && links.length === 0) {
    return (
      <section class="model" aria-label={`Model of ${name}`}>
        <fieldset
          class="model-thing alone"
          aria-label={first.name}
          style={{ borderTopColor: `var(--${labelColour(first.label)})` }}
        >
          {first.content}
        </fieldset>
      </section>
    );
  }
  const gaps = new Map<number, DrawnLink>();
  const lanes: DrawnLink[] = [];
  for (const link of links) {
    const gap = Math.min(link.from, link.to);
    if (Math.abs(link.from - link.to) === 1 && !gaps.has(gap)) gaps.set(gap, link);
    else lanes.push(link);
  }
  const top = lanes.length * LANE;
  const width = things.length * (CARD + GAP) - GAP;
  const drawn = (link: DrawnLink, style: Record<string, string | number>) => (
    <fieldset key={links.indexOf(link)} class="model-link" aria-label={link.name} style={style}>
      <div>{link.title}</div>
      <div>{link.details}</div>
    </fieldset>
  );
  return (
    <section class="model" aria-label={`Model of ${name}`}>
      <div
        style={{
          width: `${width}px`,
          paddingTop: `${top}px`,
          gridTemplateColumns: `${`${CARD}px ${GAP}px `.repeat(things.length - 1)}${CARD}px`,
        }}
      >
        <svg width={width} height={top + 2 * ARROW_DROP} aria-hidden="true">
          <marker id={tip} viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">
            <path d="M0 0 8 4 0 8Z" />
          </marker>
          {[...gaps].map(([gap, link]) => (
            <path key={`gap ${gap}`} d={straight(link, top + ARROW_DROP)} marker-end={`url(#${tip})`} />
          ))}
          {lanes.map((link, lane) => (
            <path key={`lane ${lane}`} d={arch(link, lane, top)} marker-end={`url(#${tip})`} />
          ))}
        </svg>
        {things.map(({ name, label, content }, i) => (
          <fieldset
            key={`thing ${i}`}
            class="model-thing"
            aria-label={name}
            style={{ gridColumn: 2 * i + 1, borderTopColor: `var(--${labelColour(label)})` }}
          >
            {content}
          </fieldset>
        ))}
        {[...gaps].map(([gap, link]) => drawn(link, { gridColumn: 2 * gap + 2, marginTop: "15px" }))}
        {lanes.map((link, lane) =>
          drawn(link, {
            position: "absolute",
            gridRow: "auto",
            width: `${GAP}px`,
            top: `${top - (lane + 1) * LANE}px`,
            left: `${(centre(link.from) + centre(link.to) - GAP) / 2}px`,
          }),
        )}
      </div>
    </section>
  );
}

function centre(thing: number): number {
  return thing * (CARD + GAP) + CARD / 2;
}

function straight({ from, to }: DrawnLink, y: number): string {
  const side = Math.sign(to - from);
  return `M${centre(from) + (side * CARD) / 2} ${y}H${centre(to) - side * (CARD / 2 + TIP)}`;
}

function arch({ from, to }: DrawnLink, lane: number, top: number): string {
  const y = top - (lane + 1) * LANE + ARROW_DROP - 15;
  const spread = from === to ? -(CARD / 2 - 8) : Math.sign(to - from) * Math.max(60 - 14 * lane, -60);
  return `M${centre(from) + spread} ${top}V${y}H${centre(to) - spread}V${top - TIP}`;
}
