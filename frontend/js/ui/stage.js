import { h } from "../lib/dom.js";

/** @import { Child } from "../lib/dom.js" */

/**
 * The layout of every screen with a board. On a phone `top` goes above the board and `side` below it;
 * on a wider screen both go beside it.
 * @type {(parts: {top: Child[], board: HTMLElement, side: Child[]}) => HTMLElement}
 */
export const stage = ({ top, board, side }) =>
  h(
    "div",
    { class: "stage" },
    h("div", { class: "stage-top stack" }, top),
    board,
    h("div", { class: "stage-side stack" }, side),
  );
