import { h, refill } from "#js/lib/dom.js";

/** @import { Remarks } from "#js/lib/protocol.js" */
/** @import { GameTree } from "#js/replay/game-tree.js" */

/** @type {(value: unknown) => value is string} A record from a file may hold anything. */
const isText = (value) => typeof value === "string" && value !== "";

/** @type {(text: unknown) => string} Without the codes that colour it in a terminal. */
const plain = (text) => String(text).replace(/\p{Cc}\[[\d;]*m/gu, "");

/** The note on the move shown, and what its bot printed meanwhile. */
export class RemarksPanel {
  element = h("div", { class: "remarks", role: "group", "aria-label": "Notes and output", tabindex: 0 });

  /** @type {(tree: GameTree, remarks: Remarks) => void} */
  show({ ply, main, isInVariation }, { notes, output, fault_output: faultOutput }) {
    this.element.hidden = ![notes, output, faultOutput].flat().some(isText);
    this.element.classList.toggle("tall", [output, faultOutput].flat().some(isText));
    const atMove = (/** @type {unknown} */ texts) => Array.isArray(texts) && texts[ply - 1];
    const parts = [
      ["Last output of the bot at fault", ply === main.length - 1 && faultOutput],
      [`Note on move ${ply}`, atMove(notes)],
      [`Output during move ${ply}`, atMove(output)],
    ].filter(([, text]) => !isInVariation && isText(text));
    refill(this.element, parts, () => {
      this.element.scrollTop = 0;
      return parts.length
        ? parts.flatMap(([label, text]) => [h("p", { class: "label" }, label), h("pre", {}, plain(text))])
        : h("p", { class: "muted small" }, "No note or output here.");
    });
  }
}
