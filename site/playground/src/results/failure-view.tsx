import { EbbError } from "ebbgraph";
import { formatCount } from "../format";
import { describe, type Failure } from "../session/script-run";
import { Excerpt } from "../ui/excerpt";

/** `remaining` counts the statements after the one that failed. */
export function FailureView({ failure, remaining }: { failure: Failure; remaining: number }) {
  const { error, cancelled, place } = failure;
  const skipped = remaining > 0 && `${formatCount(remaining, "later statement")} did not run.`;
  if (cancelled) {
    return (
      <p class="notice" role="alert">
        Cancelled. This statement changed nothing. {skipped}
      </p>
    );
  }
  return (
    <div class="failure" role="alert">
      <p>
        <strong>{error instanceof EbbError ? error.class : "Error"}</strong>
        {place && ` at line ${place.line}, column ${place.column}`}
      </p>
      <p>{error instanceof EbbError ? error.message : describe(error)}</p>
      {error instanceof EbbError && error.excerpt && (
        <Excerpt excerpt={error.excerpt} column={error.column} />
      )}
      {skipped && <p class="hint">{skipped}</p>}
    </div>
  );
}
