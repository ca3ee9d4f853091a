// How the page words results, times and values.

import { other } from "#js/lib/protocol.js";

/** @import { Value } from "#js/board/snapshot.js" */
/** @import { Result, TimeControl } from "#js/lib/protocol.js" */

/** @type {(count: number, noun: string) => string} */
export const pluralize = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/**
 * Keeps a right-to-left name from reordering the sentence round it.
 * @type {(name: string) => string}
 */
export const bidiIsolate = (name) =>
  /[\u0590-\u08ff\u200f\ufb1d-\ufefc]/.test(name) ? `\u2068${name}\u2069` : name;

/** @param {Result} result */
export function resultHeadline({ winner, players }) {
  return winner ? `${bidiIsolate(players[winner])} wins` : winner === 0 ? "Draw" : "Game stopped";
}

/** @param {Result} result */
export function resultCause({ winner, players, reason }) {
  const loser = winner ? bidiIsolate(players[other(winner)]) : "";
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

/** @param {Result} result */
export function resultSentence(result) {
  const headline = resultHeadline(result);
  const cause = resultCause(result);
  const isManner = result.winner && ["line", "count"].includes(result.reason);
  return isManner ? `${headline} ${cause.toLowerCase()}.` : `${headline}. ${cause}.`;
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
