// Opening games from the user's disk.

import { h } from "../lib/dom.js";
import { keepAddress, link } from "../lib/links.js";
import { icon } from "../ui/icons.js";
import { clearToast, messageOf, standingToast, toast } from "../ui/notices.js";
import { keepFile, keyOf } from "./file-cache.js";
import { FileScreen, fileAddress } from "./file-screen.js";
import { GAMES_FILE, pickedSource } from "./picks.js";
import { readRecords } from "./record-files.js";

/** @import { Attributes } from "../lib/dom.js" */
/** @import { OpenedFile } from "./file-cache.js" */
/** @import { Source } from "./picks.js" */

/** After this long, the user is told that a file is being read. */
const SLOW_MS = 500;

/**
 * Reads what was picked or dropped, and goes to its games.
 * @type {(root: HTMLElement, source: Promise<Source> | Source) => Promise<void>}
 */
export async function openSource(root, source) {
  try {
    const slow = setTimeout(() => standingToast("Reading the games…"), SLOW_MS);
    const file = await Promise.resolve(source)
      .then(readSource)
      .finally(() => {
        clearTimeout(slow);
        clearToast();
      });
    const isOneGame = file.records.length === 1 && !file.problems.length;
    // An address that someone sent may be of this very file.
    const wasAskedFor = new URLSearchParams(location.search).get("file") === file.key;
    const address = wasAskedFor ? location.href : link({ ...fileAddress(file), open: isOneGame ? 1 : null });
    const isKept = await keepFile(file);
    keepAddress();
    if (isKept) return wasAskedFor ? location.reload() : location.assign(address);
    history.replaceState(null, "", address);
    await new FileScreen(root, file, openFileButtons(root)).showAddress();
  } catch (error) {
    toast(messageOf(error));
  }
}

/**
 * Buttons that open a file or a run's folder in `root`.
 * @param {HTMLElement} root
 */
export function openFileButtons(root) {
  /** @type {(label: string, attributes: Attributes) => HTMLElement[]} */
  const picker = (label, attributes) => {
    const input = h("input", { type: "file", hidden: true, ...attributes });
    input.onchange = async () => {
      const source = pickedSource([...(input.files ?? [])]);
      if (source) await openSource(root, source);
      input.value = "";
    };
    return [h("button", { class: "compact", onclick: () => input.click() }, icon("file"), label), input];
  };
  return h(
    "div",
    { class: "row" },
    picker("Open a file", { "aria-label": "File of records" }),
    picker("Open a folder", { "aria-label": "Folder of a run", webkitdirectory: true }),
  );
}

/** @type {(files: File[]) => Promise<import("./record-files.js").FoundRecords[]>} */
async function readEach(files) {
  if (files.length === 1) return [await readRecords(files[0])];
  const parts = [];
  // One at a time, since the server holds only so much at once.
  for (const [index, file] of files.entries()) {
    const part = await readRecords(file).catch((error) => ({ records: [], problems: [messageOf(error)] }));
    const place = file.webkitRelativePath || `File ${index + 1}`;
    parts.push({ ...part, problems: part.problems.map((problem) => `${place}: ${problem}`) });
  }
  return parts;
}

/** @type {(source: Source) => Promise<OpenedFile>} */
async function readSource({ name, files }) {
  if (!files.length) throw new Error(`The folder ${name} holds no ${GAMES_FILE}.`);
  const parts = await readEach(files);
  const all = parts.flatMap((part) => part.records);
  const distinct = new Map(all.map((record) => [JSON.stringify([record.id, record.players, record.moves]), record]));
  return {
    key: keyOf(distinct.keys()),
    name,
    records: [...distinct.values()],
    copies: all.length - distinct.size,
    problems: parts.flatMap((part) => part.problems),
  };
}
