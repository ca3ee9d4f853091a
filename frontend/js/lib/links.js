// Addresses of screens and of the server. None ever holds the token.

/** @import { Cell } from "../board/snapshot.js" */
/** @import { Options } from "./protocol.js" */

/**
 * `?a=1&b=2` without the empty options, and with the punctuation of positions and moves left readable.
 * @param {Options} options
 */
export function queryOf(options) {
  const given = Object.entries(options).filter(
    ([, value]) => value !== "" && value !== null && value !== undefined,
  );
  const query = String(new URLSearchParams(given.map(([key, value]) => [key, String(value)])));
  return query && `?${query.replace(/%2C|%2F|%3A/g, decodeURIComponent)}`;
}

/** @type {(options: Options) => string} */
export const link = (options) => `/${queryOf(options)}`;

/** @type {(options: Options) => string} */
export const fullLink = (options) => location.origin + link(options);

/** @type {(options?: Options) => string} */
export const socketUrl = (options = {}) => location.origin.replace(/^http/, "ws") + link(options);

/** @type {(moves: Cell[]) => string} */
export const movesText = (moves) => moves.map((cell) => cell.join(",")).join(" ");

/** @type {(text: string | null) => string[]} */
export const splitMoves = (text) => text?.split(/\s+/).filter(Boolean) ?? [];

/** @param {string} prefix */
export function newRoomName(prefix) {
  const alphabet = "abcdefghjkmnpqrstuvwxyz23456789";
  const letters = Array.from(
    crypto.getRandomValues(new Uint8Array(7)),
    (byte) => alphabet[byte % alphabet.length],
  );
  return `${prefix}-${letters.join("")}`;
}

let pendingAddress = 0;

/**
 * Keeps the address bar on what is shown. Browsers refuse more than a few such changes a second.
 * @param {Options} options
 */
export function setAddress(options) {
  clearTimeout(pendingAddress);
  pendingAddress = setTimeout(() => history.replaceState(history.state, "", link(options)), 120);
}

/** Drops a change of address that is still to be made. */
export const keepAddress = () => clearTimeout(pendingAddress);
