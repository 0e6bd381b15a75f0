import type { Frame, Moment } from "./point";

export const MOST_FRAMES = 200;
/** In all frames together. A block is three numbers, so this is about 10 MB. */
export const MOST_BLOCKS = 400_000;
const BLOCKS_PER_CONTEXT = 8;
/** A statement's last frame is kept as if this many times as much work lay around it. */
const WORTH_OF_AN_END = 16;
/** At 0 frames would lie evenly over the run, and a short statement have none. At 1 all statements would have as many. */
const FAIRNESS = 0.75;

/** A run's frames, in order. Past its bounds it forgets those that lie closest together, but never the peak. */
export class Recording {
  frames: Frame[] = [];
  /** The one with the most working memory. */
  peak: Frame | undefined;
  #blocks = 0;

  add(frame: Frame): void {
    // A new list, so that whatever was worked out from the old one is seen to be stale.
    this.frames = [...this.frames, frame];
    this.#blocks += blocksOf(frame);
    if (frame.source && frame.working >= (this.peak?.working ?? 0)) this.peak = frame;
    while (this.frames.length > MOST_FRAMES || this.#blocks > MOST_BLOCKS) {
      const index = this.#leastMissed();
      if (index === undefined) return;
      this.#blocks -= blocksOf(this.frames.splice(index, 1)[0] as Frame);
    }
  }

  /** The first frame that is not before a moment, or else the last. */
  at({ ms }: Moment): Frame | undefined {
    return this.frames.find((frame) => frame.ms >= ms) ?? this.frames.at(-1);
  }

  /** The last two stay, since a step is shown as the difference between them. */
  #leastMissed(): number | undefined {
    const spans = new Map<Frame["source"], number>();
    for (const [index, { source, rows }] of this.frames.entries())
      spans.set(source, (spans.get(source) ?? 0) + rows - (this.frames[index - 1]?.rows ?? 0));
    let [least, found] = [Infinity, undefined as number | undefined];
    for (let index = 0; index < this.frames.length - 2; index++) {
      const [frame, next] = this.frames.slice(index, index + 2) as [Frame, Frame];
      const gap = next.rows - (this.frames[index - 1]?.rows ?? -next.rows);
      const worth = frame.source === next.source ? 1 : WORTH_OF_AN_END;
      const loss = (worth * gap) / (spans.get(frame.source) as number) ** FAIRNESS;
      if (frame !== this.peak && loss < least) [least, found] = [loss, index];
    }
    return found;
  }
}

export function blocksOf({ inspection: { slabs, contexts } }: Frame): number {
  return slabs.reduce((sum, { sizes }) => sum + sizes.length, BLOCKS_PER_CONTEXT * contexts.length);
}
