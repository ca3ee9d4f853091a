// The games of the files that were last opened, kept in the browser so that a reload finds them again.

import { browserStore } from "../lib/storage.js";

/** @import { FoundRecords } from "./record-files.js" */

/** @typedef {FoundRecords & {key: string, name: string, copies: number}} OpenedFile */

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
  request.onupgradeneeded = () => request.result.createObjectStore(STORE);
  return (await resultOf(request)).transaction(STORE, mode).objectStore(STORE);
}

/**
 * Names a file by its games, so that its address means the same games in every browser. The page may be served over
 * plain HTTP, where the browser's own digests are withheld, so this is 64-bit FNV-1a on two 32-bit halves.
 * @param {Iterable<string>} games
 */
export function keyOf(games) {
  let [high, low] = [0xcbf29ce4, 0x84222325];
  for (const game of games) {
    for (let at = 0; at < game.length; at++) {
      low = (low ^ game.charCodeAt(at)) >>> 0;
      const product = low * 0x1b3;
      high = (Math.imul(high, 0x1b3) + (low << 8) + Math.floor(product / 2 ** 32)) >>> 0;
      low = product >>> 0;
    }
  }
  return [high, low].map((half) => half.toString(16).padStart(8, "0")).join("");
}

/**
 * Keeps a file in place of the oldest, and says whether the browser took it.
 * @type {(file: OpenedFile) => Promise<boolean>}
 */
export async function keepFile(file) {
  try {
    const latest = [...new Set([file.key, ...(browserStore.get("files") ?? [])])].slice(0, MAX_FILES);
    const store = await openStore("readwrite");
    for (const key of await resultOf(store.getAllKeys())) if (!latest.includes(key)) store.delete(key);
    store.put(file, file.key);
    await new Promise((resolve, reject) => {
      store.transaction.oncomplete = resolve;
      store.transaction.onabort = reject;
    });
    browserStore.set("files", latest);
    return true;
  } catch {
    return false;
  }
}

/** @type {(key: string) => Promise<OpenedFile | undefined>} */
export const keptFile = (key) =>
  openStore("readonly")
    .then((store) => resultOf(store.get(key)))
    .catch(() => undefined);
