// A league for the lecture hall: the standings, a screenful at a time, beside the games of its best bots.

import { Feed } from "../data/feed.js";
import { read } from "../data/requests.js";
import { fill, h, isShortcut, refill, setTitle } from "../lib/dom.js";
import { fullLink } from "../lib/links.js";
import { fullScreenButton } from "../ui/full-screen.js";
import { icon, iconButton } from "../ui/icons.js";
import { findLeague } from "./directory.js";
import { REFRESH_MS, leaguePath, titleOf } from "./model.js";
import { Showcase } from "./showcase.js";
import { StandingsTable } from "./standings.js";

/** @import { League } from "./model.js" */

/** As many as the back row can read. The style sheet shares the height among them. */
const ROWS = 15;
const MAX_PAGES = 6;
const PAGE_MS = 10_000;

/** @type {Record<string, 1 | -1 | undefined>} A presenter's remote has these keys too. */
const PAGE_KEYS = { PageDown: 1, PageUp: -1 };

/** The standings, whose pages turn by themselves until they are paused. */
class RollingStandings {
  #table = new StandingsTable();
  #place = h("span");
  #pause = iconButton("pause", "Stay on this page", () => this.#setPaused(this.#timer > 0));
  #pager = h(
    "div",
    { class: "row muted rolling-pager", "data-repeats": true },
    this.#place,
    this.#pause,
    iconButton("next", "Next page (Page Down)", () => this.#turn(1)),
  );
  element = h("div", { class: "rolling" }, this.#table.element, this.#pager);
  /** @type {League | null} */
  #league = null;
  #page = 0;
  #timer = 0;

  constructor() {
    this.#setPaused(false);
    addEventListener("keydown", (event) => {
      const step = isShortcut(event) && !this.#pager.hidden && PAGE_KEYS[event.key];
      if (!step) return;
      event.preventDefault();
      this.#turn(step);
    });
  }

  /** @param {boolean} isPaused */
  #setPaused(isPaused) {
    clearTimeout(this.#timer);
    this.#timer = isPaused ? 0 : setTimeout(() => this.#turn(1), PAGE_MS);
    this.#pause.ariaPressed = String(isPaused);
    refill(this.#pause, isPaused, () => icon(isPaused ? "play" : "pause"));
  }

  /** @param {1 | -1} step */
  #turn(step) {
    this.#page += step;
    this.#setPaused(this.#timer === 0);
    if (this.#league) this.show(this.#league);
  }

  /** @param {League} league */
  show(league) {
    const { players, total } = (this.#league = league);
    const pages = Math.max(1, Math.ceil(players.length / ROWS));
    this.#page = (this.#page + pages) % pages;
    const from = this.#page * ROWS;
    const shown = players.slice(from, from + ROWS);
    this.#table.show(league, shown);
    this.#pager.hidden = pages === 1;
    const place = `${from + 1} to ${from + shown.length} of ${total}`;
    refill(this.#place, place, () => place);
  }
}

/** @type {import("../main.js").Screen} */
export async function show(root, query) {
  const { name } = (await findLeague(root, query)) ?? {};
  if (!name) return;
  setTitle(`League ${name}`);
  const heading = h("h1");
  const standings = new RollingStandings();
  /** @type {League} */
  let league;
  const showLeague = (/** @type {League} */ answer) => {
    league = answer;
    refill(heading, titleOf(league), () => titleOf(league));
    standings.show(league);
  };
  await new Feed(showLeague, { everyMs: REFRESH_MS, isFinal: ({ final }) => final }).follow((init) =>
    read(leaguePath(name), { limit: ROWS * MAX_PAGES }, init),
  );
  const showcase = new Showcase();
  const side = h(
    "div",
    { class: "projector-side" },
    h("div", { class: "room-head" }, heading, fullScreenButton()),
    standings.element,
  );
  showcase.element.append(h("p", { class: "muted address" }, fullLink({ league: name })));
  fill(root, h("div", { class: "projector" }, showcase.element, side));
  await showcase.run(() => league);
}
