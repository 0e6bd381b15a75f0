// What the lab tells a host. core/lab/report defines it, and `ebb lab --format json` prints the same.

export interface Experiment {
  name: string;
  title: string;
  question: string;
  /** Paragraphs for someone who has never heard of a memory context. */
  explanation: string[];
  parameters: Parameter[];
  /** Set if each run starts from the option `from`, should that be given. */
  takes_database?: boolean;
  /** The public work that the experiment repeats. */
  source?: string;
  source_url?: string;
  published?: Published[];
  /** How Ebb's figures differ from the published ones, and why. */
  caveat?: string;
}

export interface Parameter {
  name: string;
  label: string;
  help?: string;
  /** Settings are written as name=value, with commas between. */
  kind: "integer" | "choice" | "script" | "settings";
  default: string;
  least?: number;
  most?: number;
  choices?: { value: string; label: string }[];
  /** Set for those of the method, which every experiment has. */
  common?: boolean;
}

export interface Published {
  what: string;
  theirs: string;
  /** Those that must leave their defaults for a like case to be run. */
  parameters?: Record<string, string>;
  /** Set in a report that has a like case. */
  ours?: string;
}

export interface Progress {
  fraction: number;
  doing: string;
  /** The cases finished so far, if there is a new one. */
  report?: Report;
}

export interface Report {
  experiment: string;
  parameters: Record<string, string>;
  /** What a case's `x` counts. Absent if the cases are of different kinds. */
  axis?: string;
  log_axis?: boolean;
  /** Ratios are to the first. */
  variants: { name: string; settings?: string }[];
  measures: Measure[];
  cases: Case[];
  /** These two come with the last step. */
  findings?: string[];
  published?: Published[];
  /** What opening the option `from` found that the user should know, as in `Ebb.warning`. */
  warning?: string;
}

export interface Measure {
  name: string;
  label: string;
  unit: "bytes" | "ms" | "count" | "percent" | "per_second";
  /** Set for the allocator's own counts, which are the same on every host. */
  exact?: boolean;
  /** Set for those that answer the experiment's question. */
  headline?: boolean;
}

export interface Case {
  label: string;
  x?: number;
  statement?: string;
  /** Set if the variants did not all give one answer, or one plan. */
  differs?: boolean;
  /** In the order of the variants. */
  outcomes: Outcome[];
}

export interface Outcome {
  variant: string;
  /** The limit that it met, and then it has no figures. */
  failure?: string;
  figures?: Figure[];
  /** The working memory during the run of median time. */
  curve_ms?: number[];
  curve_bytes?: number[];
}

export interface Figure {
  measure: string;
  /** Set for the part of the measure that falls to one family of contexts. */
  context?: string;
  median: number;
  /** The coefficient of variation: the runs' standard deviation over their mean. */
  cv: number;
  /** To the first variant's median. Absent if either is zero. */
  ratio?: number;
  /** Set if the two medians are no further apart than their runs' standard deviations together. */
  within_noise?: boolean;
  /** Those two in words, such as "48% less". */
  verdict?: string;
  runs: number[];
}
