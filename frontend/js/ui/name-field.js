import { fill, h } from "../lib/dom.js";
import { field } from "./fields.js";

const MAX_OFFERED_NAMES = 5;

/** A field for a player's name, which suggests those that are like what is typed. */
export class NameField {
  /** @type {string[]} Those that may be meant, while what is typed is nobody's name. */
  candidates = [];
  #suggestions;

  /**
   * @param {string} label
   * @param {HTMLInputElement} input
   */
  constructor(label, input) {
    this.input = input;
    this.#suggestions = h("datalist", { id: `${label}-names` });
    input.setAttribute("list", this.#suggestions.id);
    this.element = field(label, input, this.#suggestions);
  }

  /**
   * The name that is meant, in whatever letter case it was typed.
   * @param {{players: (text: string) => Promise<string[]>}} library
   */
  async resolve(library) {
    const typed = this.input.value.trim().normalize();
    const names = typed ? await library.players(typed) : [];
    fill(
      this.#suggestions,
      names.map((value) => h("option", { value })),
    );
    const meant = names.includes(typed) ? typed : names.find((name) => name.toLowerCase() === typed.toLowerCase());
    this.candidates = meant ? [] : names.slice(0, MAX_OFFERED_NAMES);
    return meant ?? typed;
  }
}
