// PGlite with Apache AGE, behind a socket for one client.
import { once } from "node:events";
import { createServer } from "node:net";
import { PGlite } from "@electric-sql/pglite";
import { age } from "@electric-sql/pglite-age";

// PGlite has started its one session already, so the login is answered here: AuthenticationOk, and ReadyForQuery.
const WELCOME = Buffer.from("R\0\0\0\x08\0\0\0\0Z\0\0\0\x05I", "latin1");

/** Gives its URL. It is closed when the test ends. */
export async function servePostgres(t) {
  const db = await PGlite.create({ extensions: { age } });
  await db.exec("SET timezone = 'UTC'");
  const server = createServer(async (socket) => {
    let pending = null;
    for await (const data of socket) {
      if (!pending) {
        pending = Buffer.alloc(0);
        socket.write(WELCOME);
        continue;
      }
      pending = Buffer.concat([pending, data]);
      while (pending.length >= 5 && pending.length > pending.readUInt32BE(1)) {
        const message = pending.subarray(0, 1 + pending.readUInt32BE(1));
        pending = pending.subarray(message.length);
        if (message[0] === "X".charCodeAt(0)) return socket.end();
        socket.write(Buffer.from(await db.execProtocolRaw(message)));
      }
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    server.close();
    return db.close();
  });
  return `postgres://postgres@127.0.0.1:${server.address().port}/postgres`;
}
