import { h, refill } from "../lib/dom.js";
import { PLAYERS } from "../lib/protocol.js";
import { analysisLink } from "../room/describe.js";
import { tally } from "../room/tally.js";
import { badge } from "../ui/icons.js";

/** @import { Update } from "../lib/protocol.js" */
/** @import { Account } from "../room/account.js" */

/** Time to see the last move and the winning line before they are covered. */
const DELAY_MS = 1100;

/** The screen that ends a series. It lies over the board. */
export class WinnerScreen {
  element = h("div", { class: "overlay", hidden: true });
  #detail = h("p", { class: "muted" });
  #rematch;
  #actions;
  #timer = 0;
  #over = false;

  /** @param {{onRematch: () => void, onClose: () => void, leave: HTMLElement}} parts */
  constructor({ onRematch, onClose, leave }) {
    this.#rematch = h("button", { class: "primary large", onclick: onRematch }, "Rematch");
    const close = () => {
      this.element.hidden = true;
      onClose();
    };
    this.element.onkeydown = ({ key }) => void (key === "Escape" && close());
    this.#actions = [h("button", { class: "quiet", onclick: close }, "See the board"), leave];
  }

  /** @type {(update: Update, account: Account) => void} */
  show(update, account) {
    const { headline, detail, buttons, disabled } = account;
    const over = update.status === "series_over";
    const losesFocus = this.#rematch === document.activeElement && !buttons.includes("rematch");
    this.#rematch.hidden = !buttons.includes("rematch");
    this.#rematch.ariaDisabled = String(disabled.includes("rematch"));
    refill(this.#detail, detail, () => detail);
    if (over)
      refill(this.element, [update.game_id, update.last_result?.stored, headline], () =>
        this.#card(update, account),
      );
    if (over && losesFocus) this.element.querySelector("h2")?.focus();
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

  /** @type {(update: Update, account: Account) => HTMLElement} */
  #card(update, { headline, sides }) {
    const { series_winner: winner, match_scores: wins } = update;
    const scores = PLAYERS.map((player) =>
      h(
        "div",
        { class: `final-score p${player}` },
        h("strong", {}, wins[player]),
        h("bdi", {}, sides[player].name),
        tally(wins[player], null),
      ),
    );
    const single = update.settings.games === 1;
    return h(
      "section",
      { class: `winner card stack p${winner}`, "aria-label": "Result" },
      h(
        "div",
        { class: "laurels" },
        (winner ? [winner] : PLAYERS).map((player) => badge(player, sides[player].symbol)),
      ),
      h("h2", { tabindex: -1 }, headline),
      !single && h("div", { class: "final-scores" }, scores),
      this.#detail,
      this.#rematch,
      h(
        "div",
        { class: "row" },
        h("a", { class: "button quiet", href: analysisLink(update), target: "_blank" }, "Replay"),
        this.#actions,
      ),
    );
  }
}
