import { h, refill } from "../lib/dom.js";
import { PLAYERS } from "../lib/protocol.js";
import { pluralize, resultCause } from "../lib/format.js";
import { analysisLink, namesOf, seriesHeadline, symbolsOf } from "../room/status.js";
import { tally } from "../room/tally.js";
import { badge } from "../ui/icons.js";

/** @import { Update } from "../lib/protocol.js" */

/** Time to see the last move and the winning line before they are covered. */
const DELAY_MS = 1100;

/** The screen that ends a series. It lies over the board. */
export class WinnerScreen {
  element = h("div", { class: "overlay", hidden: true });
  #note = h("p", { class: "muted small slot", role: "status" });
  #rematch;
  #leave;
  #timer = 0;
  #over = false;

  /**
   * @param {() => void} onRematch
   * @param {HTMLElement} leave
   */
  constructor(onRematch, leave) {
    this.#rematch = h("button", { class: "primary large", onclick: onRematch }, "Rematch");
    this.#leave = leave;
  }

  /** @type {(update: Update, rematch: {asked: boolean, note: string}) => void} */
  show(update, { asked, note }) {
    const over = update.status === "series_over";
    this.#rematch.ariaDisabled = String(asked);
    refill(this.#note, note, () => note);
    if (over) refill(this.element, [update.game_id, update.last_result?.stored], () => this.#card(update));
    if (over === this.#over) return;
    this.#over = over;
    this.element.hidden = true;
    clearTimeout(this.#timer);
    if (over) this.#timer = setTimeout(() => this.#reveal(), DELAY_MS);
  }

  #reveal() {
    this.element.hidden = false;
    // The heading, not Rematch: a key still down from the last move must not start another series.
    this.element.querySelector("h2")?.focus();
  }

  /** @param {Update} update */
  #card(update) {
    const { series_winner: winner, match_scores: wins, draws, last_result: last } = update;
    const names = last?.players ?? namesOf(update);
    const symbols = symbolsOf(update);
    const scores = PLAYERS.map((player) =>
      h(
        "div",
        { class: `final-score p${player}` },
        h("strong", {}, wins[player]),
        h("bdi", {}, names[player]),
        tally(wins[player], null),
      ),
    );
    const single = update.settings.games === 1;
    const detail = single ? last && resultCause(last) : draws > 0 && pluralize(draws, "draw");
    return h(
      "section",
      { class: `winner card stack p${winner}`, "aria-label": "Result" },
      h(
        "div",
        { class: "laurels" },
        (winner ? [winner] : PLAYERS).map((player) => badge(player, symbols[player])),
      ),
      h("h2", { tabindex: -1 }, seriesHeadline(update)),
      !single && h("div", { class: "final-scores" }, scores),
      detail && h("p", { class: "muted" }, detail),
      this.#rematch,
      this.#note,
      h(
        "div",
        { class: "row" },
        h("a", { class: "button quiet", href: analysisLink(update), target: "_blank" }, "Analyse"),
        h("button", { class: "quiet", onclick: () => (this.element.hidden = true) }, "See the board"),
        this.#leave,
      ),
    );
  }
}
