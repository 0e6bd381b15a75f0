import type { Box } from "../../ui/geometry";
import type { Size } from "../../ui/size";

/** What the worker is given. An arrow's size is that of its label. */
export interface Parts {
  cards: Size[];
  arrows: (Size & { from: number; to: number })[];
  direction: "LR" | "TB";
}

export interface Arrangement extends Size {
  cards: Box[];
  /** `line` is an SVG path. */
  arrows: { label: Box; line: string }[];
}
