import { h } from "../lib/dom.js";
import { link } from "../lib/links.js";
import { emptyState } from "../ui/notices.js";

/** @import { Seat } from "./seat.js" */

/** @type {(onclick?: () => void, style?: string) => HTMLElement} */
export const newGameLink = (onclick, style = "") =>
  h("a", { class: `button ${style}`, href: link({ view: "play" }), onclick }, "New game");

/**
 * What is left of a game in which this tab had a seat.
 * @type {(seat: Seat, sitAgain: () => unknown) => HTMLElement}
 */
export function endedGame({ isInPlay, playOn, replay }, sitAgain) {
  const why = isInPlay
    ? "Your seat was empty for too long, or the server has restarted."
    : "Your seat in its room is no longer held.";
  return emptyState(
    "That game has ended",
    why,
    playOn && h("a", { class: "button primary", href: playOn }, "Play on from its last position"),
    replay && h("a", { class: "button primary", href: replay }, "Replay"),
    h("button", { class: !playOn && !replay && "primary", onclick: sitAgain }, "Sit down again"),
    newGameLink(),
  );
}
