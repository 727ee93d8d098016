// Saves an origin's storage after a role's login, and restores it for each test of that role.

import type { OriginStorage } from "./protocol";

interface Store {
  name: string;
  keyPath: string | string[] | null;
  autoIncrement: boolean;
  indexes: { name: string; keyPath: string | string[]; unique: boolean; multiEntry: boolean }[];
  keys: IDBValidKey[];
  values: unknown[];
}

interface Database {
  name: string;
  version: number;
  stores: Store[];
}

function result<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function saveStore(store: IDBObjectStore): Promise<Store> {
  const { name, keyPath, autoIncrement } = store;
  const indexes = [...store.indexNames].map((index) => {
    const { keyPath, unique, multiEntry } = store.index(index);
    return { name: index, keyPath, unique, multiEntry };
  });
  const [keys, values] = await Promise.all([result(store.getAllKeys()), result(store.getAll())]);
  return { name, keyPath, autoIncrement, indexes, keys, values };
}

/** Returns the origin's local storage, session storage and IndexedDB, or nothing if they are all empty. */
export async function saveStorage(): Promise<OriginStorage | undefined> {
  if (!location.protocol.startsWith("http")) return;
  const stored: OriginStorage = {
    origin: location.origin,
    local: Object.entries(localStorage),
    session: Object.entries(sessionStorage),
    databases: [],
  };
  for (const { name = "" } of await indexedDB.databases()) {
    const database = await result(indexedDB.open(name));
    const stores = [...database.objectStoreNames].map((store) =>
      saveStore(database.transaction(store).objectStore(store)),
    );
    stored.databases.push({ name, version: database.version, stores: await Promise.all(stores) });
    database.close();
  }
  return stored.local.length + stored.session.length + stored.databases.length ? stored : undefined;
}

export async function restoreStorage(stored: OriginStorage): Promise<void> {
  if (stored.origin !== location.origin) throw new Error("the page is not on the origin that was saved");
  for (const [key, value] of stored.local) localStorage.setItem(key, value);
  for (const [key, value] of stored.session) sessionStorage.setItem(key, value);
  for (const { name, version, stores } of stored.databases as Database[]) {
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = () => {
      for (const { name, keyPath, autoIncrement, indexes, keys, values } of stores) {
        const store = opening.result.createObjectStore(name, { keyPath, autoIncrement });
        for (const index of indexes) store.createIndex(index.name, index.keyPath, index);
        values.forEach((value, at) => store.put(value, keyPath === null ? keys[at] : undefined));
      }
    };
    (await result(opening)).close();
  }
}
