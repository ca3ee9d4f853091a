// The address of a game: back to this browser's seat in it, or else the offer of the free one.

import { lessonOffer } from "../learn/offer.js";
import { fill, h, refill, setTitle } from "../lib/dom.js";
import { link } from "../lib/links.js";
import { PLAYERS } from "../lib/protocol.js";
import { Socket } from "../lib/socket.js";
import { browserStore } from "../lib/storage.js";
import { bidiIsolate } from "../lib/format.js";
import { variantRules } from "../lib/variants.js";
import { accountOf } from "../room/account.js";
import { roomSummary } from "../room/describe.js";
import { emptyState, failure } from "../ui/notices.js";
import { rulesButton } from "../ui/rules.js";
import { ensureToken } from "../data/token.js";
import { endedGame, newGameLink } from "./ended.js";
import { Identity } from "./identity.js";
import { formerSeat, savedSeat, seatsOfOtherTabs } from "./seat.js";
import { sitDown } from "./table.js";

/** @import { Update } from "../lib/protocol.js" */
/** @import { Seat } from "./seat.js" */

/** @typedef {(seat: Seat) => Promise<void>} Sit */

/** @type {import("../main.js").Screen} */
export function show(root, query) {
  const room = query.get("play") ?? "";
  const seat = savedSeat(room);
  if (seat) return sitDown(root, seat);

  setTitle("Join a game");
  const offered = h("div");
  const absence = h("p", { class: "muted slot", role: "status" });
  /** @type {Sit} */
  const sit = async (seat) => {
    if (!(await ensureToken())) return;
    socket.close();
    sitDown(root, seat);
  };
  let isFirst = true;
  const socket = new Socket({
    hello: () => ({ client: "frontend", room }),
    receive(message) {
      if (message.type !== "update") return;
      const players = PLAYERS.flatMap((player) => message.players[player] ?? []);
      const ours = seatsOfOtherTabs(room).filter((seat) => players.some(({ name }) => name === seat.name));
      const held = ours.find((seat) =>
        players.some(({ name, connected }) => name === seat.name && !connected),
      );
      // Only on arrival: later, a held seat may be that of another tab which is being reloaded.
      if (held && isFirst) return sit(held);
      isFirst = false;
      const { headline, sides } = accountOf(message, { mine: [] });
      const away = PLAYERS.some((player) => sides[player].presence === "away") && `${headline}.`;
      refill(absence, away, () => away);
      const key = [players.map(({ name }) => name), roomSummary(message), ours.length];
      refill(offered, key, () => offer(message, query.get("symbol"), ours, sit));
    },
    refused: ({ message }) => fill(root, failure("This game cannot be joined", message, newGameLink())),
  });
  fill(root, h("div", { class: "page narrow stack" }, lessonOffer(), offered, absence));
}

/** @type {(update: Update, proposed: string | null, ours: Seat[], sit: Sit) => HTMLElement} */
function offer(update, proposed, ours, sit) {
  const { room, players, variant, settings } = update;
  const host = players[1] ?? players[2];
  const former = formerSeat(room);
  if (!host && former) return endedGame(former, () => sit(former));
  if (!host) return emptyState("Nobody is here", "This game is over, or its players have left.", newGameLink());
  if (players[1] && players[2]) {
    const who = `${bidiIsolate(players[1].name)} and ${bidiIsolate(players[2].name)} are playing here.`;
    const back = ours.map((seat) =>
      h("button", { class: "primary", onclick: () => sit(seat) }, "Play on as ", h("bdi", {}, seat.name)),
    );
    const watch = h("a", { class: "button", href: link({ room }) }, "Watch them");
    return emptyState("Both seats are taken", who, ...back, watch, newGameLink());
  }
  const seat = players[1] ? 2 : 1;
  const free = host.symbol === "O" ? "X" : host.symbol === "X" || players[1] ? "O" : "X";
  const symbol = proposed && proposed !== host.symbol ? proposed : free;
  const me = new Identity(seat, "Your", { name: browserStore.get("name"), symbol });
  const onsubmit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    await me.validate(host);
    if (!form.reportValidity()) return;
    browserStore.set("name", me.name);
    // With the room's terms, so that after a restart of the server either player can set it up again.
    await sit({ room, hello: { ...settings, variant, seat, name: me.name, symbol: me.symbol } });
  };
  me.validate(host);
  const form = h(
    "form",
    { class: "card stack", onsubmit, oninput: () => me.validate(host) },
    h("h1", {}, "Play ", h("bdi", {}, host.name)),
    h(
      "div",
      { class: "row spread" },
      h("p", {}, roomSummary(update)),
      rulesButton(() => variant),
    ),
    h("p", { class: "muted small" }, variantRules(variant)),
    me.element,
    h("button", { class: "primary large" }, "Sit down"),
  );
  return form;
}
