import { h } from "../lib/dom.js";
import { duration } from "../lib/format.js";
import { field, select } from "../ui/fields.js";

/** @import { Choice } from "../ui/fields.js" */

/** @type {(seconds: number[], suffix: string) => Choice[]} */
const choices = (seconds, suffix) => [
  ["0", "None"],
  ...seconds.map((s) => /** @type {Choice} */ ([`${s * 1000}`, `${duration(s * 1000)} ${suffix}`])),
];

const MOVE_TIMES = choices([3, 5, 10, 15, 30, 60, 120], "a move");
const BANKS = choices([15, 30, 60, 120, 180, 300, 600, 900, 1800], "each");
const INCREMENTS = choices([1, 2, 3, 5, 10, 30], "a move");

/** The fields of a time control: a limit on each move, a bank for the game, and the bank's increment. */
export class TimeControlPicker {
  #move;
  #bank;
  #increment;

  /** @param {{clock?: string, bank?: string, increment?: string}} chosen An earlier `value`. */
  constructor({ clock, bank, increment }) {
    this.#move = select(MOVE_TIMES, clock);
    this.#bank = select(BANKS, bank);
    this.#increment = select(INCREMENTS, increment);
    this.moveField = field("Countdown", this.#move);
    this.bankFields = h(
      "div",
      { class: "halves" },
      field("Game clock", this.#bank),
      field("Increment", this.#increment),
    );
    const refresh = () => (this.#increment.disabled = this.#bank.value === "0");
    this.#bank.addEventListener("input", refresh);
    refresh();
  }

  /** The choices, to be remembered. */
  get value() {
    return { clock: this.#move.value, bank: this.#bank.value, increment: this.#increment.value };
  }

  /** The options of a hello that ask for it. */
  get options() {
    const increment = this.#increment.disabled ? 0 : +this.#increment.value;
    return { move_ms: +this.#move.value, bank_ms: +this.#bank.value, increment_ms: increment };
  }
}
