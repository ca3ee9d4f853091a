// One bot in a league: its rating over time, whom it has met, why it lost, and its openings.

import { Feed } from "../data/feed.js";
import { read } from "../data/requests.js";
import { botOpenings } from "../explorer/bot-openings.js";
import { hasCode } from "../lib/api.js";
import { fill, h, refill, setTitle } from "../lib/dom.js";
import { dateText, pluralize } from "../lib/format.js";
import { link } from "../lib/links.js";
import { emptyState, failure, messageOf, warning } from "../ui/notices.js";
import { findLeague } from "./directory.js";
import { forgetButton } from "./member-key.js";
import {
  REFRESH_MS,
  crashHint,
  hasEnded,
  intervalText,
  isLevel,
  leagueLink,
  leaguePath,
  ratingText,
  resultsText,
  termsText,
} from "./model.js";
import { ratingChart } from "./rating-chart.js";
import { presence } from "./standings.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { League, Loss, Profile, Standing } from "./model.js" */

const MAX_OPPONENTS = 60;
/** A night of changes makes dozens. */
const VERSIONS_AT_FIRST = 5;

const CAUSES = new Map([
  ["line", "made a line"],
  ["count", "had more boards"],
  ["resign", "won by resignation"],
]);

/** @type {(title: string, ...children: Child[]) => HTMLElement} */
const section = (title, ...children) => h("section", { class: "stack" }, h("h2", {}, title), children);

/**
 * A phone lacks the columns of `wideOnly`.
 * @type {(titles: string[], rows: Child[][], wideOnly?: number[]) => HTMLElement}
 */
function figures(titles, rows, wideOnly = []) {
  const style = (/** @type {number} */ column) =>
    `${column ? "number" : "name"}${wideOnly.includes(column) ? " wide-only" : ""}`;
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
          fault ? `, this bot was at fault: ${fault}${crashHint({ reason, fault })}` : ` ${CAUSES.get(reason) ?? "won"}`,
        ),
        h("p", { class: "muted small" }, `As version ${version} · ${dateText(at)}`),
      ),
      h("a", { class: "button compact", href: link({ game: id }) }, "Replay"),
    );
  return h("ul", { class: "card flush losses" }, losses.map(item));
}

/** @type {(league: string, line: Standing, opponent?: string) => string} All games of one version. */
const gamesLink = (league, { name, version }, opponent) =>
  link({ view: "games", league, player: name, version, opponent, empty: 1 });

/** @type {(league: string, bot: Profile) => HTMLElement} */
function headToHead(league, bot) {
  const { version, opponents } = bot;
  const rows = opponents.slice(0, MAX_OPPONENTS).map(({ name: opponent, wins, draws, losses }) => {
    const label = h("bdi", {}, opponent);
    const score = Math.round((100 * (wins + draws / 2)) / (wins + draws + losses));
    const games = h("a", { href: gamesLink(league, bot, opponent) }, `${score}%`);
    return [
      isLevel(opponent) ? label : h("a", { href: leagueLink(league, opponent) }, label),
      wins,
      draws,
      losses,
      games,
    ];
  });
  return section(`Head to head, as version ${version}`, figures(["Opponent", "W", "D", "L", "Score"], rows));
}

/** @param {Standing} version */
function playedText({ first_played: first, last_played: last }) {
  return [...new Set([first, last].map((at) => dateText(at ?? undefined)))].join(" to ");
}

/** @type {(league: string, versions: Standing[]) => HTMLElement} */
function versionTable(league, versions) {
  const rows = versions.map((line) => [
    h(
      "div",
      {},
      h("a", { href: gamesLink(league, line) }, h("bdi", {}, line.version)),
      " ",
      line.provisional && h("span", { class: "tag" }, "provisional"),
      " ",
      h("span", { class: "muted detail" }, playedText(line)),
    ),
    h("strong", {}, ratingText(line.rating)),
    line.provisional ? "" : intervalText(line),
    line.wins,
    line.draws,
    line.losses,
    line.faults,
  ]);
  return figures(["Version", "Elo", "Interval", "W", "D", "L", "Faults"], rows, [2, 6]);
}

/** @param {Profile} bot */
function summary(bot) {
  const { version, rank, rating, games, faults } = bot;
  if (!games) return version ? `Version ${version} has not finished a game yet` : "It has not played yet";
  const rated = rating === null ? "provisional" : `${ratingText(rating)} (${intervalText(bot)})`;
  const facts = [
    rank && `Rank ${rank}`,
    `Version ${version}`,
    rated,
    resultsText(bot),
    pluralize(faults, "fault"),
  ];
  return facts.filter(Boolean).join(" · ");
}

/** @param {Profile} bot */
function remarks({ newer_version: newer, rated_since: since, notes_dropped: dropped }) {
  return [
    newer && `It has since tried version ${newer}, which takes this one's place once it has played enough.`,
    since && `This version's strength changed on ${dateText(since)}, so it is rated by its games since then.`,
    dropped &&
      `Its notes have filled its share of the store. Those of its ${pluralize(dropped, "oldest game")} were dropped.`,
  ].filter((remark) => typeof remark === "string");
}

/** @type {import("../main.js").Screen} */
export async function show(root, query) {
  const name = query.get("bot") ?? "";
  setTitle(name);
  const { name: leagueName } = (await findLeague(root, query)) ?? {};
  if (!leagueName) return;
  const [heading, notices, chart, faults, losses, opponents, versions, openings] = Array.from({ length: 8 }, () =>
    h("div", { class: "slot" }),
  );
  const allVersions = h("button", { class: "compact quiet" }, "Show all versions");
  let versionsShown = VERSIONS_AT_FIRST;
  let hasOpenings = false;

  /** @param {[League, Profile]} answers */
  const showBot = ([league, bot]) => {
    refill(heading, [bot.connected, summary(bot), termsText(league)], () => [
      h("h1", {}, presence(bot.connected), h("bdi", {}, bot.name)),
      h("p", {}, summary(bot)),
      h(
        "p",
        { class: "muted small" },
        "League ",
        h("a", { href: leagueLink(league.name) }, league.name),
        ` · ${termsText(league)}`,
      ),
    ]);
    const ending =
      hasEnded(league) && `This league has ended${league.final ? ", and these results are final" : ""}.`;
    refill(notices, [ending, bot.resting, remarks(bot)], () => [
      ending ? h("p", { class: "note even" }, ending) : bot.resting && warning(h("p", {}, bot.resting)),
      ...remarks(bot).map((remark) => h("p", { class: "muted small" }, remark)),
    ]);
    const listed = bot.versions.slice(0, versionsShown);
    refill(
      versions,
      listed,
      () =>
        listed.length > 0 &&
        section("Versions, latest first", versionTable(league.name, listed), allVersions),
    );
    allVersions.hidden = listed.length === bot.versions.length;
    allVersions.onclick = () => {
      versionsShown = Infinity;
      showBot([league, bot]);
    };
    refill(chart, bot.history, () =>
      bot.history.length
        ? section("Rating", h("div", { class: "card" }, ratingChart(bot.history, league.levels)))
        : emptyState("No rating yet", "That takes 30 games or more against opponents near its strength."),
    );
    const list = (/** @type {string} */ title, /** @type {Loss[]} */ games) =>
      games.length > 0 && section(title, lossList(games));
    refill(faults, bot.latest_faults, () => list("Latest faults", bot.latest_faults));
    refill(losses, bot.latest_losses, () => list("Latest losses", bot.latest_losses));
    refill(
      opponents,
      [bot.version, bot.opponents],
      () => bot.opponents.length > 0 && headToHead(league.name, bot),
    );
    if (hasOpenings || !bot.versions.some(({ games }) => games > 0)) return;
    hasOpenings = true;
    botOpenings(league, bot.name, query).then(
      (card) => fill(openings, section("Openings, in all its versions", card)),
      (error) => fill(openings, warning(h("p", {}, messageOf(error)))),
    );
  };
  const back = h("a", { class: "button compact", href: leagueLink(leagueName) }, "Standings");
  let isGone = false;
  const showGone = () => {
    isGone = true;
    const why = "This league has no bot of that name. It may have been renamed or removed.";
    fill(root, failure("There is no such bot", why, back));
  };
  /** @type {Feed<[League, Profile] | null>} */
  const feed = new Feed((answers) => (answers ? showBot(answers) : showGone()), {
    everyMs: REFRESH_MS,
    isFinal: (answers) => !answers || answers[0].final,
  });
  await feed.follow((init) =>
    Promise.all([
      read(leaguePath(leagueName), { limit: 1 }, init),
      read(leaguePath(leagueName, "/player"), { name }, init),
    ]).catch((error) => (hasCode(error, "not_found") ? null : Promise.reject(error))),
  );
  if (isGone) return;
  const head = h(
    "div",
    { class: "row spread" },
    heading,
    h("div", { class: "row" }, forgetButton(), back),
  );
  const columns = h(
    "div",
    { class: "columns" },
    h("div", { class: "stack" }, faults, losses),
    h("div", { class: "stack" }, opponents),
  );
  fill(root, h("div", { class: "page stack bot" }, head, notices, versions, chart, columns, openings));
}
