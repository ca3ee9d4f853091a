// A league: its standings, and how to join it.

import { api, server } from "../lib/api.js";
import { fill, h, refill, setTitle } from "../lib/dom.js";
import { pluralize } from "../lib/format.js";
import { link } from "../lib/links.js";
import { noStore } from "../games/no-store.js";
import { field, select } from "../ui/fields.js";
import { emptyState } from "../ui/notices.js";
import { follow } from "./follow.js";
import { joinCard } from "./join.js";
import { leagueLink, leaguePath, termsText } from "./model.js";
import { StandingsTable } from "./standings.js";

/** @import { League, Settings } from "./model.js" */

const PAGE_ROWS = 100;

/**
 * The league that the address names, or else the first running one that has members.
 * @type {(leagues: Settings[], query: URLSearchParams) => string}
 */
function chosen(leagues, query) {
  const isRunning = (/** @type {Settings} */ { name, ends }) =>
    name !== "open" && !(Date.parse(ends ?? "") < Date.now());
  return query.get("league") || (leagues.find(isRunning)?.name ?? "open");
}

/** @type {import("../main.js").Screen} */
export async function show(root, query) {
  setTitle("League");
  if (!server.store) return fill(root, h("div", { class: "page" }, noStore()));
  /** @type {{leagues: Settings[]}} */
  const { leagues } = await api("leagues");
  const name = chosen(leagues, query);
  const picker = select(
    leagues.map((league) => [league.name, league.name]),
    name,
  );
  picker.ariaLabel = "League";
  picker.onchange = () => location.assign(leagueLink(picker.value));
  const heading = h("div");
  const results = h("div", { class: "stack" });
  const join = h("div", { class: "slot" });
  const table = new StandingsTable();
  const search = h("input", { type: "search", autocomplete: "off" });
  const finder = field("Find a bot", search);
  const more = h("button", {}, "Show more");
  let rows = PAGE_ROWS;
  /** @type {League} */
  let league;

  const draw = () => {
    const { players, final } = league;
    const online = players.filter((player) => player.connected).length;
    const summary = `${termsText(league)} · ${pluralize(players.length, "bot")}${final ? "" : `, ${online} online`}`;
    refill(heading, summary, () => [
      h("h1", {}, final ? "Final standings of " : "League ", h("bdi", {}, league.name)),
      h("p", { class: "muted" }, summary),
    ]);
    refill(join, final, () => !final && joinCard(league.name));
    refill(results, players.length > 0, () =>
      players.length
        ? [finder, table.element, more, h("p", { class: "muted small" }, scaleNote(league))]
        : emptyState("Nobody is in this league yet", "A bot gets its first game as soon as it joins."),
    );
    const wanted = search.value.trim().toLowerCase();
    const found = players.filter((player) => player.name.toLowerCase().includes(wanted));
    table.show(league, found.slice(0, rows));
    finder.hidden = players.length <= PAGE_ROWS;
    more.hidden = found.length <= rows;
  };
  search.oninput = draw;
  more.onclick = () => {
    rows += PAGE_ROWS;
    draw();
  };
  await follow(leaguePath(name), {}, (answer) => {
    league = answer;
    draw();
  });
  setTitle(`League ${name}`);
  const rooms = h(
    "p",
    { class: "muted small" },
    "Games outside leagues are on the ",
    h("a", { href: link({ view: "leaderboard" }) }, "leaderboard"),
    ".",
  );
  const tools = h(
    "div",
    { class: "row" },
    leagues.length > 1 && picker,
    h("a", { class: "button", href: link({ view: "games", league: name }) }, "Games"),
    h("a", { class: "button", href: link({ league: name, view: "projector" }) }, "Projector"),
  );
  fill(root, h("div", { class: "page stack" }, h("div", { class: "row spread" }, heading, tools), results, join, rooms));
}

/** @param {League} league */
function scaleNote({ levels }) {
  const fourth = levels.find((level) => level.pinned && level.name === "level:4");
  const scale = fourth ? `${fourth.rating} plays like level 4` : "0 plays like level 1, at random";
  return (
    `Ratings are on the scale of the built-in levels: ${scale}. Each has a 95% interval, and is provisional ` +
    "until 30 distinct games. A fault is a game lost by leaving, on time or by illegal moves."
  );
}
