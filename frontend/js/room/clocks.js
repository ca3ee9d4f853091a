import { h, refill } from "../lib/dom.js";
import { clockText } from "../lib/format.js";

/** @import { Player } from "../board/snapshot.js" */
/** @import { Update } from "../lib/protocol.js" */

/** A clock turns red once less than this share of its time is left. */
const LOW_MOVE_SHARE = 0.25;
const LOW_BANK_SHARE = 0.1;

/** A bot's thinking time is shown once it has been silent for this long. */
const MIN_SHOWN_WAIT_MS = 1000;

/** @type {(ms: number, round: (seconds: number) => number) => string} */
const timerText = (ms, round) => (ms < 9950 ? (ms / 1000).toFixed(1) : clockText(ms, round));

/** @type {(element: HTMLElement, text: string) => void} */
const setText = (element, text) => refill(element, text, () => text);

/** One side's clocks: the time for this move, the bank for the game, and a bar for whichever ends first. */
export class SeatClocks {
  move = h("span", { class: "clock", role: "timer" });
  bank = h("span", { class: "bank", role: "timer", "aria-label": "Time for the game", hidden: true });
  bar = h("div", { class: "seat-bar" });
  #player;

  /** @param {Player} player */
  constructor(player) {
    this.#player = player;
  }

  /** @type {(update: Update, sinceUpdate: number) => void} */
  show({ awaiting, banks_ms: banks, settings, players, status }, sinceUpdate) {
    const turn = awaiting?.player === this.#player ? awaiting : null;
    const bankAtUpdate = banks?.[this.#player];
    const isRunning = turn !== null && status === "playing";
    const bank =
      bankAtUpdate === undefined ? null : Math.max(0, bankAtUpdate - (isRunning ? sinceUpdate : 0));
    const bankShare = (bank ?? 0) / (settings.bank_ms || 1);
    this.bank.hidden = bank === null;
    setText(this.bank, timerText(bank ?? 0, Math.ceil));
    this.bank.classList.toggle("short", bankShare < LOW_BANK_SHARE);

    // Where the bank is what limits the move, the move's own clock would only repeat it.
    const limit = turn?.time_left_ms ?? null;
    const left =
      limit !== null && limit < (bankAtUpdate ?? Infinity) ? Math.max(0, limit - sinceUpdate) : null;
    const moveShare = (left ?? 0) / (settings.move_ms || 1);
    // A bot that is silent may be stuck, so its time counts up. A person's does not.
    const countsUp = turn && limit === null && players[this.#player]?.kind !== "human";
    const waited = countsUp ? turn.waited_ms + sinceUpdate : 0;
    if (left !== null) setText(this.move, timerText(left, Math.ceil));
    else setText(this.move, waited >= MIN_SHOWN_WAIT_MS ? timerText(waited, Math.floor) : "");
    this.move.classList.toggle("countdown", left !== null);
    this.move.classList.toggle("short", left !== null && moveShare < LOW_MOVE_SHARE);

    const share = left !== null ? moveShare : isRunning ? bankShare : 0;
    this.bar.style.scale = `${Math.min(1, share)} 1`;
  }
}
