// Form controls.

import { h } from "../lib/dom.js";

/** @import { Child } from "../lib/dom.js" */

/** @typedef {[value: string, label: string]} Choice */

let ids = 0;

/** @type {(label: string, control: HTMLElement, ...more: Child[]) => HTMLElement} */
export function field(label, control, ...more) {
  control.id = `field-${++ids}`;
  return h("div", { class: "field" }, h("label", { class: "label", for: control.id }, label), control, more);
}

/** @type {(choices: Choice[], chosen?: string | null) => HTMLSelectElement} */
export const select = (choices, chosen) =>
  h(
    "select",
    {},
    choices.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
  );

/** Radio buttons drawn as one strip, or as cards. */
export class Options {
  /**
   * @param {string} legend
   * @param {[value: string, label: Child | Child[]][]} choices
   * @param {string | null} [chosen] The first, if this is none of them.
   */
  constructor(legend, choices, chosen, look = "strip") {
    const name = `options-${++ids}`;
    this.inputs = choices.map(([value]) => h("input", { type: "radio", name, value }));
    const labels = choices.map(([, label], index) => h("label", {}, this.inputs[index], label));
    this.element = h(
      "fieldset",
      { class: "field" },
      h("legend", { class: "label" }, legend),
      h("div", { class: look }, labels),
    );
    this.value = chosen ?? "";
  }

  get value() {
    return this.inputs.find((input) => input.checked)?.value ?? "";
  }

  set value(value) {
    (this.inputs.find((input) => input.value === value) ?? this.inputs[0]).checked = true;
  }
}

/** @type {Choice[]} */
export const BUILT_IN_PLAYERS = [
  ["level:1", "Level 1, plays at random"],
  ...[2, 3, 4, 5, 6, 7, 8].map((level) => /** @type {Choice} */ ([`level:${level}`, `Level ${level}`])),
  ["best", "Best, the strongest"],
];

/** @type {(name: string | null | undefined) => boolean} Whether it is among those. */
export const isBuiltIn = (name) => BUILT_IN_PLAYERS.some(([spec]) => spec === name);
