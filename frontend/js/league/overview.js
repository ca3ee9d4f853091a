// A league: its standings, and how to join it.

import { Feed } from "../data/feed.js";
import { askForPass } from "../data/pass.js";
import { read } from "../data/requests.js";
import { fill, h, refill, setTitle } from "../lib/dom.js";
import { pluralize } from "../lib/format.js";
import { link } from "../lib/links.js";
import { select } from "../ui/fields.js";
import { emptyState, warning } from "../ui/notices.js";
import { PAGE_ROWS, Pager } from "../ui/pager.js";
import { findLeague } from "./directory.js";
import { joinCard } from "./join.js";
import { forgetButton } from "./member-key.js";
import { REFRESH_MS, hasEnded, leagueLink, leaguePath, termsText, titleOf } from "./model.js";
import { StandingsTable } from "./standings.js";

/** @import { League } from "./model.js" */

/** More lines than this do not fit a screen, and get a search. */
const SCREENFUL = 12;

/** @type {import("../main.js").Screen} */
export async function show(root, query) {
  setTitle("League");
  const found = await findLeague(root, query);
  if (!found) return;
  const { name, leagues, hidden } = found;
  const picker = select(
    leagues.map((league) => [league.name, league.name]),
    name,
  );
  picker.ariaLabel = "League";
  picker.className = "compact";
  picker.onchange = () => location.assign(leagueLink(picker.value));
  const heading = h("div");
  const results = h("div", { class: "stack" });
  const join = h("div", { class: "slot" });
  const table = new StandingsTable();
  const search = h("input", {
    type: "search",
    class: "finder",
    autocomplete: "off",
    placeholder: "Find a bot",
    "aria-label": "Find a bot",
  });
  const waiting = h("div", { class: "slot" });
  const nobody = h("p", { class: "muted" }, "No bot has that in its name.");

  /** @param {League} league */
  const showLeague = (league) => {
    const { total, online, players, void_games: voided } = league;
    const isOver = hasEnded(league);
    const counts = `${pluralize(total, "bot")}${isOver ? "" : `, ${online} online`}`;
    const summary = [termsText(league), counts, voided && pluralize(voided, "void game")]
      .filter(Boolean)
      .join(" · ");
    refill(heading, [summary, league.final], () => [
      h("h1", {}, titleOf(league)),
      h("p", { class: "muted" }, summary),
    ]);
    refill(
      waiting,
      league.waiting,
      () => league.waiting && warning(`These standings are not final: ${league.waiting}.`),
    );
    refill(join, isOver, () => !isOver && joinCard(league.name));
    const empty = isOver
      ? emptyState("Nobody played in this league", "It has ended.")
      : emptyState("Nobody is in this league yet", "A bot gets its first game as soon as it joins.");
    refill(results, total > 0 || empty.textContent, () =>
      total
        ? [table.element, nobody, pager.element, h("p", { class: "muted small" }, scaleNote(league))]
        : empty,
    );
    table.show(league, players);
    pager.show(league);
    nobody.hidden = players.length > 0;
    search.hidden = total <= SCREENFUL;
  };
  const feed = new Feed(showLeague, { everyMs: REFRESH_MS, isFinal: (league) => league.final });
  /** @returns {Promise<void>} */
  const load = () => {
    const wanted = { limit: PAGE_ROWS, after: pager.after, search: search.value.trim() };
    return feed.follow((init) => read(leaguePath(name), wanted, init));
  };
  const pager = new Pager(load);
  await load();
  search.oninput = () => {
    pager.after = 0;
    void load();
  };
  setTitle(`League ${name}`);
  const rooms = h(
    "p",
    { class: "muted small" },
    "Games outside leagues count towards the ",
    h("a", { href: link({ view: "leaderboard" }) }, "other ratings"),
    ".",
  );
  const enterKey = async () => (await askForPass(false)) && location.assign(link({ view: "league" }));
  const tools = h(
    "div",
    { class: "row" },
    search,
    leagues.length > 1 && picker,
    forgetButton() || (hidden > 0 && h("button", { class: "compact", onclick: enterKey }, "Enter a key")),
    h("a", { class: "button compact", href: link({ view: "games", league: name }) }, "Games"),
    h("a", { class: "button compact", href: link({ league: name, view: "projector" }) }, "Projector"),
  );
  const head = h("div", { class: "row spread" }, heading, tools);
  fill(root, h("div", { class: "page wide stack" }, head, waiting, results, join, rooms));
}

/** @param {League} league */
function scaleNote({ levels }) {
  const fourth = levels.find((level) => level.pinned && level.name === "level:4");
  const scale = fourth ? `${fourth.rating} plays like level 4` : "0 plays like level 1, at random";
  return (
    `Ratings are on the scale of the built-in levels: ${scale}. Each has a 95% interval. A bot's line is that ` +
    "of its latest version with a rating, which takes 30 games or more. A fault is a game lost by leaving, on time or by illegal moves."
  );
}
