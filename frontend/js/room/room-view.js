import { h, refill, setTitle } from "../lib/dom.js";
import { link } from "../lib/links.js";
import { bidiIsolate, pluralize } from "../lib/format.js";
import { LiveBoard } from "../ui/live-board.js";
import { announce, warning } from "../ui/notices.js";
import { rulesButton } from "../ui/rules.js";
import { describeLastMove } from "../ui/speech.js";
import { stage } from "../ui/stage.js";
import { accountOf } from "./account.js";
import { analysisLink, roomSummary, shownResult, symbolsOf } from "./describe.js";
import { Scoreboard } from "./scoreboard.js";

/** @import { Cell, Extras } from "../board/snapshot.js" */
/** @import { Child } from "../lib/dom.js" */
/** @import { Update } from "../lib/protocol.js" */
/** @import { Account, Button, Onlooker } from "./account.js" */

/**
 * @typedef {object} Parts
 * @property {(cell: Cell) => void} [onMove]
 * @property {Partial<Record<Button, HTMLElement>>} buttons Each is shown while the account offers it.
 * @property {Child} [top]
 * @property {Child[]} tools
 * @property {Child[]} side
 */

/** Bots can move faster than anyone can listen. */
const SPEECH_GAP_MS = 1500;
const COUNTDOWN_TICK_MS = 250;

/** A live room, as both spectators and players see it. */
export class RoomView {
  #scoreboard = new Scoreboard();
  #heading = h("div", { class: "room-title" });
  #words = h("div");
  #countdown = h("p", { class: "muted slot", role: "timer" });
  #replay = h("a", { class: "button", target: "_blank" });
  #refused = h("div", { class: "slot" });
  #lastGame = h("div", { class: "slot" });
  #over = h("div", { class: "overlay" });
  #beside = h("div", { class: "slot" });
  #buttons;
  #variant = "";
  #ticker = 0;
  #spoken = { key: "", at: -Infinity, timer: 0 };

  /** @param {Parts} parts */
  constructor({ onMove = () => {}, buttons, top, tools, side }) {
    this.board = new LiveBoard(onMove);
    this.#buttons = { ...buttons, replay: this.#replay };
    const status = h(
      "section",
      { class: "card stack", "aria-label": "Status" },
      h("div", { class: "status" }, this.#words, this.#countdown),
      h("div", { class: "row slot chrome actions" }, Object.values(this.#buttons)),
      this.#lastGame,
    );
    const rules = rulesButton(() => this.#variant);
    this.element = stage({
      top: [top, h("div", { class: "room-head" }, this.#heading, rules, tools), this.#scoreboard.element],
      board: this.board.element,
      side: [this.#refused, status, this.#beside, ...side],
    });
    this.board.element.append(this.#over);
  }

  /**
   * Shows an update, and gives the account of it.
   * @type {(update: Update, receivedAt: number, onlooker: Onlooker, board?: {canMove?: boolean, rings?: Extras["rings"]}) => Account}
   */
  show(update, receivedAt, onlooker, { canMove = false, rings } = {}) {
    const accountNow = () => accountOf(update, onlooker, performance.now() - receivedAt);
    const account = accountNow();
    const { room, refused, draws, assisted } = update;
    const isPlayer = onlooker.mine.length > 0;
    const isFresh = refused?.game_id === update.game_id && refused.ply === update.moves.length;
    this.#variant = update.variant;
    this.board.show(update, canMove ? "move" : "look", {
      symbols: symbolsOf(update),
      refused: isFresh ? refused.cell : null,
      rings,
    });
    this.#scoreboard.show(update, account.sides, receivedAt);
    // With the connection down, the clocks would only mislead.
    if (onlooker.isOffline) this.#scoreboard.stop();

    const summary = [roomSummary(update), draws && pluralize(draws, "draw"), assisted && "with help"]
      .filter(Boolean)
      .join(" · ");
    // A player's room has a made-up name, of no interest to them.
    refill(this.#heading, [isPlayer, room, summary], () => [
      h("h1", {}, isPlayer ? summary : room),
      !isPlayer && h("p", { class: "muted" }, summary),
    ]);
    this.#showAccount(update, account);
    clearInterval(this.#ticker);
    if (account.countdown)
      this.#ticker = setInterval(() => this.#showCountdown(accountNow()), COUNTDOWN_TICK_MS);
    setTitle(isPlayer ? account.headline : room);
    if (!onlooker.isSending) this.#speak(update, account, isPlayer);
    return account;
  }

  /**
   * Shows how to fill a free seat, while there is one: over the board if that hides nothing, else beside it.
   * It is built anew when the room's terms change, or `more` does.
   * @type {(update: Update, whom: Account["invitation"], build: () => HTMLElement, more?: unknown) => void}
   */
  invite({ room, variant, settings, board, players, game_id: id }, whom, build, more) {
    const bare = !id && board.flat().every((mark) => !mark);
    const key = whom && [
      whom,
      room,
      variant,
      settings.position,
      players[1]?.kind,
      players[2]?.kind,
      bare,
      more,
    ];
    refill(this.#over, key, () => whom && bare && build());
    refill(this.#beside, key, () => whom && !bare && build());
  }

  /** @type {(update: Update, account: Account) => void} */
  #showAccount(update, account) {
    const { headline, detail, buttons, disabled, refusal, lastGame } = account;
    refill(this.#words, [headline, detail], () => [
      h("h2", {}, headline),
      h("p", { class: "muted" }, detail),
    ]);
    this.#showCountdown(account);

    const focused = document.activeElement;
    for (const [name, button] of Object.entries(this.#buttons)) {
      button.hidden = !buttons.includes(/** @type {Button} */ (name));
      button.ariaDisabled = String(disabled.includes(/** @type {Button} */ (name)));
      if (button.hidden && button === focused) this.board.focus();
    }
    this.#replay.href = analysisLink(update);
    const label = shownResult(update) ? "Replay" : "Analyse";
    refill(this.#replay, label, () => label);

    refill(
      this.#refused,
      refusal,
      () => refusal && warning(h("strong", {}, refusal.title), h("p", {}, refusal.message)),
    );
    const stored = update.last_result?.stored && update.last_result.game_id;
    refill(this.#lastGame, [lastGame, stored], () => {
      if (!lastGame) return null;
      const replay = stored && h("a", { href: link({ game: stored }), target: "_blank" }, "Replay");
      return h(
        "p",
        { class: "last-game small" },
        h("span", { class: "muted" }, "Last game: "),
        `${lastGame} `,
        replay,
      );
    });
  }

  /** @param {Account} account */
  #showCountdown({ countdown }) {
    refill(this.#countdown, countdown, () => countdown);
  }

  /** @type {(update: Update, account: Account, urgent: boolean) => void} */
  #speak(update, { headline, detail, countdown, sides }, urgent) {
    const spoken = this.#spoken;
    const key = [update.game_id, update.moves.length, headline, detail].join();
    if (key === spoken.key) return;
    spoken.key = key;
    const say = () => {
      spoken.at = performance.now();
      const move = describeLastMove(update, { 1: bidiIsolate(sides[1].name), 2: bidiIsolate(sides[2].name) });
      announce([move, `${headline}.`, detail, countdown].filter(Boolean).join(" "));
    };
    clearTimeout(spoken.timer);
    if (urgent) say();
    else spoken.timer = setTimeout(say, Math.max(0, spoken.at + SPEECH_GAP_MS - performance.now()));
  }
}
