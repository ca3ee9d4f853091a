// One bot's openings in its league, on a small board of their own.

import { get } from "../data/requests.js";
import { h } from "../lib/dom.js";
import { link, movesText } from "../lib/links.js";
import { movesOf } from "../replay/game-tree.js";
import { serverTree } from "../study/server-tree.js";
import { Options } from "../ui/fields.js";
import { LiveBoard } from "../ui/live-board.js";
import { messageOf, toast } from "../ui/notices.js";
import { Explorer, SIDES } from "./explorer.js";

/** @import { Cell } from "../board/snapshot.js" */

/** @type {(league: {name: string, variant: string}, player: string) => Promise<HTMLElement>} */
export async function botOpenings({ name: league, variant }, player) {
  const tree = serverTree([await get("position", { variant })], { isOpen: true });
  const side = new Options("Its side", SIDES);
  const back = h("button", { class: "compact", "data-repeats": true, onclick: () => takeBack() }, "Take back");
  const analyse = h("a", { class: "button compact" }, "Analyse");

  const drawBoard = (/** @type {Cell[]} */ plan = []) =>
    board.show(tree.current, tree.current.valid_actions.length ? "move" : "look", { plan });
  const draw = () => {
    const scope = { league, player, side: side.value };
    drawBoard();
    explorer.show(tree, scope);
    back.ariaDisabled = String(tree.ply === 0);
    analyse.href = link({ view: "analysis", variant, moves: movesText(movesOf(tree.main)), ...scope });
  };
  const play = (/** @type {Cell} */ move) => tree.play(move).then(draw, (error) => toast(messageOf(error)));
  const takeBack = () => {
    if (tree.ply === 0) return;
    tree.main.pop();
    tree.go(tree.ply - 1);
    draw();
  };
  const board = new LiveBoard(play, { focusOnClick: false });
  const explorer = new Explorer(play, drawBoard);
  side.element.onchange = draw;
  draw();
  return h(
    "div",
    { class: "card bot-openings" },
    h("div", { class: "stack" }, side.element, board.element, h("div", { class: "row" }, back, analyse)),
    explorer.element,
  );
}
