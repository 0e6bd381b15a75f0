import { useEffect } from "preact/hooks";
import type { Session } from "../session/session";

const PAUSE_MS = 250;

/** Looks where the session's memory is after each change, and a few times a second while it works. */
export function useLiveInspection(session: Session): void {
  const { version, busy, paused } = session;
  useEffect(() => {
    if (version === 0 || paused) return;
    let isWanted = true;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const look = async () => {
      // If the engine is gone, the session says so, and a new version follows when there is another.
      const live = await session
        .database()
        .then((database) => database.inspect())
        .catch(() => undefined);
      if (!isWanted || !live) return;
      session.focus.set({ live });
      if (busy) timer = setTimeout(look, PAUSE_MS);
    };
    timer = setTimeout(look, busy ? PAUSE_MS : 0);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [session, version, busy, paused]);
}
