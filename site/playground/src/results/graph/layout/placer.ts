import { inWorker } from "../../../ui/in-worker";
import type { Contents } from "../contents";
import { type Dot, isLoop, type Link } from "../items";
import type { KeyKind } from "../sources";
import type { GraphStyle } from "../style";
import { coordinatesOf, type Plan, planOf, unitsOf } from "./plan";
import type { Layout, LayoutTask, Projection } from "./task";

interface Request {
  contents: Contents;
  hiddenTypes: ReadonlySet<string>;
  style: GraphStyle;
  keys: ReadonlyMap<string, KeyKind>;
  signal: AbortSignal;
  onProgress(fraction: number): void;
}

/** Gives vertices their places, in a worker. Those that have one keep it, until all are laid out afresh. */
export class Placer {
  /** The layout that the drawing has. */
  plan: Plan = { kind: "force" };
  /** The part of the style that the plan was made from. Undefined asks for a new one. */
  #planned: string | undefined;
  #projection: Projection | undefined;

  /** `aspect` is the frame's width over its height. */
  constructor(readonly aspect: number) {}

  /** Has the next call move every vertex that is not pinned. */
  reset(): void {
    this.#planned = undefined;
  }

  /** Tells whether any vertex has moved. */
  async place({ contents, hiddenTypes, style, keys, signal, onProgress }: Request): Promise<boolean> {
    const wanted = JSON.stringify([style.layout, style.x, style.y]);
    const isAfresh = wanted !== this.#planned;
    const dots = contents.dots.filter(({ hidden }) => !hidden);
    const stays = ({ placed, pinned }: Dot) => placed && (pinned || !isAfresh);
    if (!isAfresh && dots.every(stays)) return false;

    const plan = isAfresh ? planOf(style, dots, keys) : this.plan;
    const task: LayoutTask = {
      // A tree has no room for more, so newcomers to one find their own.
      kind: plan.kind === "hierarchy" && !isAfresh ? "force" : plan.kind,
      held: dots.map((dot) => (stays(dot) ? { x: dot.x, y: dot.y } : undefined)),
      growing: !isAfresh,
      ends: endsOf(dots, contents.links, hiddenTypes),
      aspect: this.aspect,
      projection: isAfresh ? undefined : this.#projection,
      ...(plan.kind === "coordinates" && {
        coordinates: coordinatesOf(dots, plan),
        units: unitsOf(dots, plan),
      }),
    };
    const worker = new Worker(new URL("./layout-worker.ts", import.meta.url), { type: "module" });
    const { places, projection } = await inWorker<Layout>(worker, task, signal, onProgress);

    // A hidden vertex's place belongs to the old layout.
    if (isAfresh) for (const dot of contents.dots) dot.placed &&= dot.pinned;
    for (const [i, dot] of dots.entries()) if (!dot.placed) Object.assign(dot, places[i], { placed: true });
    this.plan = plan;
    this.#planned = wanted;
    this.#projection = projection;
    return true;
  }
}

/** Parallel edges pull no harder than one, and a loop not at all. */
function endsOf(dots: Dot[], links: Link[], hiddenTypes: ReadonlySet<string>): Uint32Array {
  const numbers: number[] = [];
  for (const [number, { index }] of dots.entries()) numbers[index] = number;
  const isShown = ({ entity }: Link) => !hiddenTypes.has(entity.type);
  const ends = new Uint32Array(2 * links.length);
  let length = 0;
  for (const link of links) {
    const { source, target, parallels, rank } = link;
    if (rank > 0 || isLoop(link) || source.hidden || target.hidden || !parallels.some(isShown)) continue;
    ends[length++] = numbers[source.index] as number;
    ends[length++] = numbers[target.index] as number;
  }
  return ends.slice(0, length);
}
