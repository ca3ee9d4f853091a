// Opening games from the user's disk.

import { fill, h, setTitle } from "../lib/dom.js";
import { keepAddress, link } from "../lib/links.js";
import { pluralize } from "../lib/format.js";
import { PLAYERS, other } from "../lib/protocol.js";
import { studyOfRecord } from "../study/replay.js";
import { field } from "../ui/fields.js";
import { icon } from "../ui/icons.js";
import { clearToast, messageOf, standingToast, toast, warning } from "../ui/notices.js";
import { keepFile, keptFile } from "./file-cache.js";
import { GameTable, resultSelect } from "./game-table.js";
import { readRecords } from "./record-files.js";
import { GAMES_FILE, droppedSource, pickedSource } from "./sources.js";

/** @import { Attributes } from "../lib/dom.js" */
/** @import { GameRecord } from "../lib/protocol.js" */
/** @import { Study } from "../study/study.js" */
/** @import { OpenedFile } from "./file-cache.js" */
/** @import { Source } from "./sources.js" */

const PAGE = 100;
/** After this long, the user is told that a file is being read. */
const SLOW_MS = 500;
const MAX_PROBLEMS_SHOWN = 5;

/**
 * Buttons that open a file or a run's folder in `root`. Dropping one on the page does the same.
 * @param {HTMLElement} root
 */
export function openFileButtons(root) {
  /** @type {(source: Promise<Source> | Source | undefined) => Promise<void>} */
  const open = async (source) => {
    try {
      if (!source) return;
      const picked = await source;
      const slow = setTimeout(() => standingToast("Reading the games…"), SLOW_MS);
      const file = await readSource(picked).finally(() => {
        clearTimeout(slow);
        clearToast();
      });
      const isOneGame = file.records.length === 1 && !file.problems.length;
      const key = await keepFile(file);
      keepAddress();
      history.replaceState(null, "", link({ view: "games", file: key }));
      const screen = new FileScreen(root, file, key, buttons);
      await (isOneGame ? screen.open(0) : screen.showAddress());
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

/**
 * Shows the file that the browser keeps under `key`, and says whether it still has it.
 * @type {(root: HTMLElement, key: number) => Promise<boolean>}
 */
export async function reopenFile(root, key) {
  const file = await keptFile(key);
  if (file) await new FileScreen(root, file, key, openFileButtons(root)).showAddress();
  return Boolean(file);
}

/** @type {(source: Source) => Promise<OpenedFile>} */
async function readSource({ name, files }) {
  if (!files.length) throw new Error(`The folder ${name} holds no ${GAMES_FILE}.`);
  if (files.length === 1) return { name, ...(await readRecords(files[0])) };
  const found = [];
  // One at a time, since the server holds only so much at once.
  for (const [index, file] of files.entries()) {
    const part = await readRecords(file).catch((error) => ({ records: [], problems: [messageOf(error)] }));
    const place = file.webkitRelativePath || `File ${index + 1}`;
    found.push({ ...part, problems: part.problems.map((problem) => `${place}: ${problem}`) });
  }
  return {
    name,
    records: found.flatMap((part) => part.records),
    problems: found.flatMap((part) => part.problems),
  };
}

/**
 * Whether a game had a player and an opponent whose names hold these texts, with this result for the player.
 * @type {(record: GameRecord, player: string, opponent: string, result: string) => boolean}
 */
const matches = ({ players, winner }, player, opponent, result) =>
  PLAYERS.some(
    (seat) =>
      players[seat].toLowerCase().includes(player) &&
      players[other(seat)].toLowerCase().includes(opponent) &&
      (!result || winner === { win: seat, draw: 0, loss: other(seat) }[result]),
  );

/** A file's list of games, or in its place the one that the address names. */
class FileScreen {
  #root;
  #file;
  #key;
  #list;
  #results = h("div", { class: "stack" });
  /** @type {Study | undefined} */
  #study;

  /**
   * @param {HTMLElement} root
   * @param {OpenedFile} file
   * @param {number | null} key
   * @param {HTMLElement} buttons
   */
  constructor(root, file, key, buttons) {
    this.#root = root;
    this.#file = file;
    this.#key = key;
    const { name, records, problems } = file;
    const unshown = problems.length - MAX_PROBLEMS_SHOWN;
    const complaints = [
      ...problems.slice(0, MAX_PROBLEMS_SHOWN),
      ...(unshown > 0 ? [`And ${unshown} more.`] : []),
    ];
    const [player, opponent] = [1, 2].map(() =>
      h("input", { type: "search", placeholder: "Any", autocomplete: "off" }),
    );
    const result = resultSelect();
    const typed = (/** @type {HTMLInputElement} */ input) => input.value.trim().toLowerCase();
    const oninput = () => this.#filter(typed(player), typed(opponent), result.value);
    const fields = [field("Player", player), field("Opponent", opponent), field("Result", result)];
    this.#list = h(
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
      records.length > 0 && [h("div", { class: "filters", role: "search", oninput }, fields), this.#results],
    );
    oninput();
    onpopstate = () => this.showAddress();
  }

  /** @type {(player: string, opponent: string, result: string) => void} */
  #filter(player, opponent, result) {
    const { records } = this.#file;
    const found = records.filter((record) => matches(record, player, opponent, result));
    const table = new GameTable((record) => ({
      href: "#main",
      onclick: (event) => {
        event.preventDefault();
        this.open(records.indexOf(record));
      },
    }));
    /** @type {(from: number) => void} */
    const addPage = (from) =>
      table.add(
        found.slice(from, from + PAGE),
        from + PAGE < found.length ? () => addPage(from + PAGE) : null,
      );
    addPage(0);
    const count = found.length < records.length && `${pluralize(found.length, "game")} found.`;
    fill(
      this.#results,
      h("p", { class: "muted small slot", role: "status" }, count),
      found.length > 0 && table.element,
    );
  }

  /** @param {number} index */
  #addressOf(index) {
    return { view: "games", file: this.#key, open: index + 1 };
  }

  /**
   * Shows a game in place of the list, to which the browser's Back button returns.
   * @param {number} index
   */
  open(index) {
    history.pushState(null, "", link(this.#addressOf(index)));
    return this.showAddress();
  }

  async showAddress() {
    const { search } = location;
    const query = new URLSearchParams(search);
    const index = Number(query.get("open")) - 1;
    const record = this.#file.records[index];
    this.#study?.close();
    const study =
      record &&
      (await studyOfRecord(record, query, this.#addressOf(index)).catch((error) => toast(messageOf(error))));
    if (search !== location.search) return study?.close();
    this.#study = study || undefined;
    fill(this.#root, study ? study.element : this.#list);
    if (!study) return setTitle(this.#file.name);
    scrollTo(0, 0);
    study.start();
  }
}
