// Who is who when a game is played on from one of its positions. The form for a new game reads these addresses.

import { DEFAULT_SYMBOLS } from "../board/snapshot.js";
import { link } from "../lib/links.js";
import { PLAYERS, other } from "../lib/protocol.js";
import { browserStore } from "../lib/storage.js";
import { isBuiltIn } from "../ui/fields.js";

/** @import { Player, Snapshot, Symbols } from "../board/snapshot.js" */
/** @import { GameRecord } from "../lib/protocol.js" */
/** @import { Sides } from "../room/account.js" */

/**
 * @typedef {object} Cast
 * @property {Player} side The seat of whoever fills in the form.
 * @property {Partial<Record<Player, string>>} names
 * @property {Symbols} symbols
 * @property {string | null} opponent A built-in player, `friend`, `both` or `agent`.
 * @property {Player} [rematch] If the game was interrupted, who is to start its rematch, which is from the empty board.
 */

/** @type {(position: Pick<Snapshot, "variant" | "position">, cast: Cast) => string} */
export function retryLink({ variant, position }, { side, names, symbols, opponent, rematch }) {
  const isPlain = PLAYERS.every((seat) => symbols[seat] === DEFAULT_SYMBOLS[seat]);
  const marks = isPlain ? {} : { symbol: symbols[side], their_symbol: symbols[other(side)] };
  const people = { name: names[side], their_name: names[other(side)] };
  return link({ view: "play", variant, position, opponent, side, rematch, ...people, ...marks });
}

/** @type {(query: URLSearchParams) => Cast | null} */
export function castInAddress(query) {
  const side = PLAYERS.find((seat) => query.get("side") === `${seat}`);
  if (!side) return null;
  /** @type {(own: string) => (seat: Player) => string | undefined} */
  const bySeat = (own) => (seat) => query.get(seat === side ? own : `their_${own}`) ?? undefined;
  const [name, symbol] = [bySeat("name"), bySeat("symbol")];
  return {
    side,
    names: { 1: name(1), 2: name(2) },
    symbols: { 1: symbol(1) ?? DEFAULT_SYMBOLS[1], 2: symbol(2) ?? DEFAULT_SYMBOLS[2] },
    opponent: query.get("opponent"),
    rematch: PLAYERS.find((seat) => query.get("rematch") === `${seat}`),
  };
}

/**
 * Everyone keeps their seat. Of two at one screen, the one in `seat` fills in the form.
 * @type {(sides: Sides, mine: readonly Player[], seat: Player) => Cast}
 */
export function castAtTable(sides, mine, seat) {
  const side = mine.length === 1 ? mine[0] : seat;
  const { info, name } = sides[other(side)];
  const kinds = { builtin: name, human: "friend", agent: "agent" };
  const opponent = mine.length === 2 ? "both" : kinds[info?.kind ?? "human"];
  const names = { [side]: sides[side].name, [other(side)]: opponent === "both" ? name : undefined };
  return { side, names, symbols: { 1: sides[1].symbol, 2: sides[2].symbol }, opponent };
}

/**
 * A record does not say who reads it. They take the seat with their name, or the one that faced a built-in player,
 * or else the loser's.
 * @type {(record: Partial<GameRecord>, loser: Player) => Cast}
 */
export function castOfRecord({ players, rated, league }, loser) {
  const seats = [loser, other(loser)];
  const side =
    seats.find((seat) => players?.[seat] === browserStore.get("name")) ??
    seats.find((seat) => isBuiltIn(players?.[other(seat)])) ??
    loser;
  // A rated game is one between bots, and a person does not take a bot's name.
  const nameIn = (/** @type {Player} */ seat) =>
    rated || league || isBuiltIn(players?.[seat]) ? undefined : players?.[seat];
  const opponent = players?.[other(side)];
  return {
    side,
    names: { 1: nameIn(1), 2: nameIn(2) },
    symbols: DEFAULT_SYMBOLS,
    opponent: (isBuiltIn(opponent) && opponent) || null,
  };
}
