import { h } from "../lib/dom.js";
import { fullLink } from "../lib/links.js";
import { attachCommands, seatBotControl } from "../room/attach.js";
import { copyable } from "../ui/copy.js";

/** @import { Account } from "../room/account.js" */
/** @import { Seat } from "./seat.js" */

const HEADINGS = {
  friend: "Send your friend this link",
  agent: "Start the agent",
  anyone: "One seat is free",
};

const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

/**
 * How a person who is alone in a room gets an opponent.
 * @type {(seat: Seat, whom: Account["invitation"], onSeat: (player: string) => void) => HTMLElement}
 */
export function invitation({ room, hello }, whom, onSeat) {
  const symbol = ["X", "O"].includes(String(hello.opponent_symbol)) ? null : hello.opponent_symbol;
  const friend = whom === "friend";
  const reach =
    "It works only on this computer. For a friend elsewhere, the server must listen on the network.";
  return h(
    "section",
    { class: "invitation card stack", "aria-label": "Invitation" },
    h("h2", {}, HEADINGS[whom ?? "anyone"]),
    whom !== "agent" && copyable("Link for a friend", fullLink({ play: room, symbol })),
    friend && LOOPBACK.test(location.hostname) && h("p", { class: "muted small" }, reach),
    !friend && attachCommands({ room }),
    seatBotControl("Play a bot instead", onSeat),
  );
}
