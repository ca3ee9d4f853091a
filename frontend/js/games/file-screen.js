// An opened file: its list of games, or in its place the one that the address names.

import { fill, h, setTitle } from "../lib/dom.js";
import { pluralize } from "../lib/format.js";
import { link } from "../lib/links.js";
import { studyOfRecord } from "../study/replay.js";
import { emptyState, messageOf, toast, warning } from "../ui/notices.js";
import { matches } from "./filter.js";
import { GameList } from "./game-list.js";
import { findNames } from "./name-search.js";

/** @import { Study } from "../study/study.js" */
/** @import { OpenedFile } from "./file-cache.js" */
/** @import { Library } from "./game-list.js" */

const PAGE = 100;
const MAX_PROBLEMS_SHOWN = 5;
const MAX_SUGGESTIONS = 20;

/** @type {(file: OpenedFile) => import("../lib/protocol.js").Options} Its list, with every game on it. */
export const fileAddress = ({ key }) => ({ view: "games", file: key, empty: 1 });

/** @type {(file: OpenedFile) => Library} */
function libraryOf({ key, records }) {
  const names = [...new Set(records.flatMap(({ players }) => Object.values(players)))];
  names.sort((a, b) => a.length - b.length);
  const address = { view: "games", file: key };
  return {
    address,
    players: async (text) => findNames(names, text).slice(0, MAX_SUGGESTIONS),
    async page(filter, from = "0") {
      const found = records.filter((record) => matches(record, filter));
      const end = Number(from) + PAGE;
      return { games: found.slice(Number(from), end), next: end < found.length ? `${end}` : null, total: found.length };
    },
    linkTo: (record) => link({ ...address, open: records.indexOf(record) + 1 }),
    whenEmpty: () => emptyState("No games to list", "This file holds no game with a move in it."),
  };
}

export class FileScreen {
  #root;
  #file;
  #library;
  #head;
  /** @type {GameList | undefined} */
  #list;
  /** @type {Study | undefined} */
  #study;

  /**
   * @param {HTMLElement} root
   * @param {OpenedFile} file
   * @param {HTMLElement} buttons They open another.
   */
  constructor(root, file, buttons) {
    this.#root = root;
    this.#file = file;
    this.#library = libraryOf(file);
    const { name, records, problems, copies } = file;
    const unshown = problems.length - MAX_PROBLEMS_SHOWN;
    const complaints = [...problems.slice(0, MAX_PROBLEMS_SHOWN), ...(unshown > 0 ? [`And ${unshown} more.`] : [])];
    this.#head = [
      h("div", { class: "row spread" }, h("h1", {}, name), buttons),
      h(
        "p",
        { class: "muted" },
        `${pluralize(records.length, "game")} here`,
        copies ? `, without ${pluralize(copies, "duplicate")}. ` : ". ",
        h("a", { href: link({ view: "games" }) }, "Back to the server's games"),
      ),
      complaints.length > 0 && warning(...complaints.map((text) => h("p", {}, text))),
    ];
    onpopstate = () => this.showAddress();
    root.onclick = (event) => this.#followLink(event);
  }

  /**
   * A link within the file is followed in place, since the browser may not have kept the file.
   * @param {MouseEvent} event
   */
  #followLink(event) {
    const anchor = event.target instanceof Element ? event.target.closest("a") : null;
    const isOwn = anchor && new URLSearchParams(anchor.search).get("file") === this.#file.key;
    if (!isOwn || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    history.pushState(null, "", anchor.href);
    void this.showAddress();
  }

  async showAddress() {
    const { search } = location;
    const query = new URLSearchParams(search);
    const number = Number(query.get("open"));
    const record = this.#file.records[number - 1];
    this.#study?.close();
    const study =
      record &&
      (await studyOfRecord(record, query, fileAddress(this.#file), number).catch((error) => toast(messageOf(error))));
    if (search !== location.search) return study?.close();
    this.#study = study || undefined;
    if (!study) return this.#showList(query);
    fill(this.#root, study.element);
    scrollTo(0, 0);
    study.start();
  }

  /**
   * The list that was left is shown again as it was.
   * @param {URLSearchParams} query
   */
  async #showList(query) {
    const left = this.#list?.address === `/${location.search}` ? this.#list : null;
    this.#list = left ?? new GameList(this.#library, query);
    setTitle(this.#file.name);
    fill(this.#root, h("div", { class: "page wide stack" }, this.#head, this.#list.element));
    if (!left) await this.#list.search();
  }
}
