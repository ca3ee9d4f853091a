import { h, refill } from "../lib/dom.js";
import { PLAYERS } from "../lib/protocol.js";
import { badge } from "../ui/icons.js";
import { symbolsOf } from "./status.js";
import { tally } from "./tally.js";

/** @import { Player } from "../board/snapshot.js" */
/** @import { Update } from "../lib/protocol.js" */

const KINDS = { agent: "agent", human: "person", builtin: "built-in" };

/** @type {(ms: number, round: (seconds: number) => number) => string} */
function clockText(ms, round) {
  if (ms < 9950) return (ms / 1000).toFixed(1);
  const seconds = round(ms / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** One seat: its symbol, name, score and clock. */
class SeatCard {
  #symbol = h("div", { class: "seat-symbol" });
  #name = h("div", { class: "seat-name" });
  #role = h("span");
  #clock = h("span", { class: "clock", role: "timer" });
  #tally = h("div", { class: "seat-tally" });
  #score = h("div", { class: "seat-score" });
  #bar = h("div", { class: "seat-bar" });

  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    const detail = h("div", { class: "seat-detail" }, this.#role, this.#clock);
    const parts = [this.#symbol, this.#name, detail, this.#tally, this.#score, this.#bar];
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
  tick({ awaiting, settings, players }, sinceUpdate) {
    const mine = awaiting?.player === this.player ? awaiting : null;
    const left = typeof mine?.time_left_ms === "number" ? Math.max(0, mine.time_left_ms - sinceUpdate) : null;
    // A bot that is silent may be stuck. A person with no countdown is left in peace.
    const waited = mine && players[this.player]?.kind !== "human" ? mine.waited_ms + sinceUpdate : 0;
    const text =
      left !== null ? clockText(left, Math.ceil) : waited >= 1000 ? clockText(waited, Math.floor) : "";
    const share = left === null ? 0 : Math.min(1, left / (settings.move_ms || 1));
    refill(this.#clock, text, () => text);
    this.#clock.classList.toggle("countdown", left !== null);
    this.#clock.classList.toggle("short", left !== null && share < 0.25);
    this.#bar.style.scale = `${share} 1`;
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
