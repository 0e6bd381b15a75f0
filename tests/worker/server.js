// Runs what `make worker` built in workerd, on loopback, as wrangler.json describes it.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { Miniflare } from "miniflare";

const home = fileURLToPath(new URL("../../wasm/worker/", import.meta.url));
const config = JSON.parse(readFileSync(join(home, "wrangler.json")));

// Cloudflare stops the clocks while a Worker computes, and workerd on its own does not.
const STILL_CLOCKS = `
  const RealDate = Date;
  let now = RealDate.now();
  const realTimeout = setTimeout.bind(globalThis);
  globalThis.setTimeout = (callback, ms) => realTimeout(() => { now = RealDate.now(); callback(); }, ms);
  performance.now = () => now - 1e12;
  globalThis.Date = class extends RealDate {
    constructor(...given) { super(...(given.length ? given : [now])); }
    static now() { return now; }
  };`;

// Counts the starts of Go. On request it cuts one off, so that none of the request's code runs again, as
// happens when Cloudflare kills a request.
const ENTRY = `
  import "./clocks.js";
  import worker from "./index.js";
  const { run } = Go.prototype;
  let starts = 0;
  let cutOff = false;
  Go.prototype.run = function (...given) {
    starts++;
    if (!cutOff) return run.apply(this, given);
    cutOff = false;
    return new Promise(() => {});
  };
  export default {
    fetch(request, env) {
      const { pathname } = new URL(request.url);
      if (pathname === "/test/cut-off") cutOff = true;
      return pathname.startsWith("/test/") ? Response.json(starts) : worker.fetch(request, env);
    },
  };`;

export async function startWorker() {
  const main = resolve(home, config.main);
  const folder = dirname(main);
  const scripts = readdirSync(folder).filter((name) => name.endsWith(".js"));
  const outbound = [];
  let log = "";
  const miniflare = new Miniflare({
    cf: false,
    host: "127.0.0.1",
    port: 0,
    compatibilityDate: config.compatibility_date,
    modulesRoot: folder,
    modules: [
      { type: "ESModule", path: join(folder, "test.js"), contents: ENTRY },
      { type: "ESModule", path: join(folder, "clocks.js"), contents: STILL_CLOCKS },
      ...scripts.map((name) => ({ type: "ESModule", path: join(folder, name) })),
      { type: "CompiledWasm", path: join(folder, "worker.wasm") },
    ],
    assets: { directory: resolve(home, config.assets.directory), routerConfig: { has_user_worker: true } },
    kvNamespaces: config.kv_namespaces.map(({ binding }) => binding),
    handleRuntimeStdio(...streams) {
      for (const stream of streams) stream.on("data", (text) => (log += text));
    },
    outboundService(request) {
      outbound.push(request.url);
      return new Response("", { status: 502 });
    },
  });
  const { href } = await miniflare.ready;
  return {
    url: href,
    outbound,
    shares: () => miniflare.getKVNamespace("SHARES"),
    log: () => log,
    close: () => miniflare.dispose(),
  };
}
