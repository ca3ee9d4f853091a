// The order in which a projector goes round the rooms.
//
// A league opens a room for each pair of games, and with fast bots that is over before anyone could see it. So a
// league is one stop, and only its rooms that have lasted are shown.

/** @import { Room } from "../lib/protocol.js" */

/** It puts `table-6` before `table-10`. */
export const NATURAL = new Intl.Collator("en", { numeric: true });

/** A league's room that is still there after this long has bots that think. */
const LASTING_MS = 1000;
/** A league is taken to be playing for this long after one of its rooms was seen. */
const LEAGUE_MEMORY_MS = 30_000;

/** @type {(names: string[], current: string, step: 1 | -1) => string | undefined} It goes round at the end. */
function nextAfter(names, current, step) {
  const inOrder = names.toSorted((a, b) => NATURAL.compare(a, b) * step);
  return inOrder.find((name) => NATURAL.compare(name, current) * step > 0) ?? inOrder[0];
}

/** @type {(room: Pick<Room, "room" | "league">) => string} No room has a space in its name. */
const stopOf = ({ room, league }) => (league ? `league ${league}` : room);

export class Tour {
  /** @type {Room[]} */
  #rooms = [];
  /** @type {Map<string, {league: string, first: number, last: number}>} When each league's room was seen. */
  #seen = new Map();
  /** @type {Pick<Room, "room" | "league">} */
  #shown = { room: "" };

  /** @param {Room[]} rooms Those that have a player now. */
  take(rooms, now = performance.now()) {
    this.#rooms = rooms;
    for (const { room, league } of rooms)
      if (league) this.#seen.set(room, { league, first: this.#seen.get(room)?.first ?? now, last: now });
    for (const [room, { last }] of this.#seen) if (now - last > LEAGUE_MEMORY_MS) this.#seen.delete(room);
  }

  get #worthShowing() {
    return this.#rooms.filter(({ room }) => {
      const seen = this.#seen.get(room);
      return !seen || seen.last - seen.first >= LASTING_MS;
    });
  }

  /** @param {string} room */
  #stopShown(room) {
    if (room !== this.#shown.room) this.#shown = { room, league: this.#seen.get(room)?.league };
    return stopOf(this.#shown);
  }

  /** @type {(stop: string | undefined, current: string, step: 1 | -1) => string | undefined} */
  #roomAt(stop, current, step) {
    const names = this.#worthShowing.flatMap((room) => (stopOf(room) === stop ? room.room : []));
    return nextAfter(names, current, step);
  }

  /** @type {(current: string, step: 1 | -1) => string | undefined} */
  neighbour(current, step) {
    return this.#roomAt(
      nextAfter(this.#worthShowing.map(stopOf), this.#stopShown(current), step),
      current,
      step,
    );
  }

  /**
   * The room to show in place of a league's that has closed.
   * @param {string} current
   */
  successor(current) {
    const stop = this.#stopShown(current);
    const hasClosed = stop !== current && !this.#rooms.some(({ room }) => room === current);
    return hasClosed ? (this.#roomAt(stop, current, 1) ?? this.neighbour(current, 1)) : undefined;
  }

  /**
   * What there is to watch outside the room `current`: a room with two players, and a league.
   * @param {string} current
   */
  elsewhere(current) {
    const game = this.#rooms.find(
      ({ room, league, players }) => room !== current && !league && players[1] && players[2],
    );
    const [league] = [...this.#seen.values()].map((seen) => seen.league).sort();
    return { room: game?.room, league };
  }
}
