// The cursor of a game tree, as it is written in links: `move=12&try=4,4 3,3`.

import { movesText, splitMoves } from "../lib/links.js";
import { messageOf, toast } from "../ui/notices.js";
import { movesOf } from "../replay/game-tree.js";

/** @import { Options } from "../lib/protocol.js" */
/** @import { GameTree } from "../replay/game-tree.js" */

/** @type {(tree: GameTree) => Options} */
export const cursorOptions = ({ mainPly, tried, main, isInVariation }) => ({
  move: isInVariation || mainPly < main.length - 1 ? mainPly : null,
  try: movesText(tried),
});

/**
 * An address that spells out the whole game, and so needs no store.
 * @param {GameTree} tree
 * @param {number} [opening] How many of its moves were given.
 * @returns {Options}
 */
export function analysisAddress(tree, opening) {
  const [{ variant, position, board, current_turn: turn }] = tree.main;
  const start =
    board.flat().some(Boolean) || tree.main[0].active_macro
      ? { position }
      : { starter: turn === 1 ? null : turn };
  return {
    view: "analysis",
    variant,
    ...start,
    moves: movesText(movesOf(tree.main)),
    opening: opening || null,
    ...cursorOptions(tree),
  };
}

/**
 * Goes to the move that `query` names, or to the end.
 * @type {(tree: GameTree, query: URLSearchParams) => Promise<void>}
 */
export async function goToCursor(tree, query) {
  const ply = Number.parseInt(query.get("move") ?? "");
  tree.go(Number.isNaN(ply) ? Infinity : ply);
  try {
    for (const move of splitMoves(query.get("try"))) await tree.play(move);
  } catch (error) {
    toast(messageOf(error));
  }
}
