import { Session } from "./session.js";
import { Task } from "./task.js";

/** Rolls back a session's transaction, if it has one. This works although the session has stopped. */
export async function rollBack(session: Session): Promise<void> {
  if (!session.state) return;
  const twin = new Session(session.engine, session.connection, session.transaction);
  const { reply } = await Task.complete(twin, { op: "start", text: "ROLLBACK" });
  session.noteEnd(reply);
}
