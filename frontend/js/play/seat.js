// The seat that this tab holds in a room, kept so that a reload returns to it.

import { tabStore } from "../lib/storage.js";

/** @import { Options } from "../lib/protocol.js" */

/**
 * @typedef {object} Seat
 * @property {string} room
 * @property {Options} hello What was asked for on sitting down.
 * @property {"friend" | "agent"} [invites] Who the other seat is meant for.
 * @property {string} [resume]
 */

/** @param {string} room */
const keyOf = (room) => `seat:${room.toLowerCase().normalize()}`;

/** @type {(room: string) => Seat | null} */
export const savedSeat = (room) => tabStore.get(keyOf(room));

/** The seat last taken and not given up. */
export const latestSeat = () => savedSeat(tabStore.get("room") ?? "");

/** @param {Seat} seat */
export function saveSeat(seat) {
  tabStore.set(keyOf(seat.room), seat);
  tabStore.set("room", seat.room);
}

/** @param {Seat} seat */
export function forgetSeat({ room }) {
  tabStore.set(keyOf(room), null);
}
