import { h } from "../lib/dom.js";
import { field } from "../ui/fields.js";

/** @import { Player } from "../board/snapshot.js" */

const MAX_NAME_CHARACTERS = 40;
const SUGGESTIONS = ["X", "O", "🦊", "🐙", "🌵", "🚀"];

/** @type {(text: string) => string[]} */
const characters = (text) => Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment);

/** One player's name and symbol. */
export class Identity {
  #name;
  #symbol;
  #nameField;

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

    this.element = h("div", { class: `stack p${player}` }, this.#nameField, symbolField);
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

  /** @param {boolean} wanted Bots and friends bring their own names. */
  askName(wanted) {
    this.#nameField.hidden = !wanted;
  }

  /** @param {string} [taken] The other player's symbol. */
  validate(taken) {
    // Not `maxlength`, which would count each combining mark and count an emoji twice.
    const isLong = !this.#nameField.hidden && characters(this.name).length > MAX_NAME_CHARACTERS;
    this.#name.setCustomValidity(isLong ? `Use up to ${MAX_NAME_CHARACTERS} characters.` : "");
    const single = characters(this.symbol).length === 1;
    const clash = this.symbol.toUpperCase() === taken?.toUpperCase();
    this.#symbol.setCustomValidity(
      !single ? "Use one letter or emoji." : clash ? "The other player has this symbol." : "",
    );
  }
}
