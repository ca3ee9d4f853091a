// The seat that this tab holds in a room, kept so that a reload returns to it. The browser keeps the latest seats of
// all its tabs too, for one that is closed and opened again.

import { browserStore, tabStore } from "../lib/storage.js";

/** @import { Options } from "../lib/protocol.js" */

/**
 * @typedef {object} Seat
 * @property {string} room
 * @property {Options} hello What was asked for on sitting down.
 * @property {"friend" | "agent"} [invites] Who the other seat is meant for.
 * @property {string} [name] The name that the server gave it.
 * @property {string} [resume]
 * @property {boolean} [isInPlay] Whether leaving it would end a game or a series that has begun.
 * @property {number} [losesAt] When, by `Date.now()`, staying away will have lost the game.
 * @property {string} [playOn] The address of a new game from the position reached, if nobody else must agree to one.
 * @property {string} [replay] The address of the game on the board, once it has ended and is stored.
 * @property {Options} [rematchHello] What a rematch asks for in a new room, if this room only finishes an interrupted game.
 */

const MAX_BROWSER_SEATS = 10;

/** @param {string} room */
const keyOf = (room) => `seat:${room.toLowerCase().normalize()}`;

/** @type {() => Seat[]} */
const browserSeats = () => browserStore.get("seats") ?? [];

/** @type {(seat: Seat) => Seat[]} */
const browserSeatsBut = ({ room, name }) =>
  browserSeats().filter((kept) => keyOf(kept.room) !== keyOf(room) || kept.name !== name);

/** @type {(room: string) => Seat | null} */
export const savedSeat = (room) => tabStore.get(keyOf(room));

/** @type {(room: string) => Seat[]} */
export const seatsOfOtherTabs = (room) => browserSeats().filter((seat) => keyOf(seat.room) === keyOf(room));

/** The seat last taken and not given up. */
export const latestSeat = () => savedSeat(tabStore.get("room") ?? "");

/** @param {Seat} seat */
export function saveSeat(seat) {
  tabStore.set(keyOf(seat.room), seat);
  tabStore.set("room", seat.room);
  browserStore.set("seats", [seat, ...browserSeatsBut(seat)].slice(0, MAX_BROWSER_SEATS));
}

/** @type {(room: string) => Seat | null} The seat that this tab had in a room, and has no longer. */
export const formerSeat = (room) => tabStore.get(`former-${keyOf(room)}`);

/** @param {Seat} seat It is kept as a former one. */
export function giveUpSeat(seat) {
  delete seat.resume;
  tabStore.set(`former-${keyOf(seat.room)}`, seat);
  tabStore.set(keyOf(seat.room), null);
  browserStore.set("seats", browserSeatsBut(seat));
}
