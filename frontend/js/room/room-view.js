import { h, refill, setTitle } from "../lib/dom.js";
import { link } from "../lib/links.js";
import { pluralize, resultSentence } from "../lib/format.js";
import { LiveBoard } from "../ui/live-board.js";
import { announce, warning } from "../ui/notices.js";
import { describeLastMove } from "../ui/speech.js";
import { stage } from "../ui/stage.js";
import { Scoreboard } from "./scoreboard.js";
import { namesOf, roomSummary, shownResult, statusOf, symbolsOf } from "./status.js";

/** @import { Cell, Player } from "../board/snapshot.js" */
/** @import { Child } from "../lib/dom.js" */
/** @import { Update } from "../lib/protocol.js" */

/** Bots can move faster than anyone can listen. */
const SPEECH_GAP_MS = 1500;

/** A live room, as both spectators and players see it. */
export class RoomView {
  #scoreboard = new Scoreboard();
  #heading = h("div", { class: "room-title" });
  #status = h("div", { class: "status" });
  #refused = h("div", { class: "slot" });
  #lastGame = h("div", { class: "slot" });
  #over = h("div", { class: "overlay" });
  #beside = h("div", { class: "slot" });
  #spoken = { key: "", at: -Infinity, timer: 0 };

  /** @param {{onMove?: (cell: Cell) => void, tools?: Child, actions: Child, side: Child[]}} parts */
  constructor({ onMove = () => {}, tools, actions, side }) {
    this.board = new LiveBoard(onMove);
    const status = h(
      "section",
      { class: "card stack", "aria-label": "Status" },
      this.#status,
      actions,
      this.#lastGame,
    );
    this.element = stage({
      top: [h("div", { class: "room-head" }, this.#heading, tools), this.#scoreboard.element],
      board: this.board.element,
      side: [status, this.#beside, this.#refused, ...side],
    });
    this.board.element.append(this.#over);
  }

  /** @type {(update: Update, receivedAt: number, mine?: readonly Player[], canMove?: boolean) => void} */
  show(update, receivedAt, mine = [], canMove = false) {
    const { room, refused, draws } = update;
    const { headline, detail } = statusOf(update, mine);
    const summary = roomSummary(update) + (draws ? ` · ${pluralize(draws, "draw")}` : "");
    const inThisGame = refused?.game_id === update.game_id;
    const cell = inThisGame && refused.ply === update.moves.length ? refused.cell : null;
    this.board.show(update, canMove ? "move" : "look", { symbols: symbolsOf(update), refused: cell });
    this.#scoreboard.show(update, mine, receivedAt);
    // A player's room has a made-up name, of no interest to them.
    const title = mine.length ? summary : room;
    refill(this.#heading, [title, summary], () => [
      h("h1", {}, title),
      !mine.length && h("p", { class: "muted" }, summary),
    ]);
    refill(this.#status, [headline, detail], () => [
      h("h2", {}, headline),
      h("p", { class: "muted" }, detail),
    ]);
    this.#showRefused(update);
    this.#showLastGame(update);
    setTitle(mine.length ? headline : room);
    this.#speak(update, mine.length > 0, `${headline}. ${detail}`);
  }

  /**
   * Shows how to fill a free seat, while there is one: over the board if that hides nothing, else beside it.
   * @type {(update: Update, build: (() => HTMLElement) | null) => void}
   */
  invite({ room, variant, settings, board, players }, build) {
    const bare = board.flat().every((mark) => !mark);
    const key = build && [room, variant, settings.position, players[1]?.kind, players[2]?.kind, bare];
    refill(this.#over, key, () => bare && build?.());
    refill(this.#beside, key, () => !bare && build?.());
  }

  /** With the connection down, the clocks would only mislead. */
  freeze() {
    this.#scoreboard.stop();
  }

  /** @param {Update} update */
  #showRefused(update) {
    const { refused, game_id: id, last_result: last } = update;
    const recent = refused && (refused.game_id === id || refused.game_id === last?.game_id) ? refused : null;
    const when = recent?.game_id === id ? "" : " in the last game";
    refill(this.#refused, [recent, when], () => {
      if (!recent) return null;
      const title = `Refused: ${namesOf(update)[recent.player]}, move ${recent.ply + 1}${when}`;
      return warning(h("strong", {}, title), h("p", {}, recent.message));
    });
  }

  /** @param {Update} update */
  #showLastGame(update) {
    const result = shownResult(update) ? null : update.last_result;
    refill(this.#lastGame, result, () => {
      if (!result) return null;
      const text = `${resultSentence(result)} `;
      const replay =
        result.stored && h("a", { href: link({ game: result.game_id }), target: "_blank" }, "Replay");
      return h("p", { class: "last-game small" }, h("span", { class: "muted" }, "Last game: "), text, replay);
    });
  }

  /** @type {(update: Update, urgent: boolean, status: string) => void} */
  #speak(update, urgent, status) {
    const spoken = this.#spoken;
    const key = [update.game_id, update.moves.length, status].join();
    if (key === spoken.key) return;
    spoken.key = key;
    const say = () => {
      spoken.at = performance.now();
      announce(`${describeLastMove(update, namesOf(update))} ${status}`.trim());
    };
    clearTimeout(spoken.timer);
    if (urgent) say();
    else spoken.timer = setTimeout(say, Math.max(0, spoken.at + SPEECH_GAP_MS - performance.now()));
  }
}
