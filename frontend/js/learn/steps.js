// The lesson's steps. The server plays every move, and a step only says what is to come of it.

import { samePair } from "../board/snapshot.js";
import { BOARD_NAMES } from "../ui/speech.js";

/** @import { Snapshot } from "../board/snapshot.js" */

/**
 * @typedef {object} Step
 * @property {string} title
 * @property {{position?: string, moves?: string}} start
 * @property {string} task
 * @property {(after: Snapshot) => boolean} isDone
 * @property {(after: Snapshot) => string} onDone
 * @property {(after: Snapshot) => string} [onMiss]
 */

/** @param {Snapshot} after */
const place = ({ active_macro: board }) => (board ? BOARD_NAMES[board[0]][board[1]] : "");

/** @param {Snapshot} after */
const boardsWon = ({ macro_board: owners }) => owners?.flat().filter((owner) => owner === 1).length;

/** @type {Step[]} */
export const STEPS = [
  {
    title: "Your move sends your opponent",
    start: {},
    task: "Nine small boards make one big board. You are X, and the first move is free: play any cell.",
    isDone: () => true,
    onDone: (after) =>
      `You played the ${place(after)} cell of a small board, so O must play in the ${place(after)} board. That is why it is lit.`,
  },
  {
    title: "Choose where they go",
    start: { moves: "4,4 5,3" },
    task: "O played a top right cell, so you must play in the top right board. Send O to the bottom left board.",
    isDone: (after) => samePair(after.active_macro, [2, 0]),
    onDone: () =>
      "The bottom left cell sends O to the bottom left board. Every move also picks their next board.",
    onMiss: (after) =>
      `That sends O to the ${place(after)} board. Play the bottom left cell of the lit board.`,
  },
  {
    title: "Win a small board",
    start: {
      position:
        "........./........./........./...X.O.../....X..../........./........./........./.........;O;3",
      moves: "7,1",
    },
    task: "Three marks in a line win a small board, as in tic-tac-toe. Win the centre board.",
    isDone: (after) => boardsWon(after) === 1,
    onDone: () => "The board is yours. A board that is won or full is closed, and nobody plays there again.",
    onMiss: () => "That makes no line. Look along the diagonal of your two marks.",
  },
  {
    title: "The free move",
    start: {
      position:
        "XX......./.......O./O......../...X.O.../....X..../.....X.../........./.O......./.........;O;9",
      moves: "7,7",
    },
    task: "O has sent you to the centre, which is closed, so you may play in any open board. Use that to win a second board.",
    isDone: (after) => boardsWon(after) === 2,
    onDone: () => "A free move is worth a lot. Take care not to send your opponent to a closed board.",
    onMiss: () => "That is allowed, but wins nothing. You have two in a row in the top left board.",
  },
  {
    title: "Win the game",
    start: {
      position:
        "XXX....../......OOO/O......../...X.O.../....X..../.....X.../........X/.O.....OX/.........;O;4",
      moves: "2,5",
    },
    task: "Three small boards in a line win the game. You have two: take the third.",
    isDone: (after) => after.winner === 1,
    onDone: () =>
      "You win, and you know all the rules. If every board closes with no such line, the game is drawn.",
    onMiss: () => "The game would go on. Complete your column in the lit board.",
  },
];
