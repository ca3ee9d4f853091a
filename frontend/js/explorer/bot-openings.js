// One bot's openings in its league, on a small board of their own.

import { get } from "../data/requests.js";
import { h } from "../lib/dom.js";
import { link, movesText, splitMoves } from "../lib/links.js";
import { movesOf } from "../replay/game-tree.js";
import { serverTree } from "../study/server-tree.js";
import { Options } from "../ui/fields.js";
import { LiveBoard } from "../ui/live-board.js";
import { messageOf, toast } from "../ui/notices.js";
import { Explorer, SIDES, sideIn } from "./explorer.js";

/** @import { Cell } from "../board/snapshot.js" */

const GIVEN_MOVES = "The league gives most games their first moves, so those were not the bot's own choice.";

/**
 * The address keeps the `side` and the `moves`, so that the way back from a game leads to the same place.
 * @type {(league: {name: string, variant: string}, player: string, query: URLSearchParams) => Promise<HTMLElement>}
 */
export async function botOpenings({ name: league, variant }, player, query) {
  const tree = serverTree([await get("position", { variant })], { isOpen: true });
  try {
    for (const move of splitMoves(query.get("moves"))) await tree.play(move);
  } catch (error) {
    toast(messageOf(error));
  }
  const side = new Options("Its side", SIDES, sideIn(query));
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
  const changed = () => {
    draw();
    const address = link({ league, bot: player, side: side.value, moves: movesText(movesOf(tree.main)) });
    if (back.isConnected) history.replaceState(history.state, "", address);
  };
  const play = (/** @type {Cell} */ move) => tree.play(move).then(changed, (error) => toast(messageOf(error)));
  const takeBack = () => {
    if (tree.ply === 0) return;
    tree.main.pop();
    tree.go(tree.ply - 1);
    changed();
  };
  const board = new LiveBoard(play, { focusOnClick: false });
  const explorer = new Explorer(play, drawBoard);
  side.element.onchange = changed;
  draw();
  return h(
    "div",
    { class: "card bot-openings" },
    h("div", { class: "stack" }, side.element, board.element, h("div", { class: "row" }, back, analyse)),
    h("div", { class: "stack" }, explorer.element, h("p", { class: "muted small" }, GIVEN_MOVES)),
  );
}
