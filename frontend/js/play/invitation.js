import { h } from "../lib/dom.js";
import { fullLink } from "../lib/links.js";
import { attachCommands, seatBotControl } from "../room/attach.js";
import { copyable } from "../ui/copy.js";

/** @import { Seat } from "./seat.js" */

const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

/**
 * How a person who is alone in a room gets an opponent.
 * @type {(seat: Seat, onSeat: (player: string) => void) => HTMLElement}
 */
export function invitation({ room, invites, hello }, onSeat) {
  const symbol = ["X", "O"].includes(String(hello.opponent_symbol)) ? null : hello.opponent_symbol;
  const friend = invites === "friend";
  const reach =
    "It works only on this computer. For a friend elsewhere, the server must listen on the network.";
  return h(
    "section",
    { class: "invitation card stack", "aria-label": "Invitation" },
    h("h2", {}, friend ? "Send your friend this link" : "One seat is free"),
    invites !== "agent" && copyable("Link for a friend", fullLink({ play: room, symbol })),
    friend && LOOPBACK.test(location.hostname) && h("p", { class: "muted small" }, reach),
    !friend && attachCommands({ room }),
    seatBotControl("Play a bot instead", onSeat),
  );
}
