import { EbbError } from "ebbgraph";
import { formatCount } from "../format";
import { describe } from "../session/describe";
import type { Failure } from "../session/script-run";
import { Excerpt } from "../ui/excerpt";

/** `remaining` counts the statements after the one that failed. */
export function FailureView({ failure, remaining }: { failure: Failure; remaining: number }) {
  const { error, cancelled, place, outcome } = failure;
  const rolledBack = outcome?.ending === "rollback";
  const later = remaining > 0 && `${formatCount(remaining, "later statement")} did not run.`;
  const skipped = outcome ? later : "Nothing was run.";
  if (cancelled) {
    return (
      <p class="notice" role="alert">
        Cancelled. {rolledBack ? "The transaction was rolled back." : "This statement changed nothing."}{" "}
        {skipped}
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
      {rolledBack && <p>Rolled back: nothing that the transaction changed is kept.</p>}
      {skipped && <p class="hint">{skipped}</p>}
    </div>
  );
}
