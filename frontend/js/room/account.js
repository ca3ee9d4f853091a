// What is going on in a room: the one account from which every screen takes its words and its buttons.

import {
  bidiIsolate,
  clockText,
  pluralize,
  resultCause,
  resultHeadline,
  resultSentence,
} from "../lib/format.js";
import { PLAYERS, other } from "../lib/protocol.js";
import { whereToPlay } from "../ui/speech.js";
import { shownResult, symbolsOf } from "./describe.js";

/** @import { Player } from "../board/snapshot.js" */
/** @import { PlayerInfo, Result, Update } from "../lib/protocol.js" */

/**
 * Who looks at the room, and what only their page knows.
 * @typedef {object} Onlooker
 * @property {readonly Player[]} mine Their seats. A spectator has none.
 * @property {boolean} [isOffline]
 * @property {boolean} [isSending] Their move has gone out, and the server has not yet answered.
 * @property {boolean} [isArena]
 * @property {"friend" | "agent"} [invites] Who their room's other seat is meant for.
 */

/**
 * @typedef {object} Side
 * @property {"here" | "away" | "gone" | "free"} presence
 * @property {string} name
 * @property {string} symbol
 * @property {string} role What to say under the name.
 * @property {PlayerInfo | null} info Who sits there, or sat there last.
 */

/** @typedef {Record<Player, Side>} Sides */
/** @typedef {"takeback" | "hint" | "resign" | "leave" | "rematch" | "newGame" | "replay" | "unseat"} Button */
/** @typedef {{headline: string, detail: string, countdown?: string}} Words `countdown` changes every second. */

/**
 * @typedef {object} Offers
 * @property {Button[]} buttons
 * @property {Button[]} disabled Those of them that must wait.
 * @property {boolean} leavingLoses
 * @property {string | null} leaveQuestion What to ask first, if leaving would cost anything.
 * @property {string} resignQuestion
 * @property {"friend" | "agent" | "anyone" | null} invitation Whom to invite to a free seat.
 */

/** @typedef {Words & Offers & {sides: Sides, lastGame: string, refusal: {title: string, message: string} | null}} Account */

const KINDS = { agent: "agent", human: "person", builtin: "built-in" };

/** @type {(...sentences: (string | false | null | undefined)[]) => string} */
const join = (...sentences) => sentences.filter(Boolean).join(" ");

/** @type {(update: Update, onlooker: Onlooker, sinceUpdateMs?: number) => Account} */
export function accountOf(update, onlooker, sinceUpdateMs = 0) {
  const sides = { 1: sideOf(update, 1, onlooker), 2: sideOf(update, 2, onlooker) };
  const last = shownResult(update) ? null : update.last_result;
  return {
    sides,
    ...wordsFor(update, sides, onlooker, sinceUpdateMs),
    ...offersFor(update, sides, onlooker),
    lastGame: last ? resultSentence(last, seatIn(last, update, onlooker)) : "",
    refusal: refusalIn(update),
  };
}

/** @type {(update: Update, seat: Player, onlooker: Onlooker) => Side} */
function sideOf(update, seat, { mine }) {
  const info = update.players[seat] ?? update.left[seat];
  const symbol = symbolsOf(update)[seat];
  if (!info) {
    // An arena's players leave their table as soon as the game ends.
    const isVacant = !update.players[other(seat)];
    const name = (isVacant && shownResult(update)?.players[seat]) || `Seat ${seat}`;
    return { presence: "free", name, symbol, role: "free", info };
  }
  const side = { name: info.name, symbol, info };
  if (!update.players[seat]) return { ...side, presence: "gone", role: "left" };
  if (!info.connected) return { ...side, presence: "away", role: "away" };
  const isToMove = update.status === "playing" && update.current_turn === seat;
  const role = isToMove ? "▸ to move" : mine.length === 1 && mine[0] === seat ? "you" : KINDS[info.kind];
  return { ...side, presence: "here", role };
}

/**
 * The seat that a lone player had in a game. Players change seats in a series from a position.
 * @type {(result: Result, update: Update, onlooker: Onlooker) => Player | undefined}
 */
function seatIn(result, { players }, { mine }) {
  if (mine.length !== 1) return undefined;
  return [mine[0], other(mine[0])].find((seat) => result.players[seat] === players[mine[0]]?.name);
}

/** @type {(sides: Side[]) => string} */
const named = (sides) => sides.map(({ name }) => bidiIsolate(name)).join(" and ");

/** @type {(sides: Side[], one: string, both: string) => string} */
const clause = (sides, one, both) => `${named(sides)} ${sides.length > 1 ? both : one}`;

/** @type {(update: Update, sides: Sides, onlooker: Onlooker, sinceUpdateMs: number) => Words} */
function wordsFor(update, sides, onlooker, sinceUpdateMs) {
  if (onlooker.isOffline) {
    const detail = onlooker.mine.length ? "Your seat is held meanwhile." : "What you see may be out of date.";
    return { headline: "No connection", detail: `Trying again. ${detail}` };
  }
  const both = PLAYERS.map((seat) => sides[seat]);
  const away = both.filter(({ presence }) => presence === "away");
  // A built-in player goes when nobody needs it, which is no news.
  const gone = both.filter(({ presence, info }) => presence === "gone" && info?.kind !== "builtin");
  const heldMs = Math.min(...away.map(({ info }) => info?.held_ms ?? 0)) - sinceUpdateMs;
  const held = away.length ? `The seat is held for ${clockText(Math.max(0, heldMs))}.` : undefined;
  const isAway = away.length > 0 && clause(away, "is away", "are away");

  if (update.status === "playing") {
    const words = duringPlay(update, sides, onlooker);
    if (!isAway) return words;
    if (sides[update.current_turn].presence === "away")
      return { headline: isAway, detail: "", countdown: held };
    return { headline: words.headline, detail: `${isAway}.`, countdown: held };
  }
  if (update.status === "series_over") {
    const { headline, detail } = afterSeries(update, sides, onlooker);
    const absence = isAway ? `${isAway}.` : onlooker.mine.length > 0 && departure(gone);
    return { headline, detail: join(detail, absence || rematchNews(sides, onlooker)), countdown: held };
  }
  const result = shownResult(update);
  const me = result ? seatIn(result, update, onlooker) : undefined;
  const outcome = result ? resultSentence(result, me) : "";
  if (isAway) return { headline: isAway, detail: outcome, countdown: held };
  if (gone.length) {
    const detail = result?.reason === "disconnect" ? `${resultHeadline(result, me)}.` : outcome;
    return { headline: `${named(gone)} left`, detail };
  }
  const seated = both.filter(({ presence }) => presence === "here");
  if (seated.length === 1) {
    const ready = onlooker.mine.length ? "The game starts when they sit down." : `${named(seated)} is ready.`;
    return { headline: "Waiting for an opponent", detail: ready };
  }
  if (result) {
    const { awaiting, next_game_ms: pauseMs, moves } = update;
    const late =
      awaiting?.late && `The next game waits for ${named([sides[awaiting.player]])}'s late answer.`;
    const seconds = Math.ceil(((pauseMs ?? 0) - sinceUpdateMs) / 1000);
    return {
      headline: resultHeadline(result, me),
      detail: join(`${resultCause(result, me)}, after ${pluralize(moves.length, "move")}.`, late),
      countdown: seconds > 0 && !late ? `The next game starts in ${seconds} s.` : undefined,
    };
  }
  if (seated.length) return { headline: "About to start", detail: "" };
  return { headline: "Waiting for players", detail: "The game starts when both seats are taken." };
}

/** @type {(update: Update, sides: Sides, onlooker: Onlooker) => Words} */
function duringPlay(update, sides, { mine, isSending }) {
  const { current_turn: turn, phase, moves } = update;
  if (isSending) return { headline: "Sending your move…", detail: "" };
  const theirs = `${named([sides[turn]])} ${phase === "send" ? "picks a board" : "to move"}`;
  return {
    headline: mine.length === 1 && mine[0] === turn ? "Your move" : theirs,
    detail: (mine.includes(turn) && whereToPlay(update)) || `Move ${moves.length + 1}`,
  };
}

/** @type {(update: Update, sides: Sides, onlooker: Onlooker) => Words} */
function afterSeries(update, sides, onlooker) {
  const { series_winner: winner, match_scores: wins, draws, settings } = update;
  const result = shownResult(update);
  if (result && settings.games === 1) {
    const me = seatIn(result, update, onlooker);
    return { headline: resultHeadline(result, me), detail: `${resultCause(result, me)}.` };
  }
  const [first, second] = winner === 2 ? [wins[2], wins[1]] : [wins[1], wins[2]];
  const detail = `It ended ${first}–${second}${draws ? `, with ${pluralize(draws, "draw")}` : ""}.`;
  if (!winner) return { headline: "The series is drawn", detail };
  const isMine = onlooker.mine.length === 1 && onlooker.mine[0] === winner;
  return { headline: `${isMine ? "You win" : `${named([sides[winner]])} wins`} the series`, detail };
}

/** @type {(gone: Side[]) => string | undefined} */
function departure([side]) {
  const again = side?.info?.kind === "agent" && "Start it again for a rematch.";
  return side && join(`${named([side])} has left.`, again);
}

/** @type {(sides: Sides, onlooker: Onlooker) => string | undefined} */
function rematchNews(sides, { mine }) {
  const asker = PLAYERS.find((seat) => sides[seat].info?.rematch);
  if (!asker) return undefined;
  if (mine.includes(asker)) return `Waiting for ${named([sides[other(asker)]])} to accept a rematch.`;
  return `${named([sides[asker]])} wants a rematch.`;
}

/** @type {(update: Update) => number} */
const gamesPlayed = ({ match_scores: wins, draws }) => wins[1] + wins[2] + draws;

/** @type {(update: Update, sides: Sides, onlooker: Onlooker) => Offers} */
function offersFor(update, sides, { mine, isOffline, isArena, invites }) {
  const { status, players, moves, current_turn: turn, settings } = update;
  const isPlayer = mine.length > 0;
  const opponent = sides[other(mine[0] ?? 2)];
  const isPlaying = isPlayer && status === "playing";
  const canAct = !isOffline && !isArena;
  const hasMoved = moves.length > (mine.length === 1 && mine[0] === turn ? 1 : 0);
  const mayBeHelped = canAct && isPlaying && opponent.info?.kind === "builtin";
  const isMidSeries = isPlayer && (isPlaying || status === "paused") && gamesPlayed(update) > 0;
  // Nobody waits for a person who plays a built-in player with no clock, so the server only stops that game.
  const isLeisurely = opponent.info?.kind === "builtin" && !settings.move_ms && !settings.bank_ms;
  const leavingLoses = isPlaying && hasMoved && mine.length === 1 && !isLeisurely;
  const gameQuestion = leavingLoses ? "Leave and lose?" : isPlaying && hasMoved ? "End the game?" : null;
  const kinds = PLAYERS.map((seat) => players[seat]?.kind);
  /** @type {Record<Button, boolean>} */
  const isOffered = {
    takeback: mayBeHelped,
    hint: mayBeHelped,
    resign: canAct && isPlaying,
    leave: isPlaying || isMidSeries,
    rematch: canAct && isPlayer && status === "series_over" && opponent.presence === "here",
    newGame: isPlayer && !isPlaying && !isMidSeries,
    replay: isPlayer ? Boolean(shownResult(update)) && status !== "paused" : Boolean(update.game_id),
    // An opponent that the agent asked for itself cannot be unseated.
    unseat: canAct && !isPlayer && kinds.includes("builtin") && kinds.includes("agent") && !settings.opponent,
  };
  /** @type {Partial<Record<Button, boolean>>} */
  const mustWait = {
    takeback: !hasMoved,
    hint: mine[0] !== turn,
    rematch: mine.some((seat) => players[seat]?.rematch),
  };
  const buttons = /** @type {Button[]} */ (Object.keys(isOffered)).filter((button) => isOffered[button]);
  const lastOpponent =
    opponent.info?.kind === "human" ? "friend" : opponent.info?.kind === "agent" && "agent";
  const isSeatFree = canAct && status !== "playing" && !(players[1] && players[2]);
  return {
    buttons,
    disabled: buttons.filter((button) => mustWait[button]),
    leavingLoses,
    leaveQuestion: isMidSeries ? "End the series?" : gameQuestion,
    resignQuestion: mine.length === 2 ? `Really resign for ${named([sides[turn]])}?` : "Really resign?",
    invitation: isSeatFree ? (isPlayer && (lastOpponent || invites)) || "anyone" : null,
  };
}

/** @type {(update: Update) => Account["refusal"]} */
function refusalIn({ refused, game_id: id, last_result: last }) {
  if (!refused || (refused.game_id !== id && refused.game_id !== last?.game_id)) return null;
  const when = refused.game_id === id ? "" : " in the last game";
  return {
    title: `Refused: ${bidiIsolate(refused.name)}, move ${refused.ply + 1}${when}`,
    message: refused.message,
  };
}
