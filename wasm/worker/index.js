// The Worker's entry and its routes, which are stable. Only running a script starts Go.
import { readText, refusal } from "./http.js";
import { askGo } from "./program.js";
import { getShare, putShare } from "./share.js";
import { inTurn } from "./turn.js";

/** @typedef {{ SHARES?: import("./share.js").Store }} Env */

export default {
  /**
   * @param {Request} request
   * @param {Env} env
   * @returns {Promise<Response>}
   */
  async fetch(request, env) {
    // The page's files are served before the Worker is asked.
    if (!new URL(request.url).pathname.startsWith("/api/"))
      return new Response("Not found\n", { status: 404 });
    const response = await route(request, env);
    response.headers.set("X-Content-Type-Options", "nosniff");
    return response;
  },
};

/**
 * @param {Request} request
 * @param {Env} env
 * @returns {Promise<Response>}
 */
async function route(request, { SHARES }) {
  // The body is read first, so that a slow sender keeps nobody waiting.
  const body = await readText(request);
  if (body instanceof Response) return body;

  const { pathname } = new URL(request.url);
  const id = /^\/api\/share\/(.*)$/.exec(pathname)?.[1];
  if (id === undefined && pathname !== "/api/run" && pathname !== "/api/share") {
    const message = "the routes are POST /api/run, POST /api/share and GET /api/share/ID";
    return refusal(404, "ProtocolError", "UnknownRoute", message);
  }
  const method = id === undefined ? "POST" : "GET";
  if (request.method !== method) {
    const response = refusal(405, "ProtocolError", "MethodNotAllowed", `this route takes only ${method}`);
    response.headers.set("Allow", method);
    return response;
  }
  if (method === "POST" && body.trim() === "") {
    return refusal(400, "ProtocolError", "MalformedRequest", "the body is empty");
  }
  if (pathname === "/api/run") return inTurn(() => askGo(new Request(request.url, { method, body })));
  if (!SHARES)
    return refusal(501, "ProtocolError", "NoStorage", "this server has no KV namespace bound to SHARES");
  return id === undefined ? putShare(SHARES, body) : getShare(SHARES, id);
}
