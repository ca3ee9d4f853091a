import { api } from "../lib/api.js";
import { h, refill } from "../lib/dom.js";
import { link } from "../lib/links.js";
import { variantName } from "../lib/variants.js";

/** @import { Room } from "../lib/protocol.js" */

const POLL_MS = 2000;
const PAGE = 20;
const STATUSES = { waiting: "waiting", playing: "playing", paused: "playing", series_over: "finished" };

/** The live rooms, kept fresh while the page is visible. */
export class RoomList {
  #list = h("ul", { class: "rooms" });
  #more = h("button", { class: "quiet", hidden: true, onclick: () => this.#showMore() }, "More rooms");
  element = h(
    "section",
    { class: "card stack chrome", "aria-label": "Live rooms" },
    h("h2", { class: "label" }, "Live rooms"),
    this.#list,
    this.#more,
  );
  #limit = PAGE;
  #current = "";
  #timer = 0;

  /** @param {string} room The one being watched. */
  follow(room) {
    if (room === this.#current) return;
    this.#current = room;
    this.#poll();
  }

  #showMore() {
    this.#limit += PAGE;
    this.#poll();
  }

  async #poll() {
    // The socket reports a server that is down; the list just keeps what it had.
    const page = document.hidden ? null : await api("rooms", { limit: this.#limit }).catch(() => null);
    if (page) this.#show(page.rooms, Boolean(page.next));
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#poll(), POLL_MS);
  }

  /** @type {(rooms: Room[], more: boolean) => void} */
  #show(rooms, more) {
    const rows = rooms
      .filter(({ players }) => players[1] || players[2])
      .map(({ room, variant, status, players, match_scores: wins }) => ({
        room,
        who: [players[1], players[2]].flatMap((player) => player?.name ?? []),
        what: `${room} · ${variantName(variant)}`,
        state: status === "waiting" ? STATUSES[status] : `${wins[1]}–${wins[2]}`,
        status,
      }));
    this.#more.hidden = !more;
    // Rebuilding the list would take the keyboard's place in it.
    if (this.#list.contains(document.activeElement)) return;
    refill(this.#list, [rows, this.#current], () => {
      if (!rows.length) return h("li", { class: "muted small" }, "Nobody is playing.");
      return rows.map(({ room, who: [first, second], what, state, status }) =>
        h(
          "li",
          {},
          h(
            "a",
            {
              href: link({ room }),
              title: STATUSES[status],
              "aria-current": room === this.#current && "true",
            },
            h(
              "strong",
              {},
              h("bdi", {}, first),
              second && [h("span", { class: "muted" }, " v "), h("bdi", {}, second)],
            ),
            h("span", { class: "room-state" }, state),
            h("span", { class: "muted small" }, what),
          ),
        ),
      );
    });
  }
}
