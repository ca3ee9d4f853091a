import { h, refill } from "#js/lib/dom.js";
import { duration } from "#js/lib/format.js";
import { badge } from "#js/ui/icons.js";
import { actionText } from "#js/ui/speech.js";
import { movesOf } from "#js/replay/game-tree.js";
import { hasRemark } from "#js/replay/remarks.js";

/** @import { Cell, Snapshot } from "#js/board/snapshot.js" */
/** @import { Remarks } from "#js/lib/protocol.js" */
/** @import { GameTree } from "#js/replay/game-tree.js" */

/** @typedef {Remarks & {times_ms?: number[], opening_plies?: number}} MoveFacts What a record says of its moves. */

/** The moves of a game and of the variation on it, each a button. */
export class MoveList {
  element = h("div", { class: "moves", role: "group", "aria-label": "Move list" });
  #onPick;

  /** @param {(ply: number, inVariation: boolean) => void} onPick */
  constructor(onPick) {
    this.#onPick = onPick;
    new ResizeObserver(() => this.#centre()).observe(this.element);
  }

  get #isCurrentInSight() {
    const list = this.element.getBoundingClientRect();
    const move = this.element.querySelector("[aria-current]")?.getBoundingClientRect();
    if (!move) return false;
    return Math.max(list.left - move.left, move.right - list.right, list.top - move.top, move.bottom - list.bottom) < 1;
  }

  /** Scrolls the list, and not the page, to the current move. */
  #centre() {
    const { element } = this;
    const button = element.querySelector("[aria-current]");
    if (!(button instanceof HTMLElement)) return element.scrollTo(0, 0);
    element.scrollTo(
      button.offsetLeft - (element.clientWidth - button.offsetWidth) / 2,
      button.offsetTop - (element.clientHeight - button.offsetHeight) / 2,
    );
  }

  /**
   * @param {GameTree} tree
   * @param {MoveFacts} facts
   * @param {string[]} marks `??`, `?` or nothing, for the move that leads to each ply.
   * @param {number | null} spotlight The ply after a move that is being pointed out.
   */
  show(tree, facts, marks, spotlight) {
    const { element } = this;
    const { main, variation, ply } = tree;
    const [{ board, position }] = main;
    element.classList.toggle("long", Math.max(board.length, board[0].length) > 10);
    const hadFocus = element.contains(document.activeElement);
    const key = [position, movesOf(main), variation?.from, movesOf(tree.variationLine)];
    refill(element, key, () => this.#build(tree, facts));
    const was = element.querySelector("[aria-current]");
    const wasInSight = this.#isCurrentInSight;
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
      button.classList.toggle("spotlit", at === spotlight && !inVariation);
      // The list is one stop for Tab; the arrow keys walk it.
      button.tabIndex = current || (ply === 0 && at === 1) ? 0 : -1;
      if (current && button !== was && hadFocus) button.focus({ preventScroll: true });
    }
    // Marks widen the moves of a strip. A list that the reader has scrolled elsewhere stays there.
    const isPushedOut = wasInSight && !this.#isCurrentInSight;
    if (isPushedOut || element.querySelector("[aria-current]") !== was) this.#centre();
  }

  /** @type {(tree: GameTree, facts: MoveFacts) => HTMLElement | HTMLElement[]} */
  #build({ main, variation, variationLine, isOpen }, facts) {
    const given = Math.min(facts.opening_plies ?? 0, main.length - 1);
    const moves = main.slice(1).map((_, index) => {
      const button = this.#button(main, index + 1, false);
      const took = facts.times_ms?.[index];
      const isRemarked = hasRemark(facts, index + 1);
      const how = index < given ? "Given as the opening" : took !== undefined && `Took ${duration(took)}`;
      button.title = [how, isRemarked && "Has a note or output"].filter(Boolean).join(". ");
      button.classList.toggle("opening", index < given);
      button.classList.toggle("remarked", isRemarked);
      return button;
    });
    /** @type {HTMLElement[][]} */
    const parts = moves.map((button) => [button]);
    parts[given - 1]?.push(h("p", { class: "opening-end muted" }, "End of the given opening"));
    if (!variation) {
      const hint = isOpen ? "Play a move on the board." : "No move was played.";
      return parts.length ? parts.flat() : h("p", { class: "muted small" }, hint);
    }
    const cut = variation.from + 1;
    const tried = variation.states.map((_, index) => this.#button(variationLine, cut + index, true));
    return parts.toSpliced(cut, 0, [h("div", { class: "variation" }, tried)]).flat();
  }

  /** @type {(states: Snapshot[], ply: number, inVariation: boolean) => HTMLElement} */
  #button(states, ply, inVariation) {
    const before = states[ply - 1];
    const isPick = before.phase === "send";
    return h(
      "button",
      {
        class: isPick ? "quiet pick" : "quiet",
        "data-ply": ply,
        "data-variation": inVariation,
        onclick: () => this.#onPick(ply, inVariation),
      },
      h("span", { class: "ply" }, ply),
      badge(before.current_turn),
      actionText(/** @type {Cell} */ (states[ply].last_move), isPick),
      h("span", { class: "annotation" }),
    );
  }
}
