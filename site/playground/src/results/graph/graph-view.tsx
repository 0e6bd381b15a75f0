import "./graph.css";
import { Image, Maximize, Minus, Plus, Spline, Waypoints } from "lucide-preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { formatCount } from "../../format";
import { useModel } from "../../model";
import { describe } from "../../session/script-run";
import type { Session } from "../../session/session";
import { download } from "../../ui/download";
import { type Size, useSize } from "../../ui/size";
import { theme } from "../../ui/theme";
import { Inspector } from "../inspector";
import type { Outcome } from "../outcome";
import { type Camera, fitting, onScreen, zoomed } from "./camera";
import { captionOf } from "./captions";
import { type ImageFormat, imageOf } from "./image";
import { ItemDetails } from "./item-details";
import { type Dot, type Item, isLink } from "./items";
import { Legend } from "./legend";
import { CAP, Scene } from "./scene";
import { Stage, ZOOM_STEP } from "./stage";

/** The inspector's width with its margins, in pixels. */
const INSPECTOR_REACH = 280;
const IMAGE_FORMATS: ImageFormat[] = ["PNG", "SVG"];

/** A scene outlives its view, so that a look at the table undoes no expanding or dragging. */
const scenes = new WeakMap<Outcome, Scene>();

export default function GraphView({ session, outcome }: { session: Session; outcome: Outcome }) {
  const scene = scenes.get(outcome) ?? new Scene(session, outcome, innerWidth < 600);
  scenes.set(outcome, scene);
  useModel(scene);
  useModel(theme);
  const frame = useRef<HTMLDivElement>(null);
  const stage = useRef<HTMLDivElement>(null);
  const size = useSize(frame);
  const [chosenCamera, setCamera] = useState<Camera>();
  const [selected, setSelected] = useState<Item>();
  const [problem, setProblem] = useState<string>();
  const fitted = useMemo(() => fitting(scene.dots, size), [scene, scene.version, size]);
  const camera = chosenCamera ?? fitted;

  const expand = (dot: Dot) => {
    setSelected(dot);
    void scene.expand(dot);
  };
  const save = (format: ImageFormat) => {
    setProblem(undefined);
    imageOf(scene, format).then(
      (image) => download(`graph.${format.toLowerCase()}`, image),
      (error) => setProblem(`The image could not be made. ${describe(error)}`),
    );
  };

  return (
    <>
      <div
        class="graph"
        ref={frame}
        aria-busy={scene.busy}
        data-inspector={selected && cornerClearOf(selected, camera, size)}
      >
        {scene.dots.length > 0 ? (
          <Stage
            {...{ scene, size, camera, selected, stage }}
            fitted={!chosenCamera}
            onCamera={setCamera}
            onSelect={setSelected}
            onExpand={expand}
          />
        ) : (
          <p class="empty hint">{scene.busy ? "Laying out…" : "There is no vertex or edge to draw."}</p>
        )}
        <Legend scene={scene} />
        <div class="zoom">
          <button type="button" aria-label="Zoom in" onClick={() => setCamera(zoomed(camera, ZOOM_STEP))}>
            <Plus />
          </button>
          <button
            type="button"
            aria-label="Zoom out"
            onClick={() => setCamera(zoomed(camera, 1 / ZOOM_STEP))}
          >
            <Minus />
          </button>
          <button type="button" aria-label="Fit to the frame" onClick={() => setCamera(undefined)}>
            <Maximize />
          </button>
        </div>
        {selected && (
          <Inspector
            title={isLink(selected) ? "Edge" : captionOf(selected) || "Vertex"}
            onClose={() => setSelected(undefined)}
            returnTo={stage}
            action={
              !isLink(selected) && (
                <button type="button" onClick={() => expand(selected)}>
                  <Waypoints />
                  Expand
                </button>
              )
            }
          >
            <ItemDetails
              item={selected}
              onSelect={(item) => {
                setSelected(item);
                stage.current?.focus({ preventScroll: true });
              }}
            />
          </Inspector>
        )}
      </div>
      <div class="foot graph-foot">
        <p class="hint" role="status">
          {scene.version > 0 && (problem ?? status(scene))}
        </p>
        <span class="actions">
          <button
            type="button"
            class="quiet"
            title="Draw all the edges between these vertices"
            onClick={() => scene.connect()}
          >
            <Spline />
            Connect
          </button>
          {IMAGE_FORMATS.map((format) => (
            <button
              key={format}
              type="button"
              class="quiet"
              aria-label={`Save as ${format}`}
              onClick={() => save(format)}
            >
              <Image />
              {format}
            </button>
          ))}
        </span>
      </div>
    </>
  );
}

/** Where the inspector goes. It moves nothing and never covers its item, so a second click lands where the first did. */
function cornerClearOf(item: Item, camera: Camera, frame: Size): "left" | "right" | "top" | "bottom" {
  const { x, y } = onScreen(camera, isLink(item) ? item.source : item, frame);
  if (frame.width < 2 * INSPECTOR_REACH) return y > frame.height / 2 ? "top" : "bottom";
  return x > frame.width - INSPECTOR_REACH ? "left" : "right";
}

function status({ dots, links, capped, news }: Scene): string {
  const counts = (vertices: number, edges: number) =>
    `${formatCount(vertices, "vertex", "vertices")} and ${formatCount(edges, "edge")}`;
  const cap = `The result has more: the view draws its first rows, up to ${counts(CAP.vertices, CAP.edges)}.`;
  return `${counts(dots.length, links.length)}. ${news ?? (capped ? cap : "Double-click to expand.")}`;
}
