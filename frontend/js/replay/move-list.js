import { h, refill } from "#js/lib/dom.js";
import { duration } from "#js/lib/format.js";
import { badge } from "#js/ui/icons.js";
import { movesOf } from "#js/replay/game-tree.js";

/** @import { Snapshot } from "#js/board/snapshot.js" */
/** @import { GameTree } from "#js/replay/game-tree.js" */

/** The moves of a game and of the variation on it, each a button. */
export class MoveList {
  element = h("div", { class: "moves", role: "group", "aria-label": "Move list" });
  #onPick;

  /** @param {(ply: number, inVariation: boolean) => void} onPick */
  constructor(onPick) {
    this.#onPick = onPick;
  }

  /**
   * @param {GameTree} tree
   * @param {number[]} times How long each of the game's moves took.
   * @param {string[]} marks `??`, `?` or nothing, for the move that leads to each ply.
   */
  show(tree, times, marks) {
    const { element } = this;
    const { main, variation, ply } = tree;
    const [{ board, position }] = main;
    element.classList.toggle("long", Math.max(board.length, board[0].length) > 10);
    const hadFocus = element.contains(document.activeElement);
    const key = [position, movesOf(main), variation?.from, movesOf(tree.variationLine)];
    refill(element, key, () => this.#build(tree, times));
    const was = element.querySelector("[aria-current]");
    for (const button of element.querySelectorAll("button")) {
      const at = Number(button.dataset.ply);
      const inVariation = "variation" in button.dataset;
      const current = at === ply && inVariation === tree.isInVariation;
      const note = (!inVariation && marks[at]) || "";
      refill(
        /** @type {Element} */ (button.lastElementChild),
        note,
        () => note && h("abbr", { title: note === "??" ? "Blunder" : "Where it was lost" }, note),
      );
      button.ariaCurrent = current ? "step" : null;
      // The list is one stop for Tab; the arrow keys walk it.
      button.tabIndex = current || (ply === 0 && at === 1) ? 0 : -1;
      if (!current || button === was) continue;
      element.scrollTop = button.offsetTop - (element.clientHeight - button.offsetHeight) / 2;
      if (hadFocus) button.focus({ preventScroll: true });
    }
  }

  /** @type {(tree: GameTree, times: number[]) => HTMLElement | HTMLElement[]} */
  #build({ main, variation, variationLine, isOpen }, times) {
    const buttons = main.slice(1).map((_, index) => this.#button(main, index + 1, false, times[index]));
    if (!variation) {
      const hint = isOpen ? "Play a move on the board." : "No move was played.";
      return buttons.length ? buttons : h("p", { class: "muted small" }, hint);
    }
    const cut = variation.from + 1;
    const tried = variation.states.map((_, index) => this.#button(variationLine, cut + index, true));
    return [...buttons.slice(0, cut), h("div", { class: "variation" }, tried), ...buttons.slice(cut)];
  }

  /** @type {(states: Snapshot[], ply: number, inVariation: boolean, took?: number) => HTMLElement} */
  #button(states, ply, inVariation, took) {
    const before = states[ply - 1];
    return h(
      "button",
      {
        class: "quiet",
        "data-ply": ply,
        "data-variation": inVariation,
        title: took !== undefined && `Took ${duration(took)}`,
        onclick: () => this.#onPick(ply, inVariation),
      },
      h("span", { class: "ply" }, ply),
      badge(before.current_turn),
      `${before.phase === "send" ? "→" : ""}${states[ply].last_move}`,
      h("span", { class: "annotation" }),
    );
  }
}
