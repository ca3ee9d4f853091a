import { Feed } from "../data/feed.js";
import { read } from "../data/requests.js";
import { h, refill } from "../lib/dom.js";
import { link } from "../lib/links.js";
import { variantName } from "../lib/variants.js";

/** @import { Room } from "../lib/protocol.js" */

const POLL_MS = 2000;

/**
 * The agents that have no opponent, each with a link to its room. The list is kept fresh while it shows.
 * @param {() => string} onPick Keeps what has been entered, and gives the player's symbol.
 */
export function waitingAgents(onPick) {
  /** @type {(room: string) => (event: {currentTarget: HTMLAnchorElement}) => void} */
  const carrySymbol = (room) => (event) =>
    (event.currentTarget.href = link({ play: room, symbol: onPick() }));
  const list = h("ul", { class: "rooms" });
  const element = h("div", { class: "stack", hidden: true }, h("h2", { class: "label" }, "Waiting now"), list);
  /** @param {{rooms: Room[]}} page */
  const showRooms = (page) => {
    const waiting = page.rooms.flatMap(({ room, variant, status, players }) => {
      const player = players[1] ?? players[2];
      return status === "waiting" && player?.kind === "agent" ? { room, variant, name: player.name } : [];
    });
    refill(list, waiting, () => {
      if (!waiting.length)
        return h("li", { class: "muted" }, "No agent is waiting. Open a room, and attach one to it.");
      return waiting.map(({ room, variant, name }) =>
        h(
          "li",
          {},
          h(
            "a",
            { href: link({ play: room }), onclick: carrySymbol(room) },
            h("strong", {}, h("bdi", {}, name)),
            h("span", { class: "room-state" }, "Play it"),
            h("span", { class: "muted small" }, `${room} · ${variantName(variant)}`),
          ),
        ),
      );
    });
  };
  const feed = new Feed(showRooms, { everyMs: POLL_MS });
  /** @param {boolean} isShown */
  const setShown = (isShown) => {
    if (isShown !== element.hidden) return;
    element.hidden = !isShown;
    if (isShown) void feed.follow((init) => read("rooms", { limit: 200 }, init));
    else feed.stop();
  };
  return { element, setShown };
}
