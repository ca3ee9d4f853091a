// A room's terms, symbols and game, as an update gives them.

import { link, movesText } from "../lib/links.js";
import { other } from "../lib/protocol.js";
import { timeControlText } from "../lib/format.js";
import { variantName } from "../lib/variants.js";

/** @import { Symbols } from "../board/snapshot.js" */
/** @import { Options, Update } from "../lib/protocol.js" */

/** @type {(update: Update) => Symbols} */
export function symbolsOf({ players, left }) {
  const second = (players[2] ?? left[2])?.symbol;
  const first = (players[1] ?? left[1])?.symbol ?? (second === "X" ? "O" : "X");
  return { 1: first, 2: second ?? (first === "O" ? "X" : "O") };
}

/**
 * A room's settings, such as `Ultimate · first to 3 · 10 s a move`.
 * @param {Update} update
 */
export function roomSummary({ variant, settings }) {
  const { games, first_to: wins } = settings;
  const bestOf = games && wins && games === 2 * wins - 1;
  const length = bestOf
    ? [`best of ${games}`]
    : [wins && `first to ${wins}`, games && (games === 1 ? "one game" : `${games} games`)];
  return [variantName(variant), ...length, timeControlText(settings)].filter(Boolean).join(" · ");
}

/**
 * The result of the game on the board, once it has one.
 * @type {(update: Update) => Update["last_result"]}
 */
export const shownResult = ({ last_result: result, game_id: id, status }) =>
  status !== "playing" && result?.game_id === id ? result : null;

/** @type {(update: Update) => Options} The game on the board, as the server's routes take it. */
export function gameOptions({ variant, moves, board, numbers, current_turn: turn, settings }) {
  // The first mark is the starter's, unless it has vanished; then the players have simply alternated.
  const byParity = moves.length % 2 ? other(turn) : turn;
  const starter = moves.length && !numbers ? board[moves[0][1]][moves[0][0]] : byParity;
  return {
    variant,
    ...(settings.position ? { position: settings.position } : { starter }),
    moves: movesText(moves),
  };
}

/**
 * Where the game on the board can be analysed, whether or not the server has stored it.
 * @param {Update} update
 */
export function analysisLink(update) {
  const result = shownResult(update);
  return link(result?.stored ? { game: result.game_id } : { view: "analysis", ...gameOptions(update) });
}
