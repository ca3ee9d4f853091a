import { h, refill } from "../lib/dom.js";
import { duration } from "../lib/format.js";
import { badge } from "../ui/icons.js";

/** @import { Snapshot } from "../board/snapshot.js" */
/** @import { GameTree } from "./game-tree.js" */
/** @import { Point } from "./review.js" */

/** The moves of a game and of the variation on it, each a button. */
export class MoveList {
  element = h("div", { class: "moves", role: "group", "aria-label": "Move list" });
  #tree;
  #times;
  #onChange;

  /**
   * @param {GameTree} tree
   * @param {number[]} times How long each of the game's moves took.
   * @param {() => void} onChange
   */
  constructor(tree, times, onChange) {
    this.#tree = tree;
    this.#times = times;
    this.#onChange = onChange;
    const [{ board }] = tree.main;
    this.element.classList.toggle("long", Math.max(board.length, board[0].length) > 10);
  }

  /** @param {(Point | null)[]} points */
  show(points) {
    const { element } = this;
    const { main, variation, ply } = this.#tree;
    const hadFocus = element.contains(document.activeElement);
    refill(element, [main.length, variation?.from, variation?.states.map((state) => state.last_move)], () =>
      this.#build(),
    );
    const was = element.querySelector("[aria-current]");
    for (const button of element.querySelectorAll("button")) {
      const at = Number(button.dataset.ply);
      const tried = "tried" in button.dataset;
      const current = at === ply && tried === Boolean(variation);
      const note = !tried && points[at]?.blunder ? "??" : "";
      refill(
        /** @type {Element} */ (button.lastElementChild),
        note,
        () => note && h("abbr", { title: "Blunder" }, note),
      );
      button.ariaCurrent = current ? "step" : null;
      // The list is one stop for Tab; the arrow keys walk it.
      button.tabIndex = current || (ply === 0 && at === 1) ? 0 : -1;
      if (!current || button === was) continue;
      element.scrollTop = button.offsetTop - (element.clientHeight - button.offsetHeight) / 2;
      if (hadFocus) button.focus({ preventScroll: true });
    }
  }

  #build() {
    const { main, variation, line } = this.#tree;
    const buttons = main.slice(1).map((_, index) => this.#button(main, index + 1, false));
    if (!variation)
      return buttons.length ? buttons : h("p", { class: "muted small" }, "Play a move on the board.");
    const tried = variation.states.map((_, index) => this.#button(line, variation.from + index + 1, true));
    const cut = variation.from + 1;
    return [...buttons.slice(0, cut), h("div", { class: "variation" }, tried), ...buttons.slice(cut)];
  }

  /** @type {(states: Snapshot[], ply: number, tried: boolean) => HTMLElement} */
  #button(states, ply, tried) {
    const before = states[ply - 1];
    const took = tried ? undefined : this.#times[ply - 1];
    const onclick = () => {
      if (tried) this.#tree.go(ply);
      else this.#tree.goInGame(ply);
      this.#onChange();
    };
    return h(
      "button",
      {
        class: "quiet",
        "data-ply": ply,
        "data-tried": tried,
        title: took !== undefined && `Took ${duration(took)}`,
        onclick,
      },
      h("span", { class: "ply" }, ply),
      badge(before.current_turn),
      `${before.phase === "send" ? "→" : ""}${states[ply].last_move}`,
      h("span", { class: "annotation" }),
    );
  }
}
