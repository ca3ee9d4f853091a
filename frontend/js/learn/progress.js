// Which puzzles this browser has solved, and which comes next.

import { browserStore } from "../lib/storage.js";

/** @typedef {{id: string, win_in: number, grade: number}} ListedPuzzle */

/** Wins of this many moves and more are listed together. */
export const LONGEST = 8;

/** @type {(puzzle: ListedPuzzle) => number} */
export const lengthOf = (puzzle) => Math.min(puzzle.win_in, LONGEST);

/** @type {() => Set<string>} */
export const solvedIds = () => new Set(browserStore.get("puzzles-solved") ?? []);

/** @param {string} id */
export const markSolved = (id) => browserStore.set("puzzles-solved", [...solvedIds().add(id)]);

/**
 * The first unsolved puzzle from `start` on, going round. With all solved, the one at `start`.
 * @type {(puzzles: ListedPuzzle[], start: number) => ListedPuzzle}
 */
export function firstUnsolved(puzzles, start) {
  const solved = solvedIds();
  const inOrder = [...puzzles.slice(start), ...puzzles.slice(0, start)];
  return inOrder.find(({ id }) => !solved.has(id)) ?? inOrder[0];
}
