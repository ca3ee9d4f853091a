import { h, refill } from "../lib/dom.js";
import { PLAYERS } from "../lib/protocol.js";
import { badge } from "../ui/icons.js";
import { SeatClocks } from "./clocks.js";
import { symbolsOf } from "./status.js";
import { tally } from "./tally.js";

/** @import { Player } from "../board/snapshot.js" */
/** @import { Update } from "../lib/protocol.js" */

const KINDS = { agent: "agent", human: "person", builtin: "built-in" };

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

  /** @type {(update: Update, isMine: boolean) => void} */
  show(update, isMine) {
    const { player } = this;
    const info = update.players[player];
    const wins = update.match_scores[player];
    const needed = update.settings.first_to;
    const toMove = update.status === "playing" && update.current_turn === player;
    const kind = info && (isMine ? "you" : KINDS[info.kind]);
    const role = !info ? "free" : !info.connected ? "away" : toMove ? "▸ to move" : kind;
    this.element.classList.toggle("to-move", toMove);
    this.element.classList.toggle("vacant", !info);
    const symbol = symbolsOf(update)[player];
    refill(this.#symbol, symbol, () => badge(player, symbol));
    refill(this.#name, info?.name, () => h("bdi", { title: info?.name }, info?.name ?? `Seat ${player}`));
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

  /** @type {(update: Update, mine: readonly Player[], receivedAt: number) => void} */
  show(update, mine, receivedAt) {
    for (const card of this.#cards) card.show(update, mine.length === 1 && mine[0] === card.player);
    const tick = () => this.#cards.forEach((card) => card.tick(update, performance.now() - receivedAt));
    this.stop();
    tick();
    if (update.awaiting) this.#timer = setInterval(tick, 50);
  }

  stop() {
    clearInterval(this.#timer);
  }
}
