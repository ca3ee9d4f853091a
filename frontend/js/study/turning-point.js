import { Board } from "../board/board.js";
import { ApiError, server, sleep } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { bidiIsolate } from "../lib/format.js";
import { link } from "../lib/links.js";
import { other } from "../lib/protocol.js";
import { messageOf } from "../ui/notices.js";
import { apiWithToken } from "../ui/token.js";

/** @import { Player, Symbols, Value } from "../board/snapshot.js" */
/** @import { Options, TurningPoint } from "../lib/protocol.js" */

/**
 * @typedef {object} LostGame
 * @property {Options} options The game, as the server's routes take it.
 * @property {Player} loser
 * @property {Record<Player, string>} names
 * @property {boolean} [isMine] The reader lost it.
 * @property {Symbols} [symbols]
 */

const RETRY_MS = 1500;

/** @type {(value: Value, isProven: boolean) => string} */
function prospect({ outcome }, isProven) {
  if (!isProven) return "looks better";
  return outcome === "win" ? "would have won by force" : "would have held the draw";
}

/** "Where it was lost": the loser's deciding move, the better one, and a way to play on from before it. */
export class TurningPointCard {
  #body = h("div", { class: "stack", role: "status" });
  element = h(
    "section",
    { class: "card stack turning-point", "aria-label": "Where it was lost", hidden: true },
    h("h2", { class: "label" }, "Where it was lost"),
    this.#body,
  );
  /** @type {TurningPoint | null} */
  found = null;
  #key = "null";
  #handlers;

  /**
   * @param {object} handlers
   * @param {() => void} [handlers.onFound]
   * @param {(ply: number) => void} [handlers.onShow] Shows a position on the screen's own board. Without it, the card has one.
   * @param {() => void} [handlers.onLeave] The reader goes to try again.
   */
  constructor(handlers) {
    this.#handlers = handlers;
  }

  /** @param {LostGame | null} game */
  async show(game) {
    const key = JSON.stringify(game && [game.options, game.loser]);
    if (key === this.#key) return;
    this.#key = key;
    this.found = null;
    this.element.hidden = !game;
    const say = (/** @type {string} */ text) => fill(this.#body, h("p", { class: "muted small" }, text));
    say("Looking for the move…");
    while (game && key === this.#key) {
      const options = { ...game.options, loser: game.loser };
      const answer = await apiWithToken("turning-point", options).catch((error) => error);
      if (key !== this.#key) return;
      if (answer instanceof ApiError) {
        say(messageOf(answer));
        if (!answer.isPassing) return;
        await sleep(RETRY_MS);
        continue;
      }
      this.found = answer.turning_point;
      if (this.found) this.#describe(game, this.found);
      else say("No move lost this game.");
      return this.#handlers.onFound?.();
    }
  }

  /** @type {(game: LostGame, point: TurningPoint) => void} */
  #describe({ loser, names, isMine, symbols }, { ply, before, played, best, proven }) {
    const { onShow, onLeave } = this.#handlers;
    const text = h(
      "p",
      {},
      `Move ${ply + 1}: ${isMine ? "you" : bidiIsolate(names[loser])} played `,
      h("strong", { class: "bad" }, String(played.move)),
      ", but ",
      h("strong", { class: "good" }, String(best.move)),
      ` ${prospect(best, proven)}.`,
    );
    const { variant, position } = before;
    const again = link({ view: "play", variant, position, opponent: names[other(loser)] });
    const actions = h(
      "div",
      { class: "row" },
      onShow && h("button", { class: "compact", onclick: () => onShow(ply) }, "Show it"),
      !server.arena &&
        h("a", { class: "button compact", href: again, onclick: onLeave }, "Try again from here"),
    );
    const picture = !onShow && h("div", { class: "thumbnail" });
    fill(this.#body, text, actions, picture);
    if (picture) new Board(picture).show(before, { symbols, rings: { good: best.move, bad: played.move } });
  }
}
