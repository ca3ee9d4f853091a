// The stored games that reached a position.

import { get } from "../data/requests.js";
import { fill, h } from "../lib/dom.js";
import { dateText, pluralize } from "../lib/format.js";
import { link } from "../lib/links.js";
import { select } from "../ui/fields.js";
import { messageOf } from "../ui/notices.js";

/** @import { GameRecord, Options } from "../lib/protocol.js" */

/**
 * `ply` is the position's in each game. If it `isReversed`, results are asked for as the side that waits sees them.
 * @typedef {{options: Options, ply: number, isReversed: boolean}} Place
 */

const GAMES_AT_ONCE = 10;

/** @type {Record<string, string | undefined>} */
const REVERSED = { win: "loss", draw: "draw", loss: "win" };

/** @type {(record: GameRecord, ply: number) => HTMLElement} */
const item = ({ id, players, winner, moves, started_at: at }, ply) =>
  h(
    "li",
    {},
    h("a", { href: link({ game: id, move: ply }) }, h("bdi", {}, players[1]), " v ", h("bdi", {}, players[2])),
    h("span", { class: "muted" }, [["½–½", "1–0", "0–1"][winner ?? 0], pluralize(moves.length, "move"), dateText(at)].filter(Boolean).join(" · ")),
  );

export class GamesThrough {
  #result = select([
    ["", "All results"],
    ["win", "Wins"],
    ["draw", "Draws"],
    ["loss", "Losses"],
  ]);
  #list = h("ul", { class: "small" });
  #more = h("button", { class: "compact quiet", hidden: true }, "Show more");
  /** @type {HTMLDetailsElement} */
  element = h(
    "details",
    { class: "games-through", hidden: true, ontoggle: () => this.#toggled() },
    h("summary", { class: "small" }, "Games that came here"),
    h("div", { class: "stack" }, this.#result, this.#list, this.#more, h("p", { class: "muted small" }, "Some may be mirror images.")),
  );
  /** @type {Place | null} */
  #place = null;
  /** @type {object | null} Stands for the list that is being filled. */
  #current = null;

  constructor() {
    this.#result.ariaLabel = "Result of those games";
    this.#result.className = "compact";
    this.#result.onchange = () => this.#begin();
  }

  /** @param {Place | null} place */
  offer(place) {
    this.#place = place;
    this.element.hidden = !place;
    void this.#begin();
  }

  async #toggled() {
    await this.#begin();
    if (this.element.open) this.#list.children[Math.min(2, this.#list.children.length - 1)]?.scrollIntoView({ block: "nearest" });
  }

  async #begin() {
    this.#current = {};
    fill(this.#list);
    this.#more.hidden = true;
    if (this.#place && this.element.open) await this.#add(this.#place);
  }

  /** @type {(place: Place, before?: string) => Promise<void>} */
  async #add(place, before) {
    const mine = (this.#current = {});
    const result = place.isReversed ? REVERSED[this.#result.value] : this.#result.value;
    try {
      /** @type {{games: GameRecord[], next: string | null}} */
      const { games, next } = await get("explorer/games", { ...place.options, result, before, limit: GAMES_AT_ONCE });
      if (mine !== this.#current) return;
      this.#list.append(...games.map((record) => item(record, place.ply)));
      if (!this.#list.firstChild) fill(this.#list, h("li", { class: "muted" }, "There are none."));
      this.#more.hidden = !next;
      this.#more.onclick = () => this.#add(place, next ?? undefined);
    } catch (error) {
      if (mine === this.#current) fill(this.#list, h("li", {}, messageOf(error)));
    }
  }
}
