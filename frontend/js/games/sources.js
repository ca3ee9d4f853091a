// What the user picks or drops: a file, a run's folder, or a folder of runs.

/** @typedef {{name: string, files: File[]}} Source */

export const GAMES_FILE = "games.jsonl";

/**
 * A folder's own games, or else those of the folders in it.
 * @type {(files: File[]) => Source | undefined}
 */
export function pickedSource(files) {
  const [first] = files;
  if (!first?.webkitRelativePath) return first && { name: first.name, files };
  const atDepth = (/** @type {number} */ depth) =>
    files.filter((file) => file.name === GAMES_FILE && file.webkitRelativePath.split("/").length === depth + 1);
  return { name: first.webkitRelativePath.split("/")[0], files: atDepth(1).length ? atDepth(1) : atDepth(2) };
}

/** @type {(folder: FileSystemDirectoryEntry) => Promise<File[]>} */
const gamesIn = (folder) =>
  new Promise((resolve) => {
    const none = () => resolve([]);
    const read = (/** @type {FileSystemEntry} */ entry) =>
      /** @type {FileSystemFileEntry} */ (entry).file((file) => resolve([file]), none);
    folder.getFile(GAMES_FILE, {}, read, none);
  });

/** @type {(transfer: DataTransfer) => Promise<Source> | Source | undefined} A folder must be a run's own. */
export function droppedSource({ items, files }) {
  const entry = items[0]?.webkitGetAsEntry();
  if (!entry?.isDirectory) return pickedSource([...files].slice(0, 1));
  return gamesIn(/** @type {FileSystemDirectoryEntry} */ (entry)).then((found) => ({ name: entry.name, files: found }));
}
