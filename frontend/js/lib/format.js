// How the page words variants, results and values.

import { other } from "./protocol.js";

/** @import { Value } from "../board/snapshot.js" */
/** @import { Result, Update } from "./protocol.js" */

/** @type {Map<string, [name: string, rules: string]>} */
const VARIANTS = new Map([
  [
    "ultimate",
    ["Ultimate", "The cell you play names your opponent's next board. Win three boards in a line."],
  ],
  ["ultimate-count", ["Ultimate, count", "As Ultimate, but with no line the player with more boards wins."]],
  [
    "ultimate-sender",
    ["Ultimate, sender", "As Ultimate, but whoever plays towards a closed board picks the opponent's board."],
  ],
  ["classic", ["3×3", "Three in a row wins."]],
  ["odds-evens", ["Odds and evens", "Only the last six numbers stay. Three of yours in a line win."]],
]);

/**
 * The sides of a grid and the length of its line, or null for any other variant.
 * @param {string} variant
 */
export function gridOf(variant) {
  const [, width, height = width, k] = /^grid:(\d+)(?:x(\d+))?(?::(\d+))?$/.exec(variant) ?? [];
  return width ? { width: +width, height: +height, k: k ? +k : Math.min(+width, +height) } : null;
}

/** @param {string} variant */
export function variantName(variant) {
  const grid = gridOf(variant);
  if (!grid) return VARIANTS.get(variant)?.[0] ?? variant;
  const { width, height, k } = grid;
  return `${width}×${height}${width === height && k === width ? "" : `, ${k} in a row`}`;
}

/** @param {string} variant */
export function variantRules(variant) {
  const grid = gridOf(variant);
  return grid ? `${grid.k} in a row wins: across, down or diagonally.` : (VARIANTS.get(variant)?.[1] ?? "");
}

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
 * A room's terms, such as `Ultimate · first to 3 · 10 s a move`.
 * @param {Update} update
 */
export function roomSummary({ variant, settings: { games, first_to: wins, move_ms: clock } }) {
  const bestOf = games && wins && games === 2 * wins - 1;
  const length = bestOf
    ? [`best of ${games}`]
    : [wins && `first to ${wins}`, games && (games === 1 ? "one game" : `${games} games`)];
  return [variantName(variant), ...length, clock && `${duration(clock)} a move`].filter(Boolean).join(" · ");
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
