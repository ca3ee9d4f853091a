// The board in words, for screen readers. Cells are `x,y`, as everywhere else.

import { actionAt, boardOf, lastMarked, samePair } from "#js/board/snapshot.js";
import { PLAYERS } from "#js/lib/protocol.js";

/** @import { Cell, Player, SmallBoard, Snapshot, Symbols } from "#js/board/snapshot.js" */

export const BOARD_NAMES = [
  ["top left", "top middle", "top right"],
  ["middle left", "centre", "middle right"],
  ["bottom left", "bottom middle", "bottom right"],
];

/** @type {(board: SmallBoard) => string} */
export const boardName = ([row, column]) => `the ${BOARD_NAMES[row][column]} board`;

/** @type {(cell: Cell, isPick: boolean) => string} An action in a list. A pick is sent as a cell, but names a board. */
export function actionText(cell, isPick) {
  const [row, column] = boardOf(cell);
  return isPick ? `→ ${BOARD_NAMES[row][column]}` : String(cell);
}

/** @type {(before: Snapshot, cell: Cell) => string} An action in a sentence. */
export const actionName = ({ phase }, cell) => (phase === "send" ? boardName(boardOf(cell)) : String(cell));

/** @type {(snapshot: Snapshot, board: SmallBoard, names: Symbols) => string} */
function closure({ macro_board: owners }, board, names) {
  const owner = owners?.[board[0]][board[1]];
  if (!owner) return "";
  return `${boardName(board)} is ${owner === 3 ? "drawn" : `won by ${names[/** @type {Player} */ (owner)]}`}`;
}

/**
 * Where the side to move may act.
 * @param {Snapshot} snapshot
 */
export function whereToPlay({ phase, active_macro: forced, macro_board: nested, vanishing, numbers }) {
  if (phase === "send") return "Pick the opponent's next board.";
  if (vanishing) return `${numbers?.[vanishing[1]][vanishing[0]]} vanishes next.`;
  if (!nested) return "";
  return forced ? `Play in ${boardName(forced)}.` : "Play in any open board.";
}

/** @type {(snapshot: Snapshot, names: Symbols) => string} */
export function describeLastMove(snapshot, names) {
  const { last_move: last, board, current_turn: turn } = snapshot;
  if (!last) return "";
  if (!lastMarked(snapshot)) return `${names[turn]} is sent to ${boardName(boardOf(last))}.`;
  const mover = /** @type {Player} */ (board[last[1]][last[0]]);
  const closed = closure(snapshot, boardOf(last), names);
  return `${names[mover]} plays ${last.join(",")}${closed && `, and ${closed}`}.`;
}

/** @type {(snapshot: Snapshot, cell: Cell) => SmallBoard | null} */
const targetOf = (snapshot, cell) =>
  snapshot.phase === "send" ? boardOf(cell) : snapshot.sends_to[actionAt(snapshot, cell)];

/**
 * Where a legal move leaves the opponent to play, if the variant has small boards.
 * @type {(snapshot: Snapshot, cell: Cell) => string}
 */
export function whereItSends(snapshot, cell) {
  if (!snapshot.macro_board) return "";
  const target = targetOf(snapshot, cell);
  return target ? `It sends them to ${boardName(target)}.` : "It forces no board.";
}

/** @type {(snapshot: Snapshot, cell: Cell, symbols: Symbols) => string} */
export function describeCell(snapshot, cell, symbols) {
  const [x, y] = cell;
  const owner = /** @type {Player | 0} */ (snapshot.board[y][x]);
  const index = actionAt(snapshot, cell);
  const target = targetOf(snapshot, cell);
  const facts = [
    owner ? symbols[owner] : "empty",
    snapshot.numbers?.[y][x],
    samePair(cell, snapshot.vanishing) && "about to vanish",
    closure(snapshot, boardOf(cell), symbols),
    index >= 0 && (target ? `playable, sends to ${boardName(target)}` : "playable"),
  ];
  return `${x},${y}: ${facts.filter(Boolean).join(", ")}.`;
}

/** @type {(snapshot: Snapshot, symbols: Symbols) => string} */
export function describeBoard(snapshot, symbols) {
  const marks = PLAYERS.map((player) => {
    const cells = snapshot.board.flatMap((row, y) =>
      row.flatMap((owner, x) => (owner === player ? `${x},${y}` : [])),
    );
    return `${symbols[player]} has ${cells.join("; ") || "no marks"}`;
  });
  const closed = BOARD_NAMES.flatMap((names, row) =>
    names.map((_, column) => closure(snapshot, [row, column], symbols)),
  );
  return `${[...marks, ...closed].filter(Boolean).join(". ")}.`;
}

/**
 * Why pointing at `cell` is no move. It only reads what the server said of the position.
 * @type {(snapshot: Snapshot, cell: Cell) => string}
 */
export function whyNot(snapshot, cell) {
  const [row, column] = boardOf(cell);
  if (snapshot.active_macro && !samePair(snapshot.active_macro, [row, column])) return whereToPlay(snapshot);
  if (snapshot.macro_board?.[row][column]) return "That board is closed.";
  return samePair(cell, snapshot.vanishing) ? "That number has not vanished yet." : "That cell is taken.";
}
