// The shapes of the league routes' answers, and the words for their figures.

import { bidiIsolate, dateText, timeControlText } from "../lib/format.js";
import { link } from "../lib/links.js";
import { variantName } from "../lib/variants.js";

/** @import { TimeControl } from "../lib/protocol.js" */

/**
 * @typedef {{name: string, rank: number | null, version: string | null, connected: boolean, games: number,
 *   wins: number, draws: number, losses: number, faults: number, rating: number | null,
 *   rating_low: number | null, rating_high: number | null, provisional: boolean,
 *   first_played: string | null, last_played: string | null, rated_since: string | null,
 *   newer_version: string | null}} Standing
 */
/** @typedef {{name: string, rating: number, pinned: boolean}} Level */
/** @typedef {TimeControl & {name: string, variant: string, ends: string | null, public: boolean}} Settings */
/**
 * @typedef {Settings & {final: boolean, waiting: string | null, void_games: number, levels: Level[], total: number,
 *   online: number, players: Standing[], next: string | null}} League
 */
/**
 * @typedef {{id: string, started_at: string, version: string, opponent: string, reason: string,
 *   fault: string | null}} Loss
 */
/**
 * @typedef {{at: string, version: string, games: number, rating: number, rating_low: number,
 *   rating_high: number}} Point
 */
/**
 * @typedef {Standing & {resting: string | null, versions: Standing[], history: Point[],
 *   opponents: {name: string, wins: number, draws: number, losses: number}[], latest_losses: Loss[],
 *   latest_faults: Loss[], notes_dropped: number}} Profile
 */

/** How often standings are asked for. */
export const REFRESH_MS = 3000;

/** @type {(name: string, rest?: string) => string} */
export const leaguePath = (name, rest = "") => `leagues/${encodeURIComponent(name)}${rest}`;

/** @type {(league: string, bot?: string) => string} */
export const leagueLink = (league, bot) => link({ league, bot });

/** @type {(rating: number | null) => string} */
export const ratingText = (rating) => (rating === null ? "–" : String(Math.round(rating)).replace("-", "−"));

/** @type {(line: {games: number, rating_low: number | null, rating_high: number | null}) => string} */
export function intervalText({ games, rating_low: low, rating_high: high }) {
  if (low === null) return games ? "provisional" : "no games";
  return `${ratingText(low)} to ${ratingText(high)}`;
}

/**
 * What to add to a fault that says only that the connection went. A league's bot runs elsewhere, so the server sees no more.
 * @type {(game: {reason?: string, fault?: string | null}) => string}
 */
export const crashHint = ({ reason, fault }) =>
  reason === "disconnect" && fault?.startsWith("its connection ") ? ". It may have crashed or been killed." : "";

/** @type {(name: string) => boolean} */
export const isLevel = (name) => /^level:\d$/.test(name);

/** @type {(league: League) => boolean} */
export const hasEnded = ({ final, waiting }) => final || Boolean(waiting);

/** @type {(league: League) => string} */
export const titleOf = ({ final, name }) => `${final ? "Final standings of" : "League"} ${bidiIsolate(name)}`;

/** @type {(line: {wins: number, draws: number, losses: number}) => string} */
export const resultsText = ({ wins, draws, losses }) => `${wins} won, ${draws} drawn, ${losses} lost`;

/** @param {League} league */
export function termsText(league) {
  const end = league.ends && `${hasEnded(league) ? "ended" : "ends"} ${dateText(league.ends)}`;
  return [variantName(league.variant), timeControlText(league), end].filter(Boolean).join(" · ");
}
