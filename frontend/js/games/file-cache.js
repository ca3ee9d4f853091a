// The games of the files that were last opened, kept in the browser so that a reload finds them again.

/** @import { FoundRecords } from "./record-files.js" */

/** @typedef {FoundRecords & {name: string}} OpenedFile */

const STORE = "files";
const MAX_FILES = 3;

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** @param {IDBTransactionMode} mode */
async function openStore(mode) {
  const request = indexedDB.open("uttt", 1);
  request.onupgradeneeded = () => request.result.createObjectStore(STORE, { autoIncrement: true });
  return (await resultOf(request)).transaction(STORE, mode).objectStore(STORE);
}

/**
 * Gives the number under which the file is kept, or null if the browser will not keep it.
 * @type {(file: OpenedFile) => Promise<number | null>}
 */
export async function keepFile(file) {
  try {
    const store = await openStore("readwrite");
    const key = Number(await resultOf(store.add(file)));
    store.delete(IDBKeyRange.upperBound(key - MAX_FILES));
    await new Promise((resolve, reject) => {
      store.transaction.oncomplete = resolve;
      store.transaction.onabort = reject;
    });
    return key;
  } catch {
    return null;
  }
}

/** @type {(key: number) => Promise<OpenedFile | undefined>} */
export const keptFile = (key) =>
  openStore("readonly")
    .then((store) => resultOf(store.get(key)))
    .catch(() => undefined);
