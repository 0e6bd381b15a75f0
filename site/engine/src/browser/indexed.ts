// Where a browser has no private file system, a database's file is held in memory, and its pages are
// copied to IndexedDB. That is asynchronous, so the engine's sync is told to wait.
import { describe } from "../error.js";
import { MemoryFile, PAGE_BYTES } from "../runtime/database-file.js";
import { STORAGE_FULL } from "./opfs.js";

const DATABASE = "ebb-databases";
/** The one store has a Head under the key `[name]`, and each page under `[name, index]`. */
const STORE = "files";
/** The key of a boolean: whether this site has ever kept a database in the private file system. */
const USED_OPFS = "used-opfs";

interface Head {
  length: number;
  /** Changes with every flush. Such browsers may lack locks too, and this keeps a second tab from writing. */
  revision: string;
}

const wholeOf = (name: string) => IDBKeyRange.bound([name], [name, Infinity]);
const pagesFrom = (name: string, index: number) => IDBKeyRange.bound([name, index], [name, Infinity]);

function connect(): Promise<IDBDatabase> {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open(DATABASE, 1);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE).put(false, USED_OPFS);
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** Resolves once all that `work` asked for is on disk. */
function transact<T>(
  db: IDBDatabase,
  mode: IDBTransactionMode,
  work: (store: IDBObjectStore) => T,
): Promise<T> {
  return new Promise((resolve, reject) => {
    const transaction = db.transaction(STORE, mode, { durability: "strict" });
    const result = work(transaction.objectStore(STORE));
    transaction.oncomplete = () => resolve(result);
    transaction.onabort = () => reject(transaction.error);
  });
}

async function transactOnce<T>(mode: IDBTransactionMode, work: (store: IDBObjectStore) => T): Promise<T> {
  const db = await connect();
  return transact(db, mode, work).finally(() => db.close());
}

export async function hasIndexed(name: string): Promise<boolean> {
  const head = await transactOnce("readonly", (store) => store.get([name]));
  return head.result?.length > 0;
}

export async function removeIndexed(name: string): Promise<void> {
  await transactOnce("readwrite", (store) => store.delete(wholeOf(name)));
}

/** Fails, and changes nothing, if the new name is taken. */
export async function renameIndexed(name: string, newName: string): Promise<void> {
  await transactOnce("readwrite", (store) => {
    const request = store.openCursor(wholeOf(name));
    request.onsuccess = () => {
      const cursor = request.result;
      if (!cursor) return;
      store.add(cursor.value, [newName, ...(cursor.key as IDBValidKey[]).slice(1)]);
      cursor.delete();
      cursor.continue();
    };
  });
}

/** Tells whether the private file system may hold databases, for when it cannot be asked. */
export async function hasUsedOpfs(): Promise<boolean> {
  const [mark, count] = await transactOnce("readonly", (store) => [store.get(USED_OPFS), store.count()]);
  if (mark?.result !== undefined) return mark.result;
  // The first release wrote no mark, but it made this store, and left it empty, before each new file there.
  const used = isSecureContext && count?.result === 0;
  // A full disk must not keep a database from being read or removed.
  await transactOnce("readwrite", (store) => store.add(used, USED_OPFS)).catch(() => {});
  return used;
}

export async function markOpfsUsed(): Promise<void> {
  const mark = await transactOnce("readonly", (store) => store.get(USED_OPFS));
  if (!mark.result) await transactOnce("readwrite", (store) => store.put(true, USED_OPFS));
}

export class IndexedFile extends MemoryFile {
  readonly #dirty = new Set<number>();
  #revision: string | undefined;
  #isFlushed = true;
  /** Whether a sync has asked for `flush`. */
  isBehind = false;
  /** Why the file as it now is could not be flushed. */
  failure: Error | undefined;

  private constructor(
    private readonly db: IDBDatabase,
    readonly name: string,
  ) {
    super();
  }

  /** The file is empty if nothing is kept under the name. */
  static async open(name: string): Promise<IndexedFile> {
    const file = new IndexedFile(await connect(), name);
    const [head, pages] = await transact(file.db, "readonly", (store) => [
      store.get([name]),
      store.getAll(pagesFrom(name, 0)),
    ]);
    const { length = 0, revision } = (head?.result ?? {}) as Partial<Head>;
    file.pages = pages?.result;
    file.length = length;
    file.#revision = revision;
    return file;
  }

  override write(data: Uint8Array, offset: number): void {
    super.write(data, offset);
    const end = Math.ceil((offset + data.length) / PAGE_BYTES);
    for (let index = Math.floor(offset / PAGE_BYTES); index < end; index++) this.#dirty.add(index);
    this.#changed();
  }

  override truncate(size: number): void {
    super.truncate(size);
    this.#changed();
  }

  override sync(): boolean {
    if (this.failure) throw this.failure;
    this.isBehind = !this.#isFlushed;
    return this.#isFlushed;
  }

  /** Keeps all the changes or none. The engine must not run meanwhile. */
  async flush(): Promise<void> {
    this.isBehind = false;
    const next: Head = {
      length: this.length,
      revision: crypto.getRandomValues(new Uint32Array(2)).join("-"),
    };
    try {
      await transact(this.db, "readwrite", (store) => {
        const head = store.get([this.name]);
        head.onsuccess = () => {
          if (head.result?.revision === this.#revision) return this.#put(store, next);
          this.failure = new Error("another tab has changed or removed the database; open it again");
          store.transaction.abort();
        };
      });
      this.#dirty.clear();
      this.#revision = next.revision;
      this.#isFlushed = true;
    } catch (cause) {
      const isFull = cause instanceof DOMException && cause.name === "QuotaExceededError";
      this.failure ??= new Error(isFull ? STORAGE_FULL : describe(cause));
    }
  }

  #put(store: IDBObjectStore, head: Head): void {
    store.put(head, [this.name]);
    store.delete(pagesFrom(this.name, this.pages.length));
    for (const index of this.#dirty) {
      if (index < this.pages.length) store.put(this.pages[index], [this.name, index]);
    }
  }

  #changed(): void {
    this.#isFlushed = false;
    this.failure = undefined;
  }
}
