import { RefreshCw, RotateCcw } from "lucide-preact";
import { printable } from "../../ui/short-text";
import { Choice, type Option } from "./choice";
import type { Picture } from "./picture";
import type { Scene } from "./scene";
import { EDGES, LABEL, type Source } from "./sources";
import type { GraphStyle } from "./style";

const LAYOUTS: Option[] = [
  ["force", "Force"],
  ["hierarchy", "Hierarchy"],
];
const NO_COORDINATES = { x: undefined, y: undefined };

const optionsOf = (sources: Source[]) => sources.map(({ id, title }): Option => [id, printable(title)]);

export function StyleForm({ scene, picture }: { scene: Scene; picture: Picture }) {
  const { style, sources } = scene;
  const { plan } = scene.placer;
  const { colouring } = picture;
  const numeric = [...scene.keys]
    .filter(([, kind]) => kind !== "other")
    .map(([key]): Option => [key, printable(key)]);
  const choose = (field: keyof GraphStyle, others?: GraphStyle) => (value: string) =>
    scene.restyle({ ...others, [field]: value === "" && field !== "x" && field !== "y" ? undefined : value });
  const besides = (unwanted: Source) => sources.filter((source) => source !== unwanted);
  return (
    <div class="panel-form">
      <Choice
        name="Colour"
        value={style.colour}
        options={[["", LABEL.title], ...optionsOf(besides(LABEL))]}
        onChange={choose("colour", { shades: undefined })}
      />
      {colouring.source.kind === "numbers" && (
        <Choice
          name="Numbers"
          value={colouring.ranges ? "ranges" : "values"}
          options={[
            ["ranges", "Ranges"],
            ["values", "Each value"],
          ]}
          onChange={choose("shades")}
        />
      )}
      <Choice
        name="Size"
        value={style.size}
        options={[
          ["", "Automatic"],
          ["none", "All the same"],
          ...optionsOf(sources.filter(({ kind }) => kind === "numbers")),
        ]}
        onChange={choose("size")}
      />
      <Choice
        name="Caption"
        value={style.caption}
        options={[["", "Automatic"], ["none", "None"], ...optionsOf(besides(EDGES))]}
        onChange={choose("caption")}
      />
      <Choice
        name="Layout"
        value={scene.activity ? (style.layout ?? plan.kind) : plan.kind}
        options={numeric.length > 0 ? [...LAYOUTS, ["coordinates", "Coordinates"]] : LAYOUTS}
        onChange={choose("layout", NO_COORDINATES)}
      />
      {plan.kind === "coordinates" &&
        (["x", "y"] as const).map((axis) => (
          <Choice
            name={axis === "x" ? "Across" : "Up"}
            value={plan[axis]}
            options={numeric}
            onChange={choose(axis, { layout: plan.kind, x: plan.x, y: plan.y })}
          />
        ))}
      <p>
        <button
          type="button"
          class="quiet"
          title="Move every vertex that is not pinned"
          onClick={() => scene.layOutAgain()}
        >
          <RefreshCw /> Lay out again
        </button>
        <button
          type="button"
          class="quiet"
          onClick={() =>
            scene.restyle(Object.fromEntries(Object.keys(style).map((field) => [field, undefined])))
          }
        >
          <RotateCcw /> Defaults
        </button>
      </p>
      <p class="hint">The style is kept for this graph, and goes in its share links.</p>
    </div>
  );
}
