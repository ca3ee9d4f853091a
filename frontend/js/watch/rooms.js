import { Feed } from "../data/feed.js";
import { get, read } from "../data/requests.js";
import { QUICK } from "../lib/api.js";
import { h, refill } from "../lib/dom.js";
import { link } from "../lib/links.js";
import { tabStore } from "../lib/storage.js";
import { variantName } from "../lib/variants.js";
import { messageOf, toast } from "../ui/notices.js";
import { NATURAL, Tour } from "./tour.js";

/** @import { Room } from "../lib/protocol.js" */

const POLL_MS = 2000;
const PAGE = 20;
/** The most that the server lists at once. A search finds the rest. */
const MAX_ROOMS = 500;
const STATUSES = { waiting: "waiting", playing: "playing", paused: "playing", series_over: "finished" };

/** @type {(page: {rooms: Room[]}) => Room[]} */
const occupied = ({ rooms }) =>
  rooms.filter(({ players }) => players[1] || players[2]).sort((a, b) => NATURAL.compare(a.room, b.room));

/** The live rooms, kept fresh while the page is visible. */
export class RoomList {
  #search = h("input", {
    type: "search",
    placeholder: "Search by player or room",
    "aria-label": "Search the rooms",
    oninput: () => this.#follow(),
  });
  #list = h("ul", { class: "rooms" });
  #empty = h("p", { class: "muted small", hidden: true });
  #trouble = h("p", { class: "muted small slot" });
  #more = h("button", { class: "quiet", hidden: true, onclick: () => this.#showMore() }, "More rooms");
  element = h(
    "section",
    { class: "card stack chrome", "aria-label": "Live rooms" },
    h("h2", { class: "label" }, "Live rooms"),
    this.#search,
    this.#trouble,
    this.#list,
    this.#empty,
    this.#more,
  );
  /** @type {Room[]} */
  #rooms = [];
  /** @type {Map<string, HTMLElement>} */
  #items = new Map();
  #current = "";
  tour = new Tour();
  /** @type {Feed<Room[][]>} It gives all rooms, and those that the search finds. */
  #feed = new Feed(([all, found]) => this.#take(all, found), {
    everyMs: POLL_MS,
    onStatus: (trouble) => refill(this.#trouble, trouble, () => trouble),
    onFailure: (error) => refill(this.#trouble, messageOf(error), () => messageOf(error)),
  });
  #onPick;
  #onChange;

  /**
   * @param {(room: string) => void} onPick
   * @param {() => void} onChange The rooms have been listed anew.
   */
  constructor(onPick, onChange) {
    this.#onPick = onPick;
    this.#onChange = onChange;
  }

  /** @param {string} room The one being watched. */
  watch(room) {
    if (room === this.#current) return;
    this.#current = room;
    this.#follow();
  }

  /** @param {1 | -1} step To the room after the one being watched, or to the one before. */
  async pickNeighbour(step) {
    try {
      this.tour.take(occupied(await get("rooms", { limit: MAX_ROOMS }, QUICK)));
      const next = this.tour.neighbour(this.#current, step);
      if (next) this.#onPick(next);
    } catch (error) {
      toast(messageOf(error));
    }
  }

  /** @returns {number} */
  get #limit() {
    return tabStore.get("rooms-shown") ?? PAGE;
  }

  #showMore() {
    tabStore.set("rooms-shown", this.#limit + PAGE);
    this.#show();
  }

  #follow() {
    const search = this.#search.value.trim();
    const list = async (/** @type {string} */ search) =>
      occupied(await read("rooms", { limit: MAX_ROOMS, search }, QUICK));
    void this.#feed.follow(() => Promise.all(search ? [list(""), list(search)] : [list("")]));
  }

  /** @type {(all: Room[], found?: Room[]) => void} */
  #take(all, found = all) {
    this.#rooms = found;
    this.tour.take(all);
    this.#show();
    this.#onChange();
    // Nobody stands by a projector to leave a league's room once its games are over.
    const next = document.fullscreenElement && this.tour.successor(this.#current);
    if (next) this.#onPick(next);
  }

  /** A room keeps its element, and with it the keyboard's focus. */
  #show() {
    const shown = this.#rooms.slice(0, this.#limit);
    const items = new Map(shown.map((room) => [room.room, this.#item(room)]));
    for (const [room, item] of this.#items) {
      if (items.has(room)) continue;
      if (item.contains(document.activeElement)) this.#search.focus({ preventScroll: true });
      item.remove();
    }
    this.#items = items;
    [...items.values()].forEach((item, index) => {
      if (!item.parentNode) this.#list.insertBefore(item, this.#list.children[index] ?? null);
    });
    this.#more.hidden = shown.length === this.#rooms.length;
    this.#empty.hidden = shown.length > 0;
    this.#empty.textContent = this.#search.value.trim() ? "No room matches." : "Nobody is playing.";
  }

  /** @param {Room} room */
  #item({ room, league, variant, status, players, match_scores: wins }) {
    const onclick = (/** @type {MouseEvent} */ event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.#onPick(room);
    };
    const item = this.#items.get(room) ?? h("li", {}, h("a", { href: link({ room }), onclick }));
    const anchor = /** @type {HTMLElement} */ (item.firstElementChild);
    const [first, second] = [players[1], players[2]].flatMap((player) => player?.name ?? []);
    const state = status === "waiting" ? STATUSES[status] : `${wins[1]}–${wins[2]}`;
    anchor.title = STATUSES[status];
    anchor.ariaCurrent = room === this.#current ? "true" : null;
    refill(anchor, [first, second, state, variant], () => [
      h(
        "strong",
        { class: "versus" },
        h("bdi", {}, first),
        second && [h("span", { class: "muted" }, " v "), h("bdi", {}, second)],
      ),
      h("span", { class: "room-state" }, state),
      h("span", { class: "muted small" }, `${league ? `League ${league}` : room} · ${variantName(variant)}`),
    ]);
    return item;
  }
}
