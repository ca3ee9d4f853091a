// Opening a file of records. The server gets only an excerpt, to name its encoding, and any game that is opened.

import { fill, h, setTitle } from "../lib/dom.js";
import { link } from "../lib/links.js";
import { pluralize } from "../lib/format.js";
import { studyOfRecord } from "../study/replay.js";
import { icon } from "../ui/icons.js";
import { messageOf, toast, warning } from "../ui/notices.js";
import { GameTable } from "./game-table.js";
import { readRecords } from "./record-files.js";

/** @import { GameRecord } from "../lib/protocol.js" */

const PAGE = 100;
const MAX_PROBLEMS_SHOWN = 5;
/** Browsers cannot hold a string of much more than twice this. */
const MAX_FILE_MB = 256;

/**
 * A button that opens a file in `root`. Dropping a file on the page does the same.
 * @param {HTMLElement} root
 */
export function openFileButton(root) {
  const input = h("input", { type: "file", hidden: true, "aria-label": "File of records" });
  const button = h(
    "div",
    {},
    h("button", { onclick: () => input.click() }, icon("file"), "Open a file"),
    input,
  );
  const open = (/** @type {File | undefined} */ file) =>
    file && showFile(root, file, button).catch((error) => toast(messageOf(error)));
  input.onchange = async () => {
    await open(input.files?.[0]);
    input.value = "";
  };
  document.ondragover = (event) => event.preventDefault();
  document.ondrop = (event) => {
    event.preventDefault();
    if (button.isConnected) open(event.dataTransfer?.files[0]);
  };
  return button;
}

/** @type {(root: HTMLElement, file: File, button: HTMLElement) => Promise<void>} */
async function showFile(root, file, button) {
  if (file.size > MAX_FILE_MB * 2 ** 20)
    throw new Error(`${file.name} is over ${MAX_FILE_MB} MB. Split it by lines.`);
  const { records, problems } = await readRecords(new Uint8Array(await file.arrayBuffer()));
  const table = new GameTable((record) => ({
    href: "#main",
    onclick(event) {
      event.preventDefault();
      showGame(root, record, file.name);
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
  setTitle(file.name);
  fill(
    root,
    h(
      "div",
      { class: "page stack" },
      h("div", { class: "row spread" }, h("h1", {}, file.name), button),
      h(
        "p",
        { class: "muted" },
        `${pluralize(records.length, "game")} in this file. `,
        h("a", { href: link({ view: "games" }) }, "Back to the server's games"),
      ),
      complaints.length > 0 && warning(...complaints.map((text) => h("p", {}, text))),
      records.length > 0 && table.element,
    ),
  );
  if (records.length === 1 && !problems.length) await showGame(root, records[0], file.name);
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
