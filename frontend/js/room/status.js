// What an update means, in words and links.

import { link, movesText } from "../lib/links.js";
import { other } from "../lib/protocol.js";
import { bidiIsolate, pluralize, resultCause, resultHeadline, timeControlText } from "../lib/format.js";
import { variantName } from "../lib/variants.js";
import { whereToPlay } from "../ui/speech.js";

/** @import { Player, Symbols } from "../board/snapshot.js" */
/** @import { Update } from "../lib/protocol.js" */

/** @type {(update: Update) => Symbols} */
export function symbolsOf({ players }) {
  const first = players[1]?.symbol ?? (players[2]?.symbol === "X" ? "O" : "X");
  return { 1: first, 2: players[2]?.symbol ?? (first === "O" ? "X" : "O") };
}

/** @type {(update: Update) => Symbols} */
export const namesOf = ({ players }) => ({
  1: bidiIsolate(players[1]?.name ?? "Player 1"),
  2: bidiIsolate(players[2]?.name ?? "Player 2"),
});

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

/** @param {Update} update */
export function seriesHeadline(update) {
  const { series_winner: winner, settings } = update;
  const single = settings.games === 1;
  if (!winner) return single ? "Draw" : "The series is drawn";
  const name = update.last_result ? bidiIsolate(update.last_result.players[winner]) : namesOf(update)[winner];
  return `${name} wins${single ? "" : " the series"}`;
}

/** @type {(update: Update, mine: readonly Player[]) => {headline: string, detail: string}} */
export function statusOf(update, mine) {
  const { status, current_turn: turn, awaiting, players, moves } = update;
  const names = namesOf(update);
  const result = shownResult(update);
  if (status === "playing") {
    const count = `Move ${moves.length + 1}`;
    const task = update.phase === "send" ? "picks a board" : "to move";
    const headline = mine.length === 1 && mine[0] === turn ? "Your move" : `${names[turn]} ${task}`;
    if (players[turn]?.connected === false)
      return { headline, detail: "Their seat is held while they reconnect." };
    return { headline, detail: (mine.includes(turn) && whereToPlay(update)) || count };
  }
  if (status === "series_over") {
    return { headline: seriesHeadline(update), detail: result ? resultCause(result) : "" };
  }
  if (result) {
    const late = awaiting?.late ? ` The next game waits for ${names[awaiting.player]}'s late answer.` : "";
    const detail = `${resultCause(result)}, after ${pluralize(moves.length, "move")}.${late}`;
    return { headline: resultHeadline(result), detail };
  }
  if (status === "paused") return { headline: moves.length ? "Game over" : "About to start", detail: "" };
  const seated = players[1] ?? players[2];
  if (!seated)
    return { headline: "Waiting for players", detail: "The game starts when both seats are taken." };
  return {
    headline: "Waiting for an opponent",
    detail: mine.length ? "The game starts when they sit down." : `${bidiIsolate(seated.name)} is ready.`,
  };
}

/**
 * Where the game on the board can be analysed, whether or not the server has stored it.
 * @param {Update} update
 */
export function analysisLink(update) {
  const { variant, moves, board, current_turn: turn, settings } = update;
  const result = shownResult(update);
  if (result?.stored) return link({ game: result.game_id });
  // The first mark is the starter's, unless it has vanished; then the players have simply alternated.
  const byParity = moves.length % 2 ? other(turn) : turn;
  const starter = moves.length && !update.numbers ? board[moves[0][1]][moves[0][0]] : byParity;
  const start = settings.position ? { position: settings.position } : { starter };
  return link({ view: "analysis", variant, ...start, moves: movesText(moves) });
}
