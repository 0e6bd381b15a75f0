import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** Browsers cap an element's height at 17 to 33 million device pixels, and a million rows need more. */
const MOST_RANGE = 4_000_000;

/** What a wheel that counts in lines means by one. */
const LINE_PIXELS = 32;

interface LongScroll {
  /** How far the content is scrolled, in its own pixels. */
  top: number;
  /** How far the element should be able to scroll. */
  elementRange: number;
  scrollTo(top: number): void;
}

/**
 * Scrolls through content of any length. Past what an element can span, the scroll bar stands for the
 * content in proportion, while the wheel and `scrollTo` still move it by the pixel.
 */
export function useLongScroll(ref: RefObject<HTMLElement | null>, range: number): LongScroll {
  const [, setShown] = useState(0);
  const state = useRef({ top: 0, range, scrollTop: 0 }).current;
  state.range = range;

  const scrollTo = (top: number) => {
    const element = ref.current as HTMLElement;
    state.top = Math.max(0, Math.min(top, state.range));
    element.scrollTop = state.top / Math.max(1, state.range / MOST_RANGE);
    state.scrollTop = element.scrollTop;
    setShown(state.top);
  };

  useLayoutEffect(() => {
    const element = ref.current as HTMLElement;
    const onScroll = () => {
      // A scroll that scrollTo made would only round the position off.
      if (element.scrollTop === state.scrollTop) return;
      state.scrollTop = element.scrollTop;
      const atEnd = element.scrollTop >= Math.min(state.range, MOST_RANGE) - 1;
      state.top = atEnd ? state.range : element.scrollTop * Math.max(1, state.range / MOST_RANGE);
      setShown(state.top);
    };
    const onWheel = (event: WheelEvent) => {
      const { deltaX, deltaY, deltaMode, ctrlKey, shiftKey } = event;
      if (state.range <= MOST_RANGE || ctrlKey || shiftKey || Math.abs(deltaX) > Math.abs(deltaY)) return;
      event.preventDefault();
      scrollTo(state.top + deltaY * (deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : LINE_PIXELS));
    };
    const listening = new AbortController();
    element.addEventListener("scroll", onScroll, { signal: listening.signal });
    element.addEventListener("wheel", onWheel, { signal: listening.signal, passive: false });
    return () => listening.abort();
  }, [ref]);

  return { top: Math.min(state.top, range), elementRange: Math.min(range, MOST_RANGE), scrollTo };
}
