// Turns a packed game back into positions. crates/arena/src/report/replays.rs describes the format.

/** @import { Cell, Player, SmallBoard, Snapshot } from "#js/board/snapshot.js" */
/** @import { Remarks, Result } from "#js/lib/protocol.js" */

/**
 * The first five numbers are places in the report's list of words. The id is the stem and the rest.
 * `remarks` is null if the report had no room for them.
 * @typedef {[
 *   words: [x: number, o: number, shape: number, reason: number, stem: number],
 *   rest: string, winner: Player | 0, openingPlies: number, line: Cell[], fault: string, packed: string,
 *   remarks?: Remarks | null,
 * ]} PackedGame
 */

/** @typedef {{words: string[], games: PackedGame[]}} PackedGames */

/**
 * @typedef {Result & {id: string, winner: Player | 0, opening_plies: number, fault: string,
 *   remarks: Remarks | null | undefined, packed: PackedGame, words: string[]}} GameSummary
 */

/** @type {(game: PackedGame, words: string[]) => GameSummary} All that a list needs of a game. */
export function summarize(packed, words) {
  const [[x, o, , reason, stem], rest, winner, opening_plies, , fault, , remarks] = packed;
  const players = { 1: words[x], 2: words[o] };
  return {
    id: words[stem] + rest,
    players,
    winner,
    reason: words[reason],
    opening_plies,
    fault,
    remarks,
    packed,
    words,
  };
}

const DIGITS = "!#$%&()*+,-./0123456789:;=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[]^_`abcdefghijklmnopqrstuvwxyz{|}~";
const FINAL_DIGITS = 82;

/** @param {string} packed */
function numbersIn(packed) {
  const numbers = [];
  let high = 0;
  for (const character of packed) {
    const digit = DIGITS.indexOf(character);
    if (digit < FINAL_DIGITS) numbers.push(high * FINAL_DIGITS + digit);
    high = digit < FINAL_DIGITS ? 0 : high * 8 + digit - FINAL_DIGITS;
  }
  return numbers;
}

/** @type {(slots: number[], start: number, width: number, height: number) => number[][]} */
const rowsAt = (slots, start, width, height) =>
  Array.from({ length: height }, (_, y) => slots.slice(start + y * width, start + (y + 1) * width));

/** @type {(index: number) => SmallBoard} */
const rowAndColumn = (index) => [Math.floor(index / 3), index % 3];

/**
 * The empty cells of the small boards in which play goes on. A pick names the centre of a board.
 * @type {(board: number[][], owners: number[], forced: number, isPick: boolean) => Cell[]}
 */
const playableCells = (board, owners, forced, isPick) =>
  board.flatMap((marks, y) =>
    marks.flatMap((mark, x) => {
      const index = Math.floor(y / 3) * 3 + Math.floor(x / 3);
      const isInPlay = forced ? index === forced - 1 : owners[index] === 0;
      return isInPlay && (isPick ? x % 3 === 1 && y % 3 === 1 : !mark) ? [/** @type {Cell} */ ([x, y])] : [];
    }),
  );

/**
 * The start position, then each later one with the time that its move took.
 * @param {PackedGame} game
 * @param {string[]} words
 * @returns {{snapshot: Snapshot, ms: number}[]}
 */
export function unpack([[, , shape, , stem], rest, winner, , line, , packed], words) {
  const [variant, columns, rows, hasBoards, hasNumbers] = words[shape].split(" ");
  const width = Number(columns);
  const height = Number(rows);
  const cells = width * height;
  const slots = Array(cells + 19).fill(0);
  const numbers = numbersIn(packed).reverse();
  const next = () => numbers.pop() ?? 0;
  /** @type {{snapshot: Snapshot, ms: number}[]} */
  const frames = [];
  while (numbers.length) {
    const before = frames.at(-1)?.snapshot;
    const [cell, status, ms] = before ? [next(), next(), next()] : [0, next(), 0];
    if (before?.phase === "move") slots[cell] = before.current_turn;
    for (let changes = status & 1 ? next() : 0; changes > 0; changes--) slots[next()] = next();

    const isLast = numbers.length === 0;
    const forced = status >> 3;
    const vanishing = slots[cells + 18];
    const isPick = Boolean(status & 4);
    const board = rowsAt(slots, 0, width, height);
    const boards = hasBoards === "true" ? rowsAt(slots, cells, 3, 3) : null;
    /** @type {Snapshot} */
    const snapshot = {
      variant,
      position: `${words[stem]}${rest} ${frames.length}`,
      current_turn: status & 2 ? 2 : 1,
      phase: isPick ? "send" : "move",
      board,
      macro_board: boards,
      active_macro: forced ? rowAndColumn(forced - 1) : null,
      numbers: hasNumbers === "true" ? rowsAt(slots, cells + 9, 3, 3) : undefined,
      vanishing: vanishing ? [(vanishing - 1) % 3, Math.floor((vanishing - 1) / 3)] : null,
      valid_actions: boards && (forced || !isLast) ? playableCells(board, boards.flat(), forced, isPick) : [],
      sends_to: [],
      last_move: before ? [cell % width, Math.floor(cell / width)] : null,
      winner: isLast ? winner : null,
      line: isLast && line.length ? line : null,
    };
    frames.push({ snapshot, ms });
  }
  return frames;
}
