import type { QueryOptions, Sample } from "ebbgraph";
import { hasChanges } from "./changes";

/** Long work that is not the editor's script, such as loading a sample or importing a file. */
export class Task {
  /** The latest of its statements' samples. */
  sample: Sample | undefined;
  hasWritten = false;
  /** For each of its statements, so that it shows progress and can be cancelled. */
  readonly options: QueryOptions;
  readonly #abort = new AbortController();

  constructor(
    readonly label: string,
    onProgress: () => void,
  ) {
    this.options = {
      signal: this.#abort.signal,
      onSample: (sample) => {
        this.sample = sample;
        this.hasWritten ||= hasChanges(sample.stats);
        onProgress();
      },
    };
  }

  cancel(): void {
    this.#abort.abort();
  }
}
