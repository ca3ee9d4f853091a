// How the page words results, times and values.

import { other } from "#js/lib/protocol.js";

/** @import { Player, Value } from "#js/board/snapshot.js" */
/** @import { Result, TimeControl } from "#js/lib/protocol.js" */

/** @type {(count: number, noun: string) => string} */
export const pluralize = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/**
 * Keeps a right-to-left name from reordering the sentence round it.
 * @type {(name: string) => string}
 */
export const bidiIsolate = (name) =>
  /[\u0590-\u08ff\u200f\ufb1d-\ufefc]/.test(name) ? `\u2068${name}\u2069` : name;

/**
 * @param {Result} result
 * @param {Player} [me] The reader's seat, if they played.
 */
export function resultHeadline({ winner, players }, me) {
  if (!winner) return winner === 0 ? "Draw" : "Game stopped";
  return winner === me ? "You win" : `${bidiIsolate(players[winner])} wins`;
}

/** @type {(result: Result, me?: Player) => string} */
export function resultCause({ winner, players, reason }, me) {
  const loser = !winner ? "" : other(winner) === me ? "You" : bidiIsolate(players[other(winner)]);
  const causes = new Map([
    ["line", "With a line"],
    ["full", "No moves are left"],
    ["count", winner ? "With more boards" : "Equal boards"],
    ["move_limit", "The move limit was reached"],
    ["timeout", `${loser} ran out of time`],
    ["illegal_moves", `${loser} made illegal moves`],
    ["disconnect", `${loser} left`],
    ["resign", `${loser} resigned`],
    ["aborted", "It was cut short"],
  ]);
  return causes.get(reason) ?? reason;
}

/** @type {(result: Result, me?: Player) => string} */
export function resultSentence(result, me) {
  const headline = resultHeadline(result, me);
  const cause = resultCause(result, me);
  const isManner = result.winner && ["line", "count"].includes(result.reason);
  return isManner ? `${headline} ${cause.toLowerCase()}.` : `${headline}. ${cause}.`;
}

const ENDINGS = new Map([
  ["full", "draw"],
  ["count", "more boards"],
  ["move_limit", "move limit"],
  ["timeout", "on time"],
  ["illegal_moves", "illegal moves"],
  ["disconnect", "left"],
  ["resign", "resigned"],
  ["aborted", "stopped"],
]);

/**
 * How a game ended, in a word or two for a list.
 * @param {Pick<Result, "winner" | "reason">} result
 */
export const endingText = ({ winner, reason }) =>
  winner === 0 && reason === "count" ? "draw" : (ENDINGS.get(reason) ?? reason);

/**
 * What keeps a game from counting, if anything does.
 * @param {{rated?: boolean, assisted?: boolean}} record
 */
export const standingText = ({ rated, assisted }) =>
  assisted ? "with help, unrated" : rated ? "" : "unrated";

/**
 * Minutes and seconds, as in `1:05`.
 * @type {(ms: number, round?: (seconds: number) => number) => string}
 */
export function clockText(ms, round = Math.ceil) {
  const seconds = round(ms / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** @param {number} ms */
export function duration(ms) {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${Number((ms / 1000).toFixed(1))} s`;
  return `${Number((ms / 60_000).toFixed(1))} min`;
}

/**
 * A time control, such as `3 min each + 2 s · 10 s a move`. It is empty for a game with no clock.
 * @param {TimeControl} control
 */
export function timeControlText({ move_ms: move, bank_ms: bank, increment_ms: increment }) {
  const unbroken = (/** @type {number} */ ms) => duration(ms).replace(" ", "\u00a0");
  const perGame = bank && `${unbroken(bank)} each${increment ? ` + ${unbroken(increment)}` : ""}`;
  return [perGame, move && `${unbroken(move)} a move`].filter(Boolean).join(" · ");
}

/**
 * A value in words, for the side to move.
 * @param {Value} worth
 */
export function longValue({ value, outcome, plies, exact }) {
  if (!exact) return `estimated ${Math.round(value * 100)}`;
  return `proven ${outcome}${plies && outcome !== "draw" ? ` in ${plies}` : ""}`;
}

const DATES = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {string | undefined} stamp */
export function dateText(stamp) {
  const time = Date.parse(stamp ?? "");
  return Number.isNaN(time) ? "" : DATES.format(time);
}
