// One bot in a league: its rating over time, whom it has met, and why it lost.

import { api } from "../lib/api.js";
import { fill, h, refill, setTitle } from "../lib/dom.js";
import { dateText, pluralize } from "../lib/format.js";
import { link } from "../lib/links.js";
import { emptyState, warning } from "../ui/notices.js";
import { follow } from "./follow.js";
import { intervalText, isLevel, leagueLink, leaguePath, ratingText } from "./model.js";
import { ratingChart } from "./rating-chart.js";
import { presence } from "./standings.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { League, Loss, Profile } from "./model.js" */

const MAX_OPPONENTS = 30;

const CAUSES = new Map([
  ["line", "made a line"],
  ["count", "had more boards"],
  ["resign", "won by resignation"],
]);

/** @type {(title: string, ...children: Child[]) => HTMLElement} */
const section = (title, ...children) => h("section", { class: "stack" }, h("h2", {}, title), children);

/** @type {(titles: string[], rows: Child[][]) => HTMLElement} */
function figures(titles, rows) {
  const style = (/** @type {number} */ column) => (column ? "number" : "name");
  const head = h(
    "tr",
    {},
    titles.map((title, column) => h("th", { class: style(column) }, title)),
  );
  const lines = rows.map((cells) =>
    h(
      "tr",
      {},
      cells.map((cell, column) => h("td", { class: style(column) }, cell)),
    ),
  );
  const table = h("table", { class: "figures" }, h("thead", {}, head), h("tbody", {}, lines));
  return h("div", { class: "card flush" }, table);
}

/** @param {Loss[]} losses */
function lossList(losses) {
  const item = (/** @type {Loss} */ { id, started_at: at, version, opponent, reason, fault }) =>
    h(
      "li",
      { class: "row spread" },
      h(
        "div",
        {},
        h(
          "p",
          {},
          fault ? "Against " : "",
          h("strong", {}, h("bdi", {}, opponent)),
          fault ? `, this bot was at fault: ${fault}` : ` ${CAUSES.get(reason) ?? "won"}`,
        ),
        h("p", { class: "muted small" }, `As version ${version} · ${dateText(at)}`),
      ),
      h("a", { class: "button", href: link({ game: id }) }, "Replay"),
    );
  return h("ul", { class: "card flush losses" }, losses.map(item));
}

/** @type {(league: string, bot: Profile) => HTMLElement} */
function headToHead(league, { name, version, opponents }) {
  const rows = opponents.slice(0, MAX_OPPONENTS).map(({ name: opponent, wins, draws, losses }) => {
    const label = h("bdi", {}, opponent);
    const score = Math.round((100 * (wins + draws / 2)) / (wins + draws + losses));
    const games = h("a", { href: link({ view: "games", league, player: name, opponent }) }, `${score}%`);
    return [isLevel(opponent) ? label : h("a", { href: leagueLink(league, opponent) }, label), wins, draws, losses, games];
  });
  return section(`Head to head, as version ${version}`, figures(["Opponent", "W", "D", "L", "Score"], rows));
}

/** @param {Profile} bot */
function versionTable({ versions }) {
  const rows = versions.map((line) => [
    h("bdi", {}, line.version),
    h("strong", {}, ratingText(line.rating)),
    intervalText(line),
    line.games,
  ]);
  return section("Versions", figures(["Version", "Elo", "Interval", "Games"], rows));
}

/** @param {Profile} bot */
function summary(bot) {
  const { version, rating, provisional, wins, draws, losses, faults } = bot;
  if (rating === null) return version ? `Version ${version} has not finished a game yet` : "It has not played yet";
  const rated = `${ratingText(rating)} (${intervalText(bot)})${provisional ? ", provisional" : ""}`;
  return `Version ${version} · ${rated} · ${wins} won, ${draws} drawn, ${losses} lost · ${pluralize(faults, "fault")}`;
}

/** @type {import("../main.js").Screen} */
export async function show(root, query) {
  const name = query.get("bot") ?? "";
  setTitle(name);
  /** @type {League} */
  const league = await api(leaguePath(query.get("league") ?? ""));
  const [heading, resting, chart, faults, losses, opponents, versions] = Array.from({ length: 7 }, () =>
    h("div", { class: "slot" }),
  );
  await follow(leaguePath(league.name, "/player"), { name }, (/** @type {Profile} */ bot) => {
    refill(heading, [bot.connected, summary(bot)], () => [
      h("h1", {}, presence(bot.connected), h("bdi", {}, bot.name)),
      h("p", { class: "muted" }, summary(bot)),
    ]);
    refill(resting, bot.resting, () => bot.resting && warning(h("p", {}, bot.resting)));
    refill(chart, bot.history, () =>
      bot.history.length
        ? section("Rating", h("div", { class: "card" }, ratingChart(bot.history, league.levels)))
        : emptyState("No games yet", "Its rating appears after its first game."),
    );
    const list = (/** @type {string} */ title, /** @type {Loss[]} */ games) =>
      games.length > 0 && section(title, lossList(games));
    refill(faults, bot.latest_faults, () => list("Latest faults", bot.latest_faults));
    refill(losses, bot.latest_losses, () => list("Latest losses", bot.latest_losses));
    refill(opponents, bot.opponents, () => bot.opponents.length > 0 && headToHead(league.name, bot));
    refill(versions, bot.versions, () => bot.versions.length > 0 && versionTable(bot));
  });
  const back = h("a", { class: "button", href: leagueLink(league.name) }, "Standings");
  const columns = h(
    "div",
    { class: "columns" },
    h("div", { class: "stack" }, faults, losses),
    h("div", { class: "stack" }, versions, opponents),
  );
  fill(root, h("div", { class: "page stack" }, h("div", { class: "row spread" }, heading, back), resting, chart, columns));
}
