import { MultiDirectedGraph } from "graphology";
import Sigma from "sigma";
import { extremityArrow, layerFill, pathCurved, pathLine, pathLoop } from "sigma/rendering";
import type { MouseCoords, SigmaEventPayload } from "sigma/types";
import { distanceBetween, type Place } from "../../ui/geometry";
import { type Palette, theme } from "../../ui/theme";
import { nextTask } from "../pacer";
import { type Camera, scaleAt, ZOOM } from "./camera";
import { bendOf, LOOP, loopHeightOf } from "./curves";
import { lineEnds, opacityOfMany } from "./detail";
import { FADED, type Focus } from "./focus";
import { FLOATS_PER_VERTEX, hairlines, type Lines } from "./hairlines";
import type { Dot, Item, Link } from "./items";
import type { Picture } from "./picture";

/** Sigma's frame is fixed to this much of the scene, so that it does not rescale when vertices come or move. */
const SPAN = 1000;
/** A pointer that moves less than this many pixels is clicking. */
const SLOP = { touch: 10, mouse: 4 };
const NO_LINES: Lines = { vertices: new Float32Array(), groups: [] };

/** A darker edge tells apart discs of one colour that overlap. */
const RIM = {
  name: "rim",
  uniforms: [],
  attributes: [],
  glsl: "vec4 layer_rim() { return vec4(0, 0, 0, 0.28 * smoothstep(-1.8, -0.8, context.sdf / context.pixelToUV)); }",
};

/** What the visitor does with the pointer. */
export interface Gestures {
  /** `at` is in the frame's pixels. */
  onPick(item: Item | undefined, at: Place, isTouch: boolean): void;
  onHover(dot: Dot | undefined): void;
  onDrag(dot: Dot, to: Place): void;
  onCamera(camera: Camera): void;
}

let shared: Renderer | undefined;

/** The page has one, since its shaders take long to compile. Undefined where the browser has no WebGL 2. */
export function sharedRenderer(): Renderer | undefined {
  try {
    shared ??= new Renderer();
  } catch {
    // Sigma has no other way to say that it got no context, or that the driver refused its shaders.
  }
  return shared;
}

/** Draws a picture with sigma, whose y axis points up where the scene's points down. */
export class Renderer {
  readonly element = document.createElement("div");
  gestures: Gestures | undefined;
  readonly #graph = new MultiDirectedGraph();
  readonly #sigma: Sigma;
  /** By their keys in the graph. Those are small numbers, since sigma keeps room for every key that it has seen. */
  #dots: Dot[] = [];
  #links: Link[] = [];
  #lines = NO_LINES;
  #turn = 0;
  #isAiming = false;
  #drag: { from: Place; moved: boolean; origin?: Place } | undefined;

  constructor() {
    const bound = (attribute: string) => ({ attribute });
    const [color, opacity] = [bound("color"), bound("opacity")];
    this.#sigma = new Sigma(this.#graph, this.element, {
      primitives: {
        nodes: { layers: [layerFill(), RIM] },
        edges: {
          // Without `spread`, parallel edges take the curves that they are given.
          paths: [
            pathLine(),
            ...[pathCurved({ segments: 12 }), pathLoop({ segments: 20 })].map(withoutSpread),
          ],
          extremities: [extremityArrow({ lengthRatio: 7, widthRatio: 6, margin: 1 })],
        },
      },
      styles: {
        nodes: { x: bound("x"), y: bound("y"), size: bound("size"), color, opacity, cursor: "pointer" },
        edges: {
          path: bound("path"),
          selfLoopPath: "loop",
          head: "arrow",
          size: bound("size"),
          color,
          opacity,
          cursor: "pointer",
        },
      },
      settings: {
        allowInvalidContainer: true,
        renderLabels: false,
        enableEdgeEvents: true,
        enableNodeDrag: true,
        enableCameraRotation: false,
        enableCameraMouseRotation: false,
        itemSizesReference: "screen",
        zoomToSizeRatioFunction: (ratio) => 1 / scaleAt(this.#invert(ratio)),
        minEdgeThickness: 1.2,
        stagePadding: 0,
        zoomingRatio: ZOOM.step,
        sharedGestureWheelMessage: "Hold Ctrl to zoom",
        sharedGestureAppleWheelMessage: "Hold ⌘ to zoom",
      },
    }) as Sigma;
    // Sigma would refresh at each change to its graph. It is told once, when they have all been made.
    this.#graph.removeAllListeners();
    this.#sigma.setCustomBBox({ x: [-SPAN / 2, SPAN / 2], y: [-SPAN / 2, SPAN / 2] });
    this.#sigma.addCustomLayerProgram("hairlines", "edges", (gl) => hairlines(gl, () => this.#lines));
    this.#listen();
  }

  /** `detailed` are the edges that get curves and arrows. The rest are hairlines. A later call overtakes an earlier. */
  async draw(picture: Picture, focus: Focus, detailed: Link[]): Promise<void> {
    const turn = ++this.#turn;
    const colour = theme.palette();
    await nextTask();
    const lines =
      detailed.length < picture.links.length ? linesOf(picture, focus, new Set(detailed), colour) : NO_LINES;
    await nextTask();
    if (turn !== this.#turn) return;
    this.#empty();
    this.#addVertices(picture, focus, colour);
    this.#addEdges(detailed, focus, colour);
    this.#lines = lines;
    this.#sigma.refresh({ schedule: true });
  }

  /** What is added later is drawn on top. */
  #addVertices(picture: Picture, focus: Focus, colour: Palette): void {
    const rising = picture.bySize.toReversed();
    const isFaded = (dot: Dot) => focus.dots.size > 0 && !focus.dots.has(dot);
    for (const dot of [...rising.filter(isFaded), ...rising.filter((dot) => !isFaded(dot))]) {
      this.#dots[dot.index] = dot;
      this.#graph.addNode(dot.index, {
        x: dot.x,
        y: -dot.y,
        size: picture.radiusOf(dot),
        color: colour(picture.colourOf(dot)),
        opacity: isFaded(dot) ? FADED : 1,
      });
    }
  }

  #addEdges(links: Link[], focus: Focus, colour: Palette): void {
    const opacityOf = (count: number) => (count < 100 ? 1 : 0.55);
    const plain = {
      color: colour("heap"),
      size: 1.6,
      opacity: focus.dots.size > 0 ? FADED : opacityOf(links.length),
    };
    const strong = {
      color: colour(focus.ofEdges ? "accent" : "muted"),
      size: focus.ofEdges ? 3 : 1.6,
      opacity: opacityOf(focus.links.size),
    };
    this.#links = links.toSorted((a, b) => Number(focus.links.has(a)) - Number(focus.links.has(b)));
    for (const [key, link] of this.#links.entries()) {
      const curvature = bendOf(link);
      this.#graph.addEdgeWithKey(key, link.source.index, link.target.index, {
        ...(focus.links.has(link) ? strong : plain),
        path: curvature === 0 ? "straight" : "curved",
        curvature,
        // Sigma counts this in halves of the radius.
        loopRadius: 2 * loopHeightOf(link),
        loopAngle: Math.PI / 2,
        loopSpread: LOOP.spread,
      });
    }
  }

  /** Lets go of the picture. */
  clear(): void {
    this.#turn++;
    this.#empty();
    this.#sigma.refresh({ schedule: true });
  }

  #empty(): void {
    this.#graph.clear();
    this.#dots = [];
    this.#links = [];
    this.#lines = NO_LINES;
  }

  aim({ x, y, zoom }: Camera): void {
    this.#sigma.resize();
    const camera = this.#sigma.getCamera();
    camera.minRatio = this.#invert(ZOOM.most);
    camera.maxRatio = this.#invert(ZOOM.least);
    const state = { ...framed({ x, y }), ratio: this.#invert(zoom) };
    const isThere = (["x", "y", "ratio"] as const).every(
      (part) => Math.abs(camera[part] - state[part]) < 1e-9,
    );
    if (isThere) return;
    this.#isAiming = true;
    camera.cancelAnimation().setState(state);
    this.#isAiming = false;
  }

  /** Leaves the wheel and one finger to the page, or takes them. */
  shareGestures(isShared: boolean): void {
    const target = isShared ? "shared" : "graph";
    if (this.#sigma.getSetting("gestureTarget") !== target) this.#sigma.setSetting("gestureTarget", target);
  }

  /** Turns a zoom into sigma's ratio, and back. */
  #invert(value: number): number {
    // Sigma asks once before its constructor has returned.
    const { width, height } = this.#sigma?.getDimensions() ?? { width: SPAN, height: SPAN };
    return Math.min(width, height) / SPAN / value;
  }

  #listen(): void {
    const sigma = this.#sigma;
    // Resizing a canvas empties it.
    sigma.on("resize", () => sigma.scheduleRender());
    const pick = (item: Item | undefined, { event, preventSigmaDefault }: SigmaEventPayload) => {
      preventSigmaDefault();
      if (!this.#drag?.moved) this.gestures?.onPick(item, event, isTouch(event));
    };
    // Sigma takes any two quick clicks for a double one, however far apart they are.
    for (const click of ["click", "doubleClick"] as const) {
      sigma.on(`${click}Node`, (payload) => pick(this.#dots[Number(payload.node)], payload));
      sigma.on(`${click}Edge`, (payload) => pick(this.#links[Number(payload.edge)], payload));
      sigma.on(`${click}Stage`, (payload) => pick(undefined, payload));
    }
    for (const down of ["downNode", "downEdge", "downStage"] as const) {
      sigma.on(down, ({ event }: SigmaEventPayload) => {
        this.#drag = { from: event, moved: false };
      });
    }
    sigma.on("nodeDrag", ({ node, event }) => this.#dragged(node, event));
    sigma.on("enterNode", ({ node }) => this.gestures?.onHover(this.#dots[Number(node)]));
    sigma.on("leaveNode", () => this.gestures?.onHover(undefined));
    sigma.getCamera().on("updated", ({ x, y, ratio }) => {
      if (this.#isAiming) return;
      this.gestures?.onCamera({ x: (x - 0.5) * SPAN, y: (0.5 - y) * SPAN, zoom: this.#invert(ratio) });
    });
  }

  #dragged(node: string, event: MouseCoords): void {
    const [drag, dot] = [this.#drag, this.#dots[Number(node)]];
    if (!drag || !dot) return;
    drag.moved ||= distanceBetween(drag.from, event) > SLOP[isTouch(event) ? "touch" : "mouse"];
    if (!drag.moved) return;
    // Sigma measures from the first move, and not from the press, which leaves the vertex behind the pointer.
    const [from, to] = [this.#sigma.viewportToGraph(drag.from), this.#sigma.viewportToGraph(event)];
    drag.origin ??= { x: dot.x, y: dot.y };
    this.gestures?.onDrag(dot, { x: drag.origin.x + to.x - from.x, y: drag.origin.y - (to.y - from.y) });
    this.#graph.mergeNodeAttributes(node, { x: dot.x, y: -dot.y });
    if (this.#lines !== NO_LINES)
      this.#lines.vertices.set(Object.values(framed(dot)), dot.index * FLOATS_PER_VERTEX);
    this.#sigma.refresh({ partialGraph: { nodes: [node] }, skipIndexation: true, schedule: true });
  }
}

function withoutSpread<Path>(path: Path): Path {
  return { ...path, spread: undefined };
}

function isTouch({ original }: MouseCoords): boolean {
  return original.type.startsWith("touch");
}

function framed({ x, y }: Place): Place {
  return { x: 0.5 + x / SPAN, y: 0.5 - y / SPAN };
}

function linesOf(picture: Picture, focus: Focus, detailed: Set<Link>, colour: Palette): Lines {
  const { dots, links } = picture;
  const vertices = new Float32Array(FLOATS_PER_VERTEX * ((dots.at(-1)?.index ?? 0) + 1));
  for (const dot of dots) {
    const { x, y } = framed(dot);
    const rgb = Number.parseInt(colour(dot.entity ? picture.colourOf(dot) : "heap").slice(1), 16);
    vertices.set(
      [x, y, (rgb >> 16) / 255, ((rgb >> 8) & 255) / 255, (rgb & 255) / 255],
      FLOATS_PER_VERTEX * dot.index,
    );
  }
  const opacity = opacityOfMany(links.length);
  const groups = [
    {
      ends: lineEnds(links, links.length, detailed),
      opacity: focus.dots.size > 0 ? FADED * opacity : opacity,
    },
    { ends: lineEnds(focus.links, focus.links.size, detailed), opacity: 0.5 },
  ];
  return { vertices, groups: groups.filter(({ ends }) => ends.length > 0) };
}
