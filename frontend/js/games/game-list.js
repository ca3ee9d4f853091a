// A list of games under its filter, whether they are the server's or a file's.

import { Feed, load } from "../data/feed.js";
import { fill, h } from "../lib/dom.js";
import { pluralize } from "../lib/format.js";
import { link } from "../lib/links.js";
import { variantCalled } from "../lib/variants.js";
import { AddressReader } from "../ui/address-reader.js";
import { field } from "../ui/fields.js";
import { NameField } from "../ui/name-field.js";
import { emptyState, messageOf, retryButton, toast } from "../ui/notices.js";
import { VariantPicker } from "../ui/variant-picker.js";
import { ResultSelect } from "./filter.js";
import { GameTable } from "./game-table.js";

/** @import { GameRecord, Options } from "../lib/protocol.js" */
/** @import { Filter } from "./filter.js" */

/** @typedef {{games: GameRecord[], next: string | null, total: number, isCountCut?: boolean}} Page */

/**
 * Where the games are.
 * @typedef {object} Library
 * @property {Options} address That of the list, without a filter.
 * @property {(text: string) => Promise<string[]>} players Those whom a search for `text` finds.
 * @property {(filter: Filter, from?: string) => Promise<Page>} page `from` is the `next` of the page before.
 * @property {(record: GameRecord) => string} linkTo
 * @property {() => HTMLElement} whenEmpty
 */

const TYPING_MS = 300;

/** What an address may say for a result, and for a box that is ticked or not. */
const RESULTS = new Map(Object.entries({ win: "win", won: "win", draw: "draw", drawn: "draw", loss: "loss", lost: "loss" }));
const FLAGS = new Map(Object.entries({ 1: true, true: true, 0: false, false: false }));

export class GameList {
  /** The address that it last gave the page. */
  address = "";
  #library;
  #texts;
  #names;
  #result;
  #variant;
  #empty;
  #versionField;
  #results = h("div", { class: "stack" });
  /** @type {Feed<[Filter, Page]>} */
  #feed = new Feed(([filter, page]) => this.#show(filter, page), {
    onFailure: (error) =>
      fill(
        this.#results,
        emptyState(
          "The games cannot be listed",
          messageOf(error),
          retryButton(() => this.search()),
        ),
      ),
  });
  #typing = 0;

  /**
   * @param {Library} library
   * @param {URLSearchParams} query
   */
  constructor(library, query) {
    this.#library = library;
    const [player, opponent, version, league, room] = ["player", "opponent", "version", "league", "room"].map(
      (name) =>
        h("input", { type: "search", value: query.get(name), placeholder: "Any", autocomplete: "off" }),
    );
    this.#texts = { player, opponent, version, league, room };
    this.#names = [new NameField("Player", player), new NameField("Opponent", opponent)];
    const address = new AddressReader(query);
    const hasPlayer = Boolean(player.value.trim());
    if (!hasPlayer) for (const key of ["result", "version"]) address.leaveOut(key, "it needs a player");
    this.#result = new ResultSelect(hasPlayer ? address.choice("result", (text) => RESULTS.get(text)) : null);
    this.#variant = new VariantPicker(address.choice("variant", variantCalled), { any: true });
    this.#empty = h("input", { type: "checkbox", checked: address.choice("empty", (text) => FLAGS.get(text)) });
    this.#versionField = field("Version", version);
    const oninput = () => {
      fill(address.notice);
      clearTimeout(this.#typing);
      this.#typing = setTimeout(() => this.element.isConnected && this.search(), TYPING_MS);
      this.#read();
    };
    const filters = h(
      "div",
      { class: "filters", role: "search", oninput },
      this.#names.map(({ element }) => element),
      field("Result", this.#result.element),
      field("League", league),
      this.#versionField,
      field("Room", room),
      this.#variant.element,
      h("label", { class: "row small" }, this.#empty, "Also games with no moves"),
    );
    this.element = h("div", { class: "stack" }, filters, address.notice, this.#results);
  }

  /** What the form asks for. Fields that need a player are emptied while there is none. */
  #read() {
    const { player, version, league } = this.#texts;
    const name = player.value.trim();
    if (!name) version.value = "";
    const isWanted = name && (league.value || version.value || version === document.activeElement);
    this.#versionField.hidden = !isWanted;
    const typed = Object.entries(this.#texts).map(([key, input]) => [key, input.value.trim()]);
    return {
      ...Object.fromEntries(typed),
      result: this.#result.valueFor(name),
      variant: this.#variant.value,
    };
  }

  /** Lists the games that the form asks for, and keeps that in the address. */
  async search() {
    if (!this.#variant.check()) return;
    const typed = this.#read();
    this.address = link({ ...this.#library.address, ...typed, empty: this.#empty.checked ? 1 : null });
    history.replaceState(history.state, "", this.address);
    await this.#feed.follow(async () => {
      const [player, opponent] = await Promise.all(this.#names.map((name) => name.resolve(this.#library)));
      const filter = { ...typed, player, opponent, has_moves: !this.#empty.checked };
      return [filter, await this.#library.page(filter)];
    });
  }

  /** @type {(filter: Filter, page: Page) => void} */
  #show(filter, page) {
    const table = new GameTable(this.#library.linkTo);
    /** @type {(page: Page) => void} */
    const add = ({ games, next }) => {
      const more = () =>
        load(() => this.#library.page(filter, next ?? "")).then(add, (error) => toast(messageOf(error)));
      table.add(games, next === null ? null : more);
    };
    add(page);
    const count = `${pluralize(page.total, "game")}${page.isCountCut ? " or more" : ""}`;
    const isFiltered = Object.values(filter).some((value) => typeof value === "string" && value);
    if (page.total)
      fill(this.#results, h("p", { class: "muted small", role: "status" }, count), table.element);
    else if (!isFiltered) fill(this.#results, this.#library.whenEmpty());
    else
      fill(
        this.#results,
        emptyState("No game matches", "A player, a league or a room must be named in full.", ...this.#offers()),
      );
  }

  /** A button for each name that may be meant. A browser's own suggestions leave out those that are spelled otherwise. */
  #offers() {
    return this.#names.flatMap(({ input, candidates }) =>
      candidates.map((name) => {
        const onclick = () => {
          input.value = name;
          input.dispatchEvent(new Event("input", { bubbles: true }));
        };
        return h("button", { onclick }, h("bdi", {}, name));
      }),
    );
  }
}
