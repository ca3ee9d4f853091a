import { fill, h, isShortcut } from "../lib/dom.js";
import { iconButton } from "../ui/icons.js";

/** @import { GameTree } from "./game-tree.js" */

/** The slider, buttons and keys that step through a game. */
export class Stepper {
  #tree;
  #slider = h("input", { type: "range", min: 0, "aria-label": "Move" });
  #count = h("span", { class: "step-count" });
  #buttons;

  /**
   * @param {GameTree} tree
   * @param {() => void} onChange
   */
  constructor(tree, onChange) {
    this.#tree = tree;
    const then = (/** @type {() => void} */ step) => () => {
      step();
      onChange();
    };
    const first = then(() => tree.go(0));
    const previous = then(() => tree.go(tree.ply - 1));
    const next = then(() => tree.go(tree.ply + 1));
    const last = then(() => tree.go(Infinity));
    this.#slider.oninput = then(() => tree.go(this.#slider.valueAsNumber));
    this.#buttons = [
      iconButton("first", "Start (Home)", first),
      iconButton("previous", "Previous move (←)", previous),
      iconButton("next", "Next move (→)", next),
      iconButton("last", "End (End)", last),
    ];
    const back = this.#buttons.slice(0, 2);
    const forward = this.#buttons.slice(2);
    this.element = h(
      "div",
      { class: "stepper" },
      h("div", { class: "steps" }, back, this.#count, forward),
      this.#slider,
    );

    const keys = new Map([
      ["ArrowLeft", previous],
      ["ArrowRight", next],
      ["Home", first],
      ["End", last],
    ]);
    /** @param {KeyboardEvent} event */
    this.press = (event) => {
      const step = keys.get(event.key);
      if (!step || !isShortcut(event)) return;
      event.preventDefault();
      step();
    };
  }

  show() {
    const { ply, line } = this.#tree;
    const end = line.length - 1;
    this.#slider.max = String(end);
    this.#slider.value = String(ply);
    fill(this.#count, `${ply} / ${end}`);
    // Not `disabled`, which would drop the keyboard's focus at either end.
    this.#buttons.forEach((button, index) => (button.ariaDisabled = String(ply === (index < 2 ? 0 : end))));
  }
}
