import type { ComponentChildren } from "preact";
import { useModel } from "../model";
import type { Session } from "../session/session";
import { lazy } from "../ui/lazy";

const OperatorsPanel = lazy(() => import("../debugger/operators-panel"));

/** The pane under the editor. The operators can stand in front of its children, which keep their state. */
export function ResultsPane({ session, children }: { session: Session; children: ComponentChildren }) {
  const { focus, run } = session;
  useModel(focus);
  const hasRows = run?.outcomes.some(({ columns }) => columns.length > 0);
  return (
    <div class="pane results-pane" data-rows={hasRows && !focus.showsPlan} data-covered={focus.showsPlan}>
      {children}
      {focus.showsPlan && <OperatorsPanel session={session} />}
    </div>
  );
}
