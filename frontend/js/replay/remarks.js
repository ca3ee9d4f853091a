import { h, refill } from "#js/lib/dom.js";

/** @import { Snapshot } from "#js/board/snapshot.js" */
/** @import { Remarks } from "#js/lib/protocol.js" */
/** @import { GameTree } from "#js/replay/game-tree.js" */

/** @type {(value: unknown) => value is string} A record from a file may hold anything. */
const isText = (value) => typeof value === "string" && value !== "";

/** @type {(text: unknown) => string} Without the codes that colour it in a terminal. */
export const plainText = (text) => String(text).replace(/\p{Cc}\[[\d;]*m/gu, "");

/** @type {(texts: unknown, ply: number) => unknown} */
const atMove = (texts, ply) => Array.isArray(texts) && texts[ply - 1];

/** @type {(remarks: Remarks, ply: number) => boolean} Whether the move that leads to `ply` has a note or output. */
export const hasRemark = ({ notes, output }, ply) => isText(atMove(notes, ply)) || isText(atMove(output, ply));

/**
 * The move whose remarks go with the position at `ply`. Where only one side has any, as with one member's key, its
 * latest stay up during the other's moves.
 * @type {(main: Snapshot[], remarks: Remarks, ply: number) => number}
 */
function remarkedMove(main, remarks, ply) {
  const mover = (/** @type {number} */ at) => main[at - 1]?.current_turn;
  const remarked = [...main.keys()].filter((at) => hasRemark(remarks, at));
  if (remarked.some((at) => mover(at) === mover(ply))) return ply;
  const before = [...main.keys()].findLast((at) => at > 0 && at < ply && mover(at) !== mover(ply));
  return before ?? ply;
}

/** The note on the move shown, and what its bot printed meanwhile. */
export class RemarksPanel {
  element = h("div", { class: "remarks", role: "group", "aria-label": "Notes and output", tabindex: 0 });

  /** @type {(tree: GameTree, remarks: Remarks, spotlight: number | null) => void} */
  show({ ply, main, isInVariation }, remarks, spotlight) {
    const { notes, output, fault_output: faultOutput } = remarks;
    this.element.hidden = ![notes, output, faultOutput].flat().some(isText);
    const move = spotlight ?? remarkedMove(main, remarks, ply);
    const isAtFault = ply === main.length - 1 && !isInVariation && isText(faultOutput);
    /** @type {[label: string, text: unknown][]} */
    const all = [
      [`Note on move ${move}`, atMove(notes, move)],
      [`Output during move ${move}`, atMove(output, move)],
      ["Last output of the bot at fault", isAtFault && faultOutput],
    ];
    const parts = all.filter(([, text]) => !isInVariation && isText(text));
    let hasChanged = false;
    refill(this.element, parts, () => {
      hasChanged = true;
      return parts.length
        ? parts.flatMap(([label, text]) => [h("p", { class: "label" }, label), h("pre", {}, plainText(text))])
        : h("p", { class: "muted small" }, "Nothing here. Moves with a dot have a note or output.");
    });
    // What a bot printed last says most of a crash.
    if (hasChanged) this.element.scrollTop = isAtFault ? this.element.scrollHeight : 0;
  }
}
