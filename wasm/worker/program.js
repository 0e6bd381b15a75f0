// Gives a request a new instance of the Go program, as syumai/workers asks.
import "./wasm_exec.js";
import { refusal } from "./http.js";
import program from "./worker.wasm";

/**
 * @param {Request} request
 * @returns {Promise<Response>}
 */
export async function askGo(request) {
  const go = new Go();
  const stopped = Promise.withResolvers();
  go.exit = (status) => stopped.reject(new Error(`Go exited with status ${status}`));
  // A trap would otherwise vanish in whichever callback had resumed the program.
  const resume = go._resume.bind(go);
  go._resume = () => {
    try {
      if (!go.exited) resume();
    } catch (trap) {
      stopped.reject(trap);
    }
  };

  const ready = Promise.withResolvers();
  const instance = new WebAssembly.Instance(program, {
    ...go.importObject,
    workers: { ready: ready.resolve },
  });
  const answer = async () => {
    // The program fills this in before it is ready.
    const binding = /** @type {{ handleRequest(request: Request): Promise<Response> }} */ ({});
    go.run(instance, { binding }).catch(stopped.reject);
    await ready.promise;
    const response = await binding.handleRequest(request);
    // Read it all now, so that a slow reader does not keep the instance alive.
    return new Response(await response.arrayBuffer(), response);
  };
  try {
    return await Promise.race([answer(), stopped.promise]);
  } catch (cause) {
    console.error(cause);
    const message = "the engine stopped; most likely the script needed more memory than this server has";
    return refusal(500, "InternalError", "Trap", message);
  }
}
