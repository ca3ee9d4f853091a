import { api, latestOnly } from "../lib/api.js";
import { h, refill } from "../lib/dom.js";
import { field } from "../ui/fields.js";
import { messageOf } from "../ui/notices.js";

/** @import { Player } from "../board/snapshot.js" */

/** @typedef {{name?: string | null, symbol?: string | null}} Problems */

const SUGGESTIONS = ["X", "O", "🦊", "🐙", "🌵", "🚀"];

/** @type {(a: string, b: string | undefined) => boolean} */
const lookAlike = (a, b) => a !== "" && a.normalize().toUpperCase() === b?.normalize().toUpperCase();

/** @type {(name: string, seat: Player, rival: string) => string} A person with no name is called after their seat. */
export const nameOrDefault = (name, seat, rival) =>
  name || (lookAlike(`Player ${seat}`, rival) ? "Guest" : `Player ${seat}`);

/** One player's name and symbol. */
export class Identity {
  #name;
  #symbol;
  #nameField;
  #problem = h("p", { class: "problem small slot", role: "alert" });
  #begin = latestOnly();
  /** @type {{key: string, problems: Promise<Problems>} | null} */
  #checked = null;

  /**
   * @param {Player} player
   * @param {string} owner Whose they are, to open the labels: `Your`.
   * @param {{name?: string, symbol: string}} given
   */
  constructor(player, owner, { name, symbol }) {
    this.#name = h("input", {
      value: name,
      placeholder: "Optional",
      autocomplete: "off",
      dir: "auto",
    });
    this.#symbol = h("input", { class: "symbol-input", value: symbol, required: true, autocomplete: "off" });
    this.#symbol.onfocus = () => this.#symbol.select();
    this.#nameField = field(`${owner} name`, this.#name);
    const choose = (/** @type {string} */ text) => {
      this.#symbol.value = text;
      this.#symbol.dispatchEvent(new Event("input", { bubbles: true }));
    };
    const chips = SUGGESTIONS.map((text) =>
      h("button", { type: "button", class: "quiet", tabindex: -1, onclick: () => choose(text) }, text),
    );
    const symbolField = field(`${owner} symbol`, this.#symbol, h("div", { class: "suggestions" }, chips));
    symbolField.classList.add("symbol-field");

    this.element = h("div", { class: `stack p${player}` }, this.#nameField, this.#problem, symbolField);
  }

  get name() {
    return this.#name.value.trim();
  }

  get symbol() {
    const text = this.#symbol.value.trim();
    return /^[a-z]$/.test(text) ? text.toUpperCase() : text;
  }

  set symbol(text) {
    this.#symbol.value = text;
  }

  /** @param {Player} player Whose colour to take. */
  set player(player) {
    this.element.className = `stack p${player}`;
  }

  /** @param {boolean} wanted Bots and friends bring their own names. */
  askName(wanted) {
    this.#nameField.hidden = !wanted;
  }

  /**
   * Says in the form what the server would refuse, or what the other player has already.
   * @param {{name?: string, symbol?: string}} [rival]
   */
  async validate(rival = {}) {
    const isLatest = this.#begin();
    const asked = { name: this.#nameField.hidden ? "" : this.name, symbol: this.symbol };
    const key = JSON.stringify(asked);
    if (key !== this.#checked?.key) {
      // If the server cannot be asked, it still has its say when the player sits down.
      this.#checked = { key, problems: api("name/check", asked).catch(() => ({})) };
      this.#report({});
    }
    const { name, symbol } = await this.#checked.problems;
    if (!isLatest()) return;
    this.#report({
      name: lookAlike(asked.name, rival.name) ? "The other player has this name." : name,
      symbol: lookAlike(asked.symbol, rival.symbol) ? "The other player has this symbol." : symbol,
    });
  }

  /** @param {Problems} problems */
  #report(problems) {
    const [name, symbol] = [problems.name, problems.symbol].map((text) => (text ? messageOf(text) : ""));
    this.#name.setCustomValidity(name);
    this.#symbol.setCustomValidity(symbol);
    refill(this.#problem, [name, symbol], () => `${name} ${symbol}`.trim());
  }
}
