import { Pause, Play, Square, StepForward } from "lucide-preact";
import { once } from "../ui/once";
import type { Workbench } from "../workbench";

export const RUN_KEYS = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘ Enter" : "Ctrl+Enter";

export function RunControls({ bench }: { bench: Workbench }) {
  const { session } = bench;
  const { running, paused, run } = session;
  return (
    <>
      <button
        type="button"
        class="primary run"
        title={paused ? "Run on from here" : RUN_KEYS}
        aria-disabled={running && !paused}
        onClick={once(() => (paused ? session.resume() : bench.run()))}
      >
        <Play /> {paused ? "Continue" : "Run"}
      </button>
      <button
        type="button"
        title="Stop at the next batch of rows"
        aria-disabled={!running || run?.stepping}
        onClick={() => session.pause()}
      >
        <Pause /> <span class="roomy-only">Pause</span>
      </button>
      <button
        type="button"
        title="Take one batch of rows through one operator"
        // Quick clicks go on stepping, but must not start the script again once it has ended.
        onClick={running ? () => session.step() : once(() => bench.step())}
      >
        <StepForward /> <span class="roomy-only">Step</span>
      </button>
      <button
        type="button"
        title="Stop the statement, and roll it back"
        aria-disabled={!running && (!session.task || session.loading)}
        onClick={() => session.cancel()}
      >
        <Square /> <span class="roomy-only">Cancel</span>
      </button>
    </>
  );
}
