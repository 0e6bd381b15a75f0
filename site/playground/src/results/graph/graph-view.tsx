import "./graph.css";
import "./legend.css";
import "./panels.css";
import { Expand, Maximize, Minus, Palette, Plus, Shrink, Sparkles, Spline, Waypoints } from "lucide-preact";
import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useModel } from "../../model";
import type { Session } from "../../session/session";
import { type Size, useSize } from "../../ui/size";
import { theme } from "../../ui/theme";
import { Inspector } from "../inspector";
import type { Outcome } from "../outcome";
import { AnalyseMenu } from "./analyse-menu";
import { type Camera, fitting, onScreen, ZOOM, zoomed } from "./camera";
import { Finder } from "./finder";
import { focusAlong, focusOn, NO_FOCUS } from "./focus";
import { activityText, Foot } from "./foot";
import { EdgeDetails, VertexDetails } from "./item-details";
import { type Dot, type Item, isLink } from "./items";
import { Legend } from "./legend";
import { type Renderer, sharedRenderer } from "./renderer";
import { Scene } from "./scene";
import { Stage } from "./stage";
import { StyleForm } from "./style-form";

/** How far the inspector reaches from either side, in pixels. On the right it stands clear of the zoom buttons. */
const INSPECTOR_REACH = { left: 280, right: 320 };
/** A vertex that has been found is shown at no less than this zoom. */
const FOUND_ZOOM = 0.3;
const PANELS = [
  { name: "Style", Icon: Palette },
  { name: "Analyse", Icon: Sparkles },
] as const;

/** A scene outlives its view, so that a look at the table undoes no expanding or dragging. */
const scenes = new WeakMap<Outcome, Scene>();

export default function GraphView({ session, outcome }: { session: Session; outcome: Outcome }) {
  const scene = useScene(session, outcome);
  const renderer = useRenderer();
  useModel(theme);
  const [explorer, frame, stage] = [
    useRef<HTMLDivElement>(null),
    useRef<HTMLDivElement>(null),
    useRef<HTMLDivElement>(null),
  ];
  const size = useSize(frame);
  const [chosenCamera, setCamera] = useState<Camera>();
  const [chosen, setSelected] = useState<Item>();
  const [panel, setPanel] = useState<(typeof PANELS)[number]["name"]>();
  const [start, setStart] = useState<Dot>();
  const { picture, route, activity } = scene;
  const selected = chosen && picture?.shows(chosen) ? chosen : undefined;
  const fitted = useMemo(() => fitting(picture?.dots ?? [], size), [picture, size]);
  const camera = chosenCamera ?? fitted;
  // The part that was in view means nothing in another layout.
  useLayoutEffect(() => setCamera(undefined), [scene.placer.plan]);
  // What was hidden does not come back selected.
  useLayoutEffect(() => setSelected(selected), [picture]);
  const focus = useMemo(() => {
    if (route?.links.length) return focusAlong(route.links);
    return picture && selected && !start ? focusOn(selected, picture) : NO_FOCUS;
  }, [picture, selected, route, start]);

  const endRoute = () => {
    setStart(undefined);
    scene.clearRoute();
  };
  const pick = (item: Item | undefined) => {
    if (start && item && !isLink(item) && item !== start) {
      setStart(undefined);
      setSelected(undefined);
      setCamera(undefined);
      void scene.findRoute(start, item, false);
      return;
    }
    if (!item && !selected) endRoute();
    setSelected(item);
  };
  const expand = (dot: Dot) => {
    setSelected(dot);
    void scene.expand(dot);
  };
  const focusStage = () => stage.current?.focus({ preventScroll: true });
  const select = (item: Item) => {
    setSelected(item);
    focusStage();
  };
  const onFound = (dot: Dot) => {
    if (chosenCamera || fitted.zoom < FOUND_ZOOM)
      setCamera({ x: dot.x, y: dot.y, zoom: Math.max(camera.zoom, FOUND_ZOOM) });
    pick(dot);
    focusStage();
  };
  const onRoute = (dot: Dot) => {
    scene.clearRoute();
    setStart(dot);
    select(dot);
  };

  const isDrawn = renderer && picture && scene.contents.dots.length > 0;
  const inspected = start ? undefined : selected;
  return (
    <div class="explorer" ref={explorer} aria-busy={activity !== undefined || renderer === undefined}>
      <div class="graph-tools" hidden={renderer === null}>
        {isDrawn && (
          <>
            <Finder {...{ scene, picture, onFound }} />
            {PANELS.map(({ name, Icon }) => (
              <button
                key={name}
                type="button"
                class="quiet"
                aria-expanded={panel === name}
                onClick={() => setPanel(panel === name ? undefined : name)}
              >
                <Icon /> {name}
              </button>
            ))}
            <button
              type="button"
              class="quiet"
              title="Draw all the edges between these vertices"
              onClick={() => scene.connect()}
            >
              <Spline /> <span class="wide-only">Connect</span>
            </button>
            {document.fullscreenEnabled && <FullScreenButton target={explorer} />}
          </>
        )}
      </div>
      <div class="view">
        <div class="graph" ref={frame} data-inspector={inspected && cornerClearOf(inspected, camera, size)}>
          {isDrawn ? (
            <>
              <Stage
                {...{ renderer, scene, picture, focus, size, camera, selected, stage }}
                fitted={!chosenCamera}
                onCamera={setCamera}
                onSelect={setSelected}
                onPick={pick}
                onActivate={start ? pick : expand}
              />
              <ZoomButtons camera={camera} onCamera={setCamera} />
            </>
          ) : (
            <p class="empty hint">{absence(scene, renderer)}</p>
          )}
          {picture && inspected && (
            <Inspector
              title={isLink(inspected) ? "Edge" : picture.nameOf(inspected)}
              onClose={() => setSelected(undefined)}
              returnTo={stage}
              action={
                !isLink(inspected) && (
                  <button type="button" onClick={() => expand(inspected)}>
                    <Waypoints />
                    Expand
                  </button>
                )
              }
            >
              {isLink(inspected) ? (
                <EdgeDetails {...{ scene, picture }} link={inspected} onSelect={select} />
              ) : (
                <VertexDetails
                  {...{ scene, picture }}
                  dot={inspected}
                  onSelect={select}
                  onRoute={() => onRoute(inspected)}
                  onHide={() => scene.hide([inspected], true).then(focusStage)}
                />
              )}
            </Inspector>
          )}
        </div>
        {picture && panel && (
          <Inspector key={panel} title={panel} onClose={() => setPanel(undefined)} returnTo={stage}>
            {panel === "Style" ? <StyleForm {...{ scene, picture }} /> : <AnalyseMenu scene={scene} />}
          </Inspector>
        )}
      </div>
      {isDrawn && <Legend {...{ scene, picture }} />}
      <Foot {...{ scene, start }} hint={isDrawn ? "Double-click to expand." : ""} onEndRoute={endRoute} />
    </div>
  );
}

/** The scene works only while it is in view. */
function useScene(session: Session, outcome: Outcome): Scene {
  const known = scenes.get(outcome);
  const scene = known ?? new Scene(session, outcome, innerWidth < 600 ? 0.8 : 1.5);
  scenes.set(outcome, scene);
  useModel(scene);
  useLayoutEffect(() => {
    if (known) scene.redraw();
    return () => scene.pause();
  }, [scene]);
  return scene;
}

/** Undefined at first, so that setting it up is a task of its own, and null where there is no WebGL. */
function useRenderer(): Renderer | null | undefined {
  const [renderer, setRenderer] = useState<Renderer | null>();
  useEffect(() => setRenderer(sharedRenderer() ?? null), []);
  return renderer;
}

function absence({ activity, news, picture }: Scene, renderer: Renderer | null | undefined): string {
  if (renderer === null) {
    return "The graph cannot be drawn here, because this browser has no WebGL 2, or has it turned off. Table shows the same result, and PNG and SVG still save its drawing.";
  }
  if (activity) return activityText(activity);
  if (!renderer) return "";
  return (picture ? undefined : news) ?? "There is no vertex or edge to draw.";
}

function ZoomButtons({ camera, onCamera }: { camera: Camera; onCamera(camera: Camera | undefined): void }) {
  return (
    <div class="zoom">
      <button type="button" aria-label="Zoom in" onClick={() => onCamera(zoomed(camera, ZOOM.step))}>
        <Plus />
      </button>
      <button type="button" aria-label="Zoom out" onClick={() => onCamera(zoomed(camera, 1 / ZOOM.step))}>
        <Minus />
      </button>
      <button type="button" aria-label="Fit to the frame" onClick={() => onCamera(undefined)}>
        <Maximize />
      </button>
    </div>
  );
}

function FullScreenButton({ target }: { target: RefObject<HTMLElement | null> }) {
  // Entering and leaving both resize the frame, which renders this again.
  const isFull = document.fullscreenElement !== null;
  const label = isFull ? "Leave the full screen" : "Fill the screen";
  const toggle = () => (isFull ? document.exitFullscreen() : target.current?.requestFullscreen());
  return (
    <button type="button" class="quiet" aria-label={label} title={label} onClick={toggle}>
      {isFull ? <Shrink /> : <Expand />}
    </button>
  );
}

/** Where the inspector goes. It moves nothing and never covers its item, so a second click lands where the first did. */
function cornerClearOf(item: Item, camera: Camera, frame: Size): "left" | "right" | "top" | "bottom" {
  const { x, y } = onScreen(camera, isLink(item) ? item.source : item, frame);
  if (frame.width < INSPECTOR_REACH.left + INSPECTOR_REACH.right)
    return y > frame.height / 2 ? "top" : "bottom";
  return x > frame.width - INSPECTOR_REACH.right ? "left" : "right";
}
