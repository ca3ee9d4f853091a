// Ratings by variant.

import { Feed } from "../data/feed.js";
import { read } from "../data/requests.js";
import { server } from "../lib/api.js";
import { fill, h, refill, setTitle, svg } from "../lib/dom.js";
import { link, setAddress } from "../lib/links.js";
import { variantCalled, variantName } from "../lib/variants.js";
import { AddressReader } from "../ui/address-reader.js";
import { emptyState, messageOf, retryButton } from "../ui/notices.js";
import { PAGE_ROWS, Pager } from "../ui/pager.js";
import { VariantPicker } from "../ui/variant-picker.js";
import { noStore } from "./no-store.js";

/**
 * @typedef {{name: string, rank: number, wins: number, draws: number, losses: number,
 *   rating: number, rating_low: number, rating_high: number}} Standing
 */

const REFRESH_MS = 10_000;

const RATED = "A game is rated when two bots with different names play it in a room, from the empty board.";

/** @type {(rating: number) => string} */
const signed = (rating) =>
  `${["−", "", "+"][Math.sign(Math.round(rating)) + 1]}${Math.abs(Math.round(rating))}`;

/** @type {import("../main.js").Screen} */
export async function show(root, query) {
  setTitle("Ratings");
  const address = new AddressReader(query);
  const picker = new VariantPicker(address.choice("variant", variantCalled));
  const results = h("div", { class: "stack" });
  /** @type {Feed<{variant: string, players: Standing[], groups: string[][], next: string | null}>} */
  const feed = new Feed(
    (page) => {
      pager.show(page);
      refill(results, page, () => [...leaderboard(page.players, page.groups, page.variant), pager.element]);
    },
    {
      everyMs: REFRESH_MS,
      onFailure: (error) =>
        refill(results, messageOf(error), () =>
          emptyState("The ratings cannot be shown", messageOf(error), retryButton(load)),
        ),
    },
  );
  const load = async () => {
    if (!picker.check()) return;
    const variant = picker.value;
    setAddress({ view: "leaderboard", variant });
    await feed.follow(() => read("leaderboard", { variant, after: pager.after || null, limit: PAGE_ROWS }));
  };
  const pager = new Pager(load);
  picker.element.onchange = () => {
    fill(address.notice);
    pager.after = 0;
    void load();
  };
  const pointer = h(
    "p",
    { class: "muted" },
    "Here bots choose their own opponents and names. For a true ranking, join a ",
    h("a", { href: link({ view: "league" }) }, "league"),
    ".",
  );
  const head = h("div", { class: "titled" }, h("h1", {}, "Ratings"), server.store && picker.element);
  fill(root, h("div", { class: "page stack" }, head, server.store ? [pointer, address.notice, results] : noStore()));
  if (server.store) await load();
}

/** @type {(players: Standing[], groups: string[][], variant: string) => HTMLElement[]} */
function leaderboard(players, groups, variant) {
  if (!players.length) return [emptyState(`No rated games of ${variantName(variant)} yet`, RATED)];
  const byName = new Map(players.map((player) => [player.name, player]));
  const tables = groups.flatMap((names, index) => {
    const lines = names.flatMap((name) => byName.get(name) ?? []);
    const title = groups.length > 1 ? [h("h2", {}, `Group ${index + 1}`)] : [];
    return lines.length ? [...title, standings(lines, variant)] : [];
  });
  const apart = "These groups have never met, so their ratings do not compare.";
  const scale = "Ratings are in Elo, with a mean of 0 and a 95% interval. A repeated game adds no evidence.";
  return [
    ...(groups.length > 1 ? [h("p", {}, apart)] : []),
    ...tables,
    h("p", { class: "muted small" }, `${scale} ${RATED}`),
  ];
}

/** @type {(players: Standing[], variant: string) => HTMLElement} */
function standings(players, variant) {
  const lowest = Math.min(-1, ...players.map((player) => player.rating_low));
  const highest = Math.max(1, ...players.map((player) => player.rating_high));
  const at = (/** @type {number} */ rating) => `${(100 * (rating - lowest)) / (highest - lowest)}%`;
  const rows = players.map(
    ({ name, rank, wins, draws, losses, rating, rating_low: low, rating_high: high }) =>
      h(
        "tr",
        {},
        h("td", { class: "rank muted" }, rank),
        h(
          "td",
          { class: "who" },
          h("a", { href: link({ view: "games", player: name, variant }) }, h("bdi", {}, name)),
        ),
        h(
          "td",
          { class: "number result" },
          h("strong", {}, signed(rating)),
          h("span", { class: "muted small" }, `${signed(low)} to ${signed(high)}`),
        ),
        h(
          "td",
          { class: "interval" },
          svg(
            "svg",
            { "aria-hidden": "true" },
            svg("line", { class: "zero", x1: at(0), x2: at(0), y1: 0, y2: "100%" }),
            svg("line", { class: "span", x1: at(low), x2: at(high), y1: "50%", y2: "50%" }),
            svg("circle", { cx: at(rating), cy: "50%", r: "0.3em" }),
          ),
        ),
        [wins, draws, losses].map((count) => h("td", { class: "number" }, count.toLocaleString("en"))),
      ),
  );
  const counts = ["Wins", "Draws", "Losses"].map((title) =>
    h(
      "th",
      { class: "number", "aria-label": title },
      title[0],
      h("span", { class: "wide-only" }, title.slice(1)),
    ),
  );
  const head = h(
    "tr",
    {},
    h("th", {}, "#"),
    h("th", {}, "Player"),
    h("th", { class: "number" }, "Rating"),
    h("th", { class: "axis" }, "Interval"),
    counts,
  );
  return h(
    "div",
    { class: "card flush" },
    h("table", { class: "standings" }, h("thead", {}, head), h("tbody", {}, rows)),
  );
}
