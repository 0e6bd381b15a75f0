// Keeps a copy of the whole page, so that it works offline after one visit. A new build is shown only
// once it has been copied whole, so that no part that loads on demand is ever missing.

/** The build writes this ahead of the code. */
declare const BUILD: { version: string; files: string[] };

// TypeScript cannot have the types of a page and of a worker in one project.
interface WorkerEvent extends Event {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}
const worker = self as unknown as {
  registration: ServiceWorkerRegistration;
  clients: { claim(): Promise<void>; matchAll(): Promise<unknown[]> };
  skipWaiting(): Promise<void>;
  addEventListener(type: string, listener: (event: WorkerEvent) => void): void;
};

/** How long a connection that is there, but hardly works, may keep the visitor from the copy. */
const PATIENCE_MS = { answer: 3000, newBuild: 10_000 };
const PAGE = "index.html";

const { scope } = worker.registration;
// Another playground may live in another folder of the same host.
const FAMILY = `ebb ${scope} `;

worker.addEventListener("install", (event) => event.waitUntil(copyBuild().then(() => worker.skipWaiting())));

worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));

worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const { origin, pathname } = new URL(request.url);
  if (request.method !== "GET" || !(origin + pathname).startsWith(scope)) return;
  const file = (origin + pathname).slice(scope.length) || PAGE;
  if (file === PAGE) {
    event.waitUntil(dropOldCopies());
    event.respondWith(answerWithPage(request));
  } else if (isHashed(file)) {
    event.respondWith(copyOf(file).then((copy) => copy ?? fetch(request)));
  } else if (BUILD.files.includes(file)) {
    event.respondWith(answer(request, file));
  }
});

/** A file whose name holds its hash never changes. */
function isHashed(file: string): boolean {
  return file.startsWith("assets/");
}

async function copyBuild(): Promise<void> {
  const files = [...BUILD.files.filter((file) => file !== PAGE), PAGE];
  const copies = await Promise.all(files.map(async (file) => [file, await download(file)] as const));
  // Caches are listed in the order of their making, and a build that comes back must be the latest.
  await caches.delete(FAMILY + BUILD.version);
  const cache = await caches.open(FAMILY + BUILD.version);
  // The page goes in last, so a copy that has it is whole.
  for (const [file, copy] of copies) await cache.put(file, copy);
}

async function download(file: string): Promise<Response> {
  const response = await fetch(file, { cache: isHashed(file) ? "default" : "no-cache" });
  if (!response.ok) throw new Error(`${file} could not be copied: the server answered ${response.status}`);
  // Many servers redirect index.html to its folder, and a browser opens no page from a response that remembers that.
  return new Response(await response.blob(), { headers: response.headers });
}

/** The names of the builds' copies, latest first. */
async function copyNames(): Promise<string[]> {
  return (await caches.keys()).filter((name) => name.startsWith(FAMILY)).reverse();
}

async function copyOf(file: string): Promise<Response | undefined> {
  for (const cacheName of await copyNames()) {
    const copy = await caches.match(file, { cacheName, ignoreVary: true });
    if (copy) return copy;
  }
  return undefined;
}

/** A tab that is open may yet load a part of an old build. */
async function dropOldCopies(): Promise<void> {
  if ((await worker.clients.matchAll()).length > 0) return;
  const names = await copyNames();
  const own = names.indexOf(FAMILY + BUILD.version);
  if (own >= 0) await Promise.all(names.slice(own + 1).map((name) => caches.delete(name)));
}

/** The server's file, unless the server is down or slow and there is a copy. */
async function answer(request: Request, file: string): Promise<Response> {
  const fetching = fetch(request);
  const response = await within(PATIENCE_MS.answer, fetching);
  return isAnswer(response) ? response : ((await copyOf(file)) ?? fetching);
}

async function answerWithPage(request: Request): Promise<Response> {
  const [fetching, copying] = [fetch(request), copyNewBuild()];
  const response = await within(PATIENCE_MS.answer, fetching);
  if (isAnswer(response) && (await within(PATIENCE_MS.newBuild, copying))) return response;
  return (await copyOf(PAGE)) ?? fetching;
}

/** Gives false if the server has a new build, and it could not be copied. */
async function copyNewBuild(): Promise<boolean> {
  // It fails if the address now serves something else, which the visitor should then see.
  await worker.registration.update().catch(() => {});
  const { installing } = worker.registration;
  if (!installing) return true;
  await new Promise((resolve) => installing.addEventListener("statechange", resolve));
  return installing.state !== "redundant";
}

function isAnswer(response: Response | undefined): response is Response {
  return response !== undefined && response.status < 500;
}

/** Gives nothing if the work fails or is late. */
function within<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  const late = new Promise<undefined>((resolve) => setTimeout(resolve, ms));
  return Promise.race([work.catch(() => undefined), late]);
}
