import { h, refill } from "../lib/dom.js";
import { PLAYERS } from "../lib/protocol.js";
import { badge } from "../ui/icons.js";
import { SeatClocks } from "./clocks.js";
import { tally } from "./tally.js";

/** @import { Player } from "../board/snapshot.js" */
/** @import { Update } from "../lib/protocol.js" */
/** @import { Side, Sides } from "./account.js" */

/** One seat: its symbol, name, score and clocks. */
class SeatCard {
  #symbol = h("div", { class: "seat-symbol" });
  #name = h("div", { class: "seat-name" });
  #role = h("span");
  #tally = h("div", { class: "seat-tally" });
  #score = h("div", { class: "seat-score" });
  #clocks;

  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.#clocks = new SeatClocks(player);
    const { move, bank, bar } = this.#clocks;
    const detail = h("div", { class: "seat-detail" }, this.#role, move);
    const parts = [this.#symbol, this.#name, detail, this.#tally, bank, this.#score, bar];
    this.element = h(
      "div",
      { class: `seat card p${player}`, role: "group", "aria-label": `Player ${player}` },
      parts,
    );
  }

  /** @type {(update: Update, side: Side) => void} */
  show(update, { presence, name, symbol, role }) {
    const { player } = this;
    const wins = update.match_scores[player];
    const needed = update.settings.first_to;
    const toMove = update.status === "playing" && update.current_turn === player;
    this.element.classList.toggle("to-move", toMove);
    this.element.classList.toggle("vacant", presence === "gone" || presence === "free");
    refill(this.#symbol, symbol, () => badge(player, symbol));
    refill(this.#name, name, () => h("bdi", {}, name));
    refill(this.#role, role, () => role);
    refill(this.#tally, [wins, needed], () => tally(wins, needed));
    refill(this.#score, wins, () => wins);
  }

  /** @type {(update: Update, sinceUpdate: number) => void} */
  tick(update, sinceUpdate) {
    this.#clocks.show(update, sinceUpdate);
  }
}

/** Both seats. Their clocks run on between updates. */
export class Scoreboard {
  #cards = PLAYERS.map((player) => new SeatCard(player));
  element = h(
    "div",
    { class: "scoreboard" },
    this.#cards.map((card) => card.element),
  );
  #timer = 0;

  /** @type {(update: Update, sides: Sides, receivedAt: number) => void} */
  show(update, sides, receivedAt) {
    for (const card of this.#cards) card.show(update, sides[card.player]);
    const tick = () => this.#cards.forEach((card) => card.tick(update, performance.now() - receivedAt));
    this.stop();
    tick();
    if (update.awaiting) this.#timer = setInterval(tick, 50);
  }

  stop() {
    clearInterval(this.#timer);
  }
}
