import { Board } from "../board/board.js";
import { Feed } from "../data/feed.js";
import { search } from "../data/requests.js";
import { hasToken } from "../data/token.js";
import { crashHint } from "../league/model.js";
import { server } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { bidiIsolate, pluralize, resultCause } from "../lib/format.js";
import { other } from "../lib/protocol.js";
import { retryLink } from "../play/retry.js";
import { plainText } from "../replay/remarks.js";
import { messageOf, warning } from "../ui/notices.js";
import { mistakeWords, ringsOf } from "./mistake.js";

/** @import { Player } from "../board/snapshot.js" */
/** @import { Child } from "../lib/dom.js" */
/** @import { Explanation, GameRecord, Options, TurningPoint } from "../lib/protocol.js" */
/** @import { Cast } from "../play/retry.js" */

/**
 * @typedef {object} LostGame
 * @property {Options} options Its start and its moves, as the server's routes take them.
 * @property {Player} loser
 * @property {Pick<GameRecord, "players"> & Partial<GameRecord>} record
 * @property {Cast} cast Who is to be who in a retry.
 * @property {boolean} [isMine] The reader lost it.
 */

/** @type {(game: LostGame) => string} */
const loserName = ({ isMine, record, loser }) => (isMine ? "you" : bidiIsolate(record.players[loser]));

/**
 * What the record itself says of a fault, which needs no engine.
 * @type {(game: LostGame) => Child}
 */
function faultOnRecord(game) {
  const { fault, fault_output: output, reason, league } = game.record;
  if (!fault) return null;
  const lines =
    typeof output === "string"
      ? plainText(output)
          .split("\n")
          .map((line) => line.trim())
          .filter(Boolean)
      : [];
  const lastLine = reason === "disconnect" && !fault.startsWith("crashed") && lines.at(-1);
  const hint = league && crashHint(game.record);
  const isWithheld = league && fault.includes('"…"');
  const advice = (hint && `${hint} Its own terminal may say why.`) || (isWithheld && ". Only its own key shows the rest.");
  return warning(
    h("strong", {}, `${loserName(game)}: `),
    fault,
    advice,
    lastLine && h("code", { class: "last-line" }, lastLine),
  );
}

/** @type {(game: LostGame, explanation: Explanation) => string} */
function causeWords(game, { cause, turning_point: point }) {
  const { record, loser, isMine } = game;
  const { players, reason = "", opening_plies: given, fault } = record;
  const ending = `${resultCause({ winner: other(loser), players, reason }, isMine ? loser : undefined)}.`;
  switch (cause) {
    case "fault":
      return [fault ? "" : ending, point ? "The position was lost already." : "No move is to blame."]
        .join(" ")
        .trim();
    case "resignation":
      return `No move lost this game. ${ending} The position was not lost.`;
    case "start":
      return given
        ? `It was lost by the opening: ${pluralize(given, "move")} that ${loserName(game)} did not choose.`
        : "It was lost from the start: against best play, no move would have saved it.";
    case "unclear":
      return "No one move lost it, as far as a short search can tell.";
    default:
      return "";
  }
}

/** "Where it was lost": the cause, the loser's move and the better one, and a way to play on from before it. */
export class TurningPointCard {
  #fault = h("div", { class: "slot" });
  #body = h("div", { class: "stack slot", role: "status" });
  element = h(
    "section",
    { class: "card stack turning-point", "aria-label": "Where it was lost", hidden: true },
    h("h2", { class: "label" }, "Where it was lost"),
    this.#fault,
    this.#body,
  );
  /** @type {TurningPoint | null} */
  found = null;
  #key = "";
  #handlers;
  /** @type {Feed<Explanation> | null} */
  #feed = null;

  /**
   * @param {object} handlers
   * @param {() => void} [handlers.onFound]
   * @param {(point: TurningPoint) => void} [handlers.onShow] Shows it on the screen's own board.
   *   Without this, the card has one.
   * @param {() => void} [handlers.onLeave] The reader goes to try again.
   */
  constructor(handlers) {
    this.#handlers = handlers;
  }

  /**
   * @param {LostGame | null} game
   * @param {boolean} [maySearch] Without the engine, only a fault that is on record is shown.
   */
  show(game, maySearch = true) {
    const key = JSON.stringify([game?.options, game?.loser, maySearch]);
    if (key === this.#key) return;
    this.#key = key;
    this.found = null;
    this.#feed?.stop();
    this.element.hidden = !game || !(maySearch || game.record.fault);
    fill(this.#fault, game && faultOnRecord(game));
    fill(this.#body);
    if (game && maySearch) this.#ask(game);
  }

  /** @param {LostGame} game */
  #ask(game) {
    const { reason, opening_plies } = game.record;
    /** @type {(text: string, ...more: Child[]) => void} */
    const say = (text, ...more) => fill(this.#body, h("p", { class: "muted small" }, text), more);
    const again = h(
      "div",
      { class: "row" },
      h("button", { class: "compact", onclick: () => this.#ask(game) }, "Look again"),
    );
    this.#feed = new Feed((explanation) => this.#describe(game, explanation), {
      onStatus: (trouble, status) => status === "loading" && say(trouble || "Looking for the cause…"),
      onFailure: (error) => say(messageOf(error), again),
    });
    void this.#feed.follow(() =>
      search("turning-point", { ...game.options, loser: game.loser, reason, opening_plies }),
    );
  }

  /** @type {(game: LostGame, explanation: Explanation) => void} */
  #describe(game, explanation) {
    const { onFound, onShow, onLeave } = this.#handlers;
    const point = (this.found = explanation.turning_point);
    const cause = causeWords(game, explanation);
    const mistake = point ? mistakeWords(loserName(game), point.ply, point.before, point) : [];
    fill(this.#body, h("p", {}, cause, cause && point && " ", mistake));
    if (point) {
      const again = { class: "button compact", href: retryLink(point.before, game.cast), onclick: onLeave };
      const show = onShow && h("button", { class: "compact", onclick: () => onShow(point) }, "Show it");
      this.#body.append(
        h("div", { class: "row" }, show, !server.arena && h("a", again, "Try again from here")),
      );
      if (!hasToken()) this.#body.append(h("p", { class: "muted small" }, "Playing needs the server's token."));
    }
    if (point && !onShow) {
      const picture = this.#body.appendChild(h("div", { class: "thumbnail" }));
      new Board(picture).show(point.before, { symbols: game.cast.symbols, rings: ringsOf(point) });
    }
    onFound?.();
  }
}
