// The top bar: a few tabs, by what people come to do, and the screens under the one that is open.

import { server } from "../lib/api.js";
import { byId, fill, h } from "../lib/dom.js";
import { link } from "../lib/links.js";

/** @type {Record<string, Record<string, string> | undefined>} A tab's screens, by their `view`. */
const SECTIONS = {
  learn: { learn: "Lesson", puzzles: "Puzzles" },
  study: { games: "Games", analysis: "Analysis", editor: "Editor" },
  league: { league: "Standings", leaderboard: "Ratings" },
};

/** @param {string} name */
export const tabOf = (name) => /** @type {HTMLAnchorElement | null} */ (document.querySelector(`[data-tab="${name}"]`));

/** @param {string} view The screen that is shown, or the one that it belongs under. */
export function markScreen(view) {
  const tab = Object.keys(SECTIONS).find((name) => SECTIONS[name]?.[view]) ?? view;
  tabOf(tab)?.setAttribute("aria-current", SECTIONS[tab] ? "true" : "page");
  const links = Object.entries(SECTIONS[tab] ?? {}).map(([name, label]) =>
    h("a", { href: link({ view: name }), "aria-current": name === view && "page" }, label),
  );
  byId("sections").hidden = !links.length;
  fill(byId("sections"), links);
}

/** An arena seats only its own bots, and keeps its own standings. */
export function fitTabsToServer() {
  if (!server.arena) return;
  tabOf("play")?.remove();
  tabOf("league")?.remove();
  tabOf("watch")?.setAttribute("href", "/arena");
  tabOf("watch")?.replaceChildren("Arena");
}
