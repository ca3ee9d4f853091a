import { get } from "../data/requests.js";
import { GameTree } from "../replay/game-tree.js";

/** @import { Snapshot } from "../board/snapshot.js" */

/**
 * A tree in which the server works out the position after each move that is tried.
 * @type {(main: Snapshot[], options?: {isOpen?: boolean}) => GameTree}
 */
export const serverTree = (main, { isOpen = false } = {}) =>
  new GameTree(main, {
    isOpen,
    positionAfter: ({ variant, position }, move) => get("position", { variant, position, moves: String(move) }),
  });
