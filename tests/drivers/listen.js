// Starts `ebb listen` on free ports of loopback.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const cli = fileURLToPath(new URL("../../bin/ebb", import.meta.url));
export const engine = ["--engine", process.env.EBB_TEST_ENGINE ?? "wasm"];

/** Gives the URLs and the password that it prints. It is stopped when the test ends, if `stop` has not been called. */
export async function listen(t, flags = [], { password, cwd } = {}) {
  const addresses = ["--bolt", "127.0.0.1:0", "--postgres", "127.0.0.1:0"];
  const child = spawn(cli, ["listen", ...engine, ...addresses, ...flags], {
    cwd,
    env: { ...process.env, EBB_PASSWORD: password },
    stdio: ["ignore", "pipe", "pipe"],
  });
  let complaints = "";
  child.stderr.on("data", (text) => {
    complaints += text;
  });
  const exited = once(child, "exit");
  const stop = async () => {
    child.kill("SIGTERM");
    return (await exited)[0];
  };
  t.after(stop);

  const server = { password, stop };
  for await (const line of createInterface({ input: child.stdout })) {
    if (line.startsWith("password: ")) server.password = line.slice("password: ".length);
    else if (line.startsWith("bolt")) server.bolt = line;
    else return { ...server, postgres: line, dsn: line.replace("@", `:${server.password}@`) };
  }
  throw new Error(`ebb listen printed no URL: ${complaints}`);
}
