// The explorer beside a board, with the choice of whose games it shows.

import { get } from "../data/requests.js";
import { leaguePath } from "../league/model.js";
import { server } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { bidiIsolate } from "../lib/format.js";
import { field, select } from "../ui/fields.js";
import { NameField } from "../ui/name-field.js";
import { messageOf, toast } from "../ui/notices.js";
import { Explorer, SIDES, sideIn } from "./explorer.js";

/** @import { Cell } from "../board/snapshot.js" */
/** @import { Options } from "../lib/protocol.js" */
/** @import { GameTree } from "../replay/game-tree.js" */

const TYPING_MS = 300;

const storedNames = { players: async (/** @type {string} */ search) => (await get("players", { search })).players };

export class ExplorerCard {
  #tree;
  #explorer;
  #onChange;
  #league;
  #side;
  #name = new NameField("Player", h("input", { class: "compact", placeholder: "Anyone", autocomplete: "off" }));
  #player;
  #hasBegun = false;
  #typing = 0;

  /**
   * @param {GameTree} tree
   * @param {URLSearchParams | undefined} query It has the first choices. Without one the card begins closed.
   * @param {{onPlay: (move: Cell) => void, onPreview: (moves: Cell[]) => void, onChange: () => void}} events
   */
  constructor(tree, query, { onPlay, onPreview, onChange }) {
    this.#tree = tree;
    this.#onChange = onChange;
    this.#explorer = new Explorer(onPlay, onPreview);
    const league = query?.get("league");
    this.#league = select([["", "All games"]]);
    if (league) this.#league.add(new Option(league, league, true, true));
    this.#side = select(SIDES, sideIn(query));
    this.#player = this.#name.input.value = query?.get("player") ?? "";
    for (const choice of [this.#league, this.#side]) {
      choice.className = "compact";
      choice.onchange = onChange;
    }
    this.#side.ariaLabel = "That player's side";
    this.#name.input.oninput = () => {
      clearTimeout(this.#typing);
      this.#typing = setTimeout(() => this.#takeName(), TYPING_MS);
    };
    const choices = h("div", { class: "explorer-choices" }, field("League", this.#league), this.#name.element, this.#side);
    /** @type {HTMLDetailsElement} */
    this.element = h(
      "details",
      { class: "card explorer-card", open: Boolean(query), hidden: !server.store, ontoggle: () => this.show() },
      h("summary", {}, "Openings"),
      h("div", { class: "stack" }, choices, this.#explorer.element),
    );
  }

  /** @returns {Options} The choices, as an address has them. */
  get address() {
    return { league: this.#league.value, player: this.#player, side: this.#player && this.#side.value };
  }

  /** Follows the tree's cursor, while the card is open. */
  show() {
    this.#side.hidden = !this.#player;
    if (!this.element.open || this.element.hidden || !this.element.isConnected) return this.#explorer.stop();
    this.#explorer.show(this.#tree, { league: this.#league.value, player: this.#player || null, side: this.#side.value });
    if (this.#hasBegun) return;
    this.#hasBegun = true;
    this.#listLeagues().catch((error) => toast(messageOf(error)));
    if (this.#player) void this.#takeName();
  }

  close() {
    clearTimeout(this.#typing);
    this.#explorer.stop();
  }

  async #listLeagues() {
    const typed = this.#league.value;
    // If that one is private, this asks for the key that the list needs too.
    const named = typed ? await get(leaguePath(typed), { limit: 1 }).catch(() => null) : null;
    /** @type {{leagues: {name: string}[]}} */
    const { leagues } = await get("leagues");
    this.#league.length = 1;
    for (const { name } of leagues) this.#league.add(new Option(name, name, false, name === named?.name));
    if (typed && !named) toast(`There is no league ${bidiIsolate(typed)} to show, so these are all the games.`);
    if (this.#league.value !== typed && this.element.isConnected) this.#onChange();
  }

  async #takeName() {
    const typed = this.#name.input.value;
    const name = await this.#name.resolve(storedNames).catch(() => typed.trim());
    if (typed !== this.#name.input.value || name === this.#player || !this.element.isConnected) return;
    this.#player = name;
    this.#onChange();
  }
}
