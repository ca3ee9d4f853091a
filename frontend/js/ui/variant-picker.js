import { get } from "../data/requests.js";
import { server } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { link } from "../lib/links.js";
import { gridOf, variantName } from "../lib/variants.js";
import { field, select } from "./fields.js";

/** @import { Options } from "../lib/protocol.js" */
/** @import { Choice } from "./fields.js" */

/**
 * Opens a screen anew for another variant, with the position and the moves of `game` if they are legal there too.
 * @type {(view: string, variant: string, game: Options) => Promise<void>}
 */
export async function switchVariant(view, variant, game) {
  const { valid } = await get("position/check", { variant, ...game });
  location.assign(link({ view, variant, ...(valid ? game : {}) }));
}

/** A choice among the server's variants, or of any grid. Its element fires `change`. */
export class VariantPicker {
  #select;
  #sizes;

  /**
   * @param {string | null} chosen
   * @param {{any?: boolean}} [options] With `any`, the empty choice stands for every variant.
   */
  constructor(chosen, { any = false } = {}) {
    const listed = server.variants.map(({ variant }) => variant);
    const grid = gridOf(chosen ?? "");
    const custom = grid && !listed.includes(chosen ?? "");
    /** @type {Choice[]} */
    const choices = listed.map((variant) => [variant, variantName(variant)]);
    if (any) choices.unshift(["", "Any"]);
    this.#select = select([...choices, ["custom", "Another grid…"]], custom ? "custom" : chosen);
    const { width, height, k } = custom ? grid : { width: 7, height: 6, k: 4 };
    this.#sizes = [width, height, k].map((value) =>
      h("input", { type: "number", min: 3, max: 19, required: true, value }),
    );
    const labelled = ["Width", "Height", "In a row"].map((label, index) => field(label, this.#sizes[index]));
    const sizes = h("fieldset", { class: "sizes" }, labelled);
    const refresh = () => {
      sizes.hidden = sizes.disabled = this.#select.value !== "custom";
      const [across, down, line] = this.#sizes;
      line.max = String(Math.max(3, +across.value, +down.value));
    };
    this.element = h("div", { class: "stack", oninput: refresh }, field("Variant", this.#select), sizes);
    refresh();
  }

  /** Whether the sizes are in range. If not, the browser says which is wrong. */
  check() {
    return this.#sizes.every((input) => input.reportValidity());
  }

  get value() {
    const [width, height, k] = this.#sizes.map((input) => +input.value);
    return this.#select.value === "custom" ? `grid:${width}x${height}:${k}` : this.#select.value;
  }
}
