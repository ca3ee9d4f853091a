// What the board is given to draw, and the few questions that drawing asks of it.

/** @typedef {[x: number, y: number]} Cell */
/** @typedef {[row: number, column: number]} SmallBoard */
/** @typedef {1 | 2} Player */
/** @typedef {Record<Player, string>} Symbols */

/**
 * The protocol's `Snapshot`.
 * @typedef {object} Snapshot
 * @property {string} variant
 * @property {string} position
 * @property {Player} current_turn
 * @property {number[][]} board
 * @property {number[][] | null} macro_board
 * @property {SmallBoard | null} active_macro
 * @property {Cell[]} valid_actions
 * @property {(SmallBoard | null)[]} sends_to
 * @property {Cell | null} last_move
 * @property {"move" | "send"} [phase]
 * @property {number[][]} [numbers]
 * @property {Cell | null} vanishing
 * @property {Player | 0 | null} winner
 * @property {Cell[] | null} line
 */

/**
 * What a position or a move is worth to the side to move.
 * @typedef {object} Value
 * @property {number} value From -1 to 1.
 * @property {"win" | "draw" | "loss" | "unknown"} outcome
 * @property {number | null} plies
 * @property {boolean} exact
 */

/**
 * What may be drawn on top of a snapshot.
 * @typedef {object} Extras
 * @property {Symbols} [symbols]
 * @property {(Value & {move: Cell})[]} [values]
 * @property {Cell | null} [best]
 * @property {Cell[]} [plan] Moves to come, which are numbered in order.
 * @property {Cell | null} [refused]
 * @property {{good?: Cell | null, bad?: Cell | null}} [rings] A move to play, and one not to.
 * @property {boolean} [seeThrough] Keeps the marks of closed boards legible.
 */

/** @type {Symbols} */
export const DEFAULT_SYMBOLS = { 1: "X", 2: "O" };

/** @type {(a: readonly number[] | null | undefined, b: readonly number[] | null | undefined) => boolean} */
export const samePair = (a, b) => Boolean(a && b && a[0] === b[0] && a[1] === b[1]);

/** @type {(cell: Cell) => SmallBoard} */
export const boardOf = ([x, y]) => [Math.floor(y / 3), Math.floor(x / 3)];

/**
 * The index in `valid_actions` of what pointing at `cell` means, or -1. In a pick, any cell of a board will do.
 * @param {Snapshot} snapshot
 * @param {Cell} cell
 */
export function actionAt(snapshot, cell) {
  return snapshot.valid_actions.findIndex((action) =>
    snapshot.phase === "send" ? samePair(boardOf(action), boardOf(cell)) : samePair(action, cell),
  );
}

/**
 * The cell that the last action marked. A pick marks none: it names the centre of the board now forced.
 * @param {Snapshot} snapshot
 */
export function lastMarked({ variant, last_move: last, active_macro: forced, board, current_turn: turn }) {
  if (!last || variant !== "ultimate-sender" || !forced) return last;
  const namesForced = samePair(last, [forced[1] * 3 + 1, forced[0] * 3 + 1]);
  const markedTheMiddle = samePair(last, [4, 4]) && board[4][4] === 3 - turn;
  return namesForced && !markedTheMiddle ? null : last;
}

/**
 * A value in a few characters: `W5`, `L2` or `D` when proven, and `+23` (in hundredths) when estimated.
 * @param {Value} worth
 */
export function shortValue({ value, outcome, plies, exact }) {
  if (exact) return outcome === "draw" ? "D" : `${outcome === "win" ? "W" : "L"}${plies ?? ""}`;
  const points = Math.min(99, Math.round(Math.abs(value) * 100));
  return points === 0 ? "0" : `${value > 0 ? "+" : "−"}${points}`;
}
