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

/** @type {(folder: FileSystemDirectoryEntry) => Promise<File[]>} */
async function gamesInFoldersOf(folder) {
  const reader = folder.createReader();
  const files = [];
  // A reader gives a folder's entries a few at a time.
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!entries.length) return files;
    for (const entry of entries.filter(({ isDirectory }) => isDirectory))
      files.push(...(await gamesIn(/** @type {FileSystemDirectoryEntry} */ (entry))));
  }
}

/** @type {(transfer: DataTransfer) => Promise<Source> | Source | undefined} */
function droppedSource({ items, files }) {
  const entry = items[0]?.webkitGetAsEntry();
  if (!entry?.isDirectory) return pickedSource([...files].slice(0, 1));
  const folder = /** @type {FileSystemDirectoryEntry} */ (entry);
  return gamesIn(folder).then(async (own) => ({
    name: entry.name,
    files: own.length ? own : await gamesInFoldersOf(folder),
  }));
}

/**
 * Has every screen take a file or a folder that is dropped on it.
 * @param {(source: Promise<Source> | Source) => unknown} open
 */
export function onDrop(open) {
  addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => {
    const source = event.dataTransfer && droppedSource(event.dataTransfer);
    if (!source) return;
    event.preventDefault();
    open(source);
  });
}
