import { labelColour } from "../../ui/label-colour";
import { theme } from "../../ui/theme";
import { labelsOf } from "../../values/types";
import { captionOf, FONT_SIZE, placeCaptions } from "./captions";
import { type Dot, type Item, isLink } from "./items";
import type { Scene } from "./scene";
import { type Curve, EDGE_REACH, shapesOf } from "./shapes";

const FADED = 0.25;

/** The token of a vertex's colour. */
function colourOf({ entity }: Dot): string {
  const label = entity && labelsOf(entity)[0];
  return labelColour(label);
}

export function elementId(item: Item): string {
  return `${isLink(item) ? "edge" : "vertex"}-${item.id}`;
}

/** The scene as SVG. It is styled by attributes alone, so that it looks the same in a saved file. */
export function Drawing({ scene, zoom, selected }: { scene: Scene; zoom: number; selected?: Item }) {
  const { discs, curves } = shapesOf(scene.dots, scene.links, zoom);
  const focus = neighbourhood(selected);
  const opacity = (item: Item) => (selected && !focus.has(item) ? FADED : undefined);
  const strong = curves.filter(({ link }) => focus.has(link));
  const faint = curves.filter(({ link }) => !focus.has(link));
  const tokens = new Map<string, string>();
  const colour = (name: string) =>
    tokens.get(name) ?? (tokens.set(name, theme.token(name)).get(name) as string);

  return (
    <>
      <Edges
        curves={faint}
        colour={colour("heap")}
        opacity={selected ? FADED : curves.length < 100 ? 1 : 0.6}
      />
      <Edges curves={strong} colour={colour(selected && isLink(selected) ? "accent" : "muted")} opacity={1} />
      {discs.map(({ dot, x, y, radius }) => (
        <circle
          key={dot.id}
          id={elementId(dot)}
          class="vertex"
          role="option"
          aria-selected={dot === selected}
          aria-label={captionOf(dot) || `Vertex ${dot.id}`}
          cx={x.toFixed(1)}
          cy={y.toFixed(1)}
          r={radius.toFixed(1)}
          fill-opacity={opacity(dot)}
          stroke-opacity={opacity(dot)}
          fill={colour(dot.entity ? colourOf(dot) : "panel")}
          stroke={colour(dot === selected ? "ink" : dot.entity ? "panel" : "heap")}
          stroke-width={dot === selected ? 2.5 : 1.5}
          stroke-dasharray={dot.entity ? undefined : "3 2"}
        />
      ))}
      <g
        font-family={colour("sans")}
        text-anchor="middle"
        stroke={colour("panel")}
        stroke-width={3}
        stroke-linejoin="round"
        paint-order="stroke"
        pointer-events="none"
      >
        {placeCaptions(discs, curves, zoom, focus).map(({ item, text, x, y, slope }) => (
          <text
            key={elementId(item)}
            transform={`translate(${x.toFixed(1)} ${y.toFixed(1)}) rotate(${slope.toFixed(1)})`}
            dy="0.35em"
            font-size={isLink(item) ? FONT_SIZE.edge : FONT_SIZE.vertex}
            fill={colour(isLink(item) ? "muted" : "ink")}
            fill-opacity={opacity(item)}
          >
            {text}
          </text>
        ))}
      </g>
    </>
  );
}

/** All in one path: an element for each of a thousand edges would make zooming stutter. */
function Edges({ curves, colour, opacity }: { curves: Curve[]; colour: string; opacity: number }) {
  if (curves.length === 0) return null;
  const lines = curves.map(({ line }) => line).join("");
  return (
    <g class="edges" fill="none">
      <path class="lines" d={lines} stroke={colour} stroke-opacity={opacity} />
      <path
        class="arrows"
        d={curves.map(({ arrow }) => arrow).join("")}
        fill={colour}
        fill-opacity={opacity}
      />
      <path d={lines} stroke-width={2 * EDGE_REACH} pointer-events="stroke" />
    </g>
  );
}

function neighbourhood(item: Item | undefined): Set<Item> {
  if (!item) return new Set();
  const links = isLink(item) ? [item] : item.links;
  return new Set([item, ...links.flatMap((link) => [link, link.source, link.target])]);
}
