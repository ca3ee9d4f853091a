// Opening games from the user's disk. Of records, the server gets only an excerpt, to name the encoding, and any
// game that is opened. A terminal log is sent whole.

import { fill, h, setTitle } from "../lib/dom.js";
import { link } from "../lib/links.js";
import { pluralize } from "../lib/format.js";
import { studyOfRecord } from "../study/replay.js";
import { icon } from "../ui/icons.js";
import { messageOf, toast, warning } from "../ui/notices.js";
import { GameTable } from "./game-table.js";
import { readRecords } from "./record-files.js";
import { GAMES_FILE, droppedSource, pickedSource } from "./sources.js";

/** @import { Attributes } from "../lib/dom.js" */
/** @import { GameRecord } from "../lib/protocol.js" */
/** @import { Source } from "./sources.js" */

const PAGE = 100;
const MAX_PROBLEMS_SHOWN = 5;

/**
 * Buttons that open a file or a run's folder in `root`. Dropping one on the page does the same.
 * @param {HTMLElement} root
 */
export function openFileButtons(root) {
  /** @type {(source: Promise<Source> | Source | undefined) => Promise<void>} */
  const open = async (source) => {
    try {
      if (source) await showFiles(root, await source, buttons);
    } catch (error) {
      toast(messageOf(error));
    }
  };
  /** @type {(label: string, attributes: Attributes) => HTMLElement[]} */
  const picker = (label, attributes) => {
    const input = h("input", { type: "file", hidden: true, ...attributes });
    input.onchange = async () => {
      await open(pickedSource([...(input.files ?? [])]));
      input.value = "";
    };
    return [h("button", { onclick: () => input.click() }, icon("file"), label), input];
  };
  const buttons = h(
    "div",
    { class: "row" },
    picker("Open a file", { "aria-label": "File of records" }),
    picker("Open a folder", { "aria-label": "Folder of a run", webkitdirectory: true }),
  );
  document.ondragover = (event) => event.preventDefault();
  document.ondrop = (event) => {
    event.preventDefault();
    if (buttons.isConnected && event.dataTransfer) open(droppedSource(event.dataTransfer));
  };
  return buttons;
}

/** @type {(root: HTMLElement, source: Source, buttons: HTMLElement) => Promise<void>} */
async function showFiles(root, { name, files }, buttons) {
  if (!files.length) throw new Error(`${name} holds no ${GAMES_FILE}.`);
  const found = await Promise.all(files.map(readRecords));
  const records = found.flatMap((part) => part.records);
  const problems = found.flatMap((part) => part.problems);
  const table = new GameTable((record) => ({
    href: "#main",
    onclick(event) {
      event.preventDefault();
      showGame(root, record, name);
    },
  }));
  /** @type {(from: number) => void} */
  const addPage = (from) =>
    table.add(
      records.slice(from, from + PAGE),
      from + PAGE < records.length ? () => addPage(from + PAGE) : null,
    );
  addPage(0);
  const unshown = problems.length - MAX_PROBLEMS_SHOWN;
  const complaints = [...problems.slice(0, MAX_PROBLEMS_SHOWN), ...(unshown > 0 ? [`And ${unshown} more.`] : [])];
  setTitle(name);
  fill(
    root,
    h(
      "div",
      { class: "page stack" },
      h("div", { class: "row spread" }, h("h1", {}, name), buttons),
      h(
        "p",
        { class: "muted" },
        `${pluralize(records.length, "game")} here. `,
        h("a", { href: link({ view: "games" }) }, "Back to the server's games"),
      ),
      complaints.length > 0 && warning(...complaints.map((text) => h("p", {}, text))),
      records.length > 0 && table.element,
    ),
  );
  if (records.length === 1 && !problems.length) await showGame(root, records[0], name);
}

/**
 * Shows a game in place of the list, to which the browser's Back button returns.
 * @type {(root: HTMLElement, record: GameRecord, title: string) => Promise<void>}
 */
async function showGame(root, record, title) {
  const list = root.firstElementChild;
  const study = await studyOfRecord(record).catch((error) => toast(messageOf(error)));
  if (!study) return;
  if (root.firstElementChild !== list) return study.close();
  history.pushState(null, "");
  const back = () => {
    study.close();
    setTitle(title);
    fill(root, list);
  };
  addEventListener("popstate", back, { once: true });
  fill(root, study.element);
  scrollTo(0, 0);
  study.start();
}
