// localStorage holds a few megabytes, which saved queries need more. So a long draft is in IndexedDB.
import type { Query } from "../editor/draft";

const STORE = "drafts";

export function readLong(id: string): Promise<Query | undefined> {
  return transact("readonly", (store) => store.get(id));
}

export function writeLong(id: string, query: Query): Promise<unknown> {
  return transact("readwrite", (store) => store.put(query, id));
}

export function deleteLong(id: string): Promise<unknown> {
  return transact("readwrite", (store) => store.delete(id));
}

function transact<T>(mode: IDBTransactionMode, ask: (store: IDBObjectStore) => IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("ebb.playground.drafts");
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction(STORE, mode);
      const request = ask(transaction.objectStore(STORE));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
      opening.result.close();
    };
  });
}
