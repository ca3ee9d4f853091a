// The address of a game: back to this tab's seat in it, or else the offer of the free one.

import { fill, h, refill, setTitle } from "../lib/dom.js";
import { link } from "../lib/links.js";
import { Socket } from "../lib/socket.js";
import { browserStore } from "../lib/storage.js";
import { bidiIsolate } from "../lib/format.js";
import { variantRules } from "../lib/variants.js";
import { roomSummary } from "../room/status.js";
import { emptyState, failure } from "../ui/notices.js";
import { ensureToken } from "../ui/token.js";
import { Identity } from "./identity.js";
import { savedSeat } from "./seat.js";
import { newGameLink, sitDown } from "./table.js";

/** @import { Options, Update } from "../lib/protocol.js" */

/** @type {import("../main.js").Screen} */
export function show(root, query) {
  const room = query.get("play") ?? "";
  const seat = savedSeat(room);
  if (seat) return sitDown(root, seat);

  setTitle("Join a game");
  const page = h("div", { class: "page narrow" });
  const join = async (/** @type {Options} */ hello) => {
    if (!(await ensureToken())) return;
    socket.close();
    sitDown(root, { room, hello });
  };
  const socket = new Socket({
    hello: () => ({ client: "frontend", room }),
    receive(message) {
      if (message.type !== "update") return;
      const names = [message.players[1]?.name, message.players[2]?.name];
      refill(page, [names, roomSummary(message)], () => offer(message, query.get("symbol"), join));
    },
    refused: ({ message }) => fill(root, failure("This game cannot be joined", message, newGameLink())),
  });
  fill(root, page);
}

/** @type {(update: Update, proposed: string | null, join: (hello: Options) => void) => HTMLElement} */
function offer(update, proposed, join) {
  const { room, players, variant } = update;
  const host = players[1] ?? players[2];
  if (!host)
    return emptyState("Nobody is here", "This game is over, or whoever invited you has left.", newGameLink());
  if (players[1] && players[2]) {
    const who = `${bidiIsolate(players[1].name)} and ${bidiIsolate(players[2].name)} are playing here.`;
    const watch = h("a", { class: "button", href: link({ room }) }, "Watch them");
    return emptyState("Both seats are taken", who, watch, newGameLink());
  }
  const symbol = proposed ?? (host.symbol === "O" ? "X" : host.symbol === "X" || players[1] ? "O" : "X");
  const me = new Identity(players[1] ? 2 : 1, "Your", { name: browserStore.get("name"), symbol });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    browserStore.set("name", me.name);
    join({ name: me.name, symbol: me.symbol });
  };
  me.validate(host.symbol);
  return h(
    "form",
    { class: "card stack", onsubmit, oninput: () => me.validate(host.symbol) },
    h("h1", {}, "Play ", h("bdi", {}, host.name)),
    h("p", {}, roomSummary(update)),
    h("p", { class: "muted small" }, variantRules(variant)),
    me.element,
    h("button", { class: "primary large" }, "Sit down"),
  );
}
