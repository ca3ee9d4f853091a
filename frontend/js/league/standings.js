// A league's table, which changes in place so that focus and selection survive.

import { h, refill, svg } from "../lib/dom.js";
import { pluralize } from "../lib/format.js";
import { intervalText, leagueLink, ratingText, resultsText } from "./model.js";

/** @import { League, Standing } from "./model.js" */

/** An interval can be thousands wide, and is cut off this far beyond the ratings. */
const MARGIN = 200;
/** A level's label needs this share of the narrowest scale. */
const LABEL_SHARE = 0.15;

/** @type {(connected: boolean) => HTMLElement} */
export const presence = (connected) =>
  h("span", {
    class: connected ? "presence online" : "presence",
    role: "img",
    "aria-label": connected ? "Online" : "Offline",
    title: connected ? "Online" : "Offline",
  });

export class StandingsTable {
  #axis = h("th", { class: "axis" });
  #body = h("tbody");
  /** @type {Map<string, {row: HTMLElement, link: HTMLElement, cells: HTMLElement[]}>} */
  #rows = new Map();

  constructor() {
    const counts = ["Won", "Drawn", "Lost", "Faults"].map((title) =>
      h("th", { class: "number count wide-only" }, title),
    );
    const head = h(
      "tr",
      {},
      h("th", {}, "#"),
      h("th", {}, "Bot"),
      h("th", { class: "rating" }, "Rating"),
      this.#axis,
      counts,
    );
    const table = h("table", { class: "standings league" }, h("thead", {}, head), this.#body);
    this.element = h("div", { class: "card flush" }, table);
  }

  /** @type {(league: League, players: Standing[]) => void} */
  show(league, players) {
    // Every page that is at hand has the one scale.
    const ratings = league.players.flatMap(({ rating }) => rating ?? []);
    const lowest = Math.floor(Math.min(...ratings, 920) / 100) * 100 - MARGIN;
    const highest = Math.ceil(Math.max(...ratings, 920) / 100) * 100 + MARGIN;
    const at = (/** @type {number} */ rating) =>
      `${(100 * (Math.min(highest, Math.max(lowest, rating)) - lowest)) / (highest - lowest)}%`;
    const marks = league.levels
      .filter(({ rating, pinned }) => pinned && lowest < rating && rating < highest)
      .map(({ name, rating }) => ({ label: name.replace("level:", "L"), rating, x: at(rating) }));
    let labelled = -Infinity;
    const labels = marks.filter(({ rating }) => {
      const hasRoom = rating - labelled >= LABEL_SHARE * (highest - lowest);
      if (hasRoom) labelled = rating;
      return hasRoom;
    });
    refill(this.#axis, marks, () => [
      h("span", { class: "visually-hidden" }, "Interval"),
      svg(
        "svg",
        { "aria-hidden": "true" },
        labels.map(({ label, x }) => svg("text", { x, y: "75%" }, label)),
      ),
    ]);

    const rows = players.map((player) => {
      const { name, version, rating, rating_low: low, rating_high: high, newer_version: newer } = player;
      const { row, link, cells } = this.#row(league.name, name);
      const [rank, result, interval, ...counts] = cells;
      refill(rank, player.rank, () => player.rank ?? "");
      const detail = [version && `version ${version}`, newer && `trying ${newer}`];
      const record = player.games
        ? `${resultsText(player)}${player.faults ? `, ${pluralize(player.faults, "fault")}` : ""}`
        : "";
      refill(link, [player.connected, detail, record], () => [
        presence(player.connected),
        h(
          "span",
          {},
          h("bdi", {}, name),
          " ",
          h("span", { class: "muted detail" }, detail.filter(Boolean).join(" · ") || "has not played"),
          h("span", { class: "muted detail narrow-only" }, record),
        ),
      ]);
      refill(result, [rating, intervalText(player)], () => [
        h("strong", {}, ratingText(rating)),
        " ",
        h("span", { class: "muted small" }, intervalText(player)),
      ]);
      refill(interval, [rating, low, high, lowest, highest], () =>
        svg(
          "svg",
          { "aria-hidden": "true" },
          marks.map(({ x }) => svg("line", { class: "zero", x1: x, x2: x, y1: 0, y2: "100%" })),
          rating !== null && [
            svg("line", {
              class: "span",
              x1: at(low ?? rating),
              x2: at(high ?? rating),
              y1: "50%",
              y2: "50%",
            }),
            svg("circle", { cx: at(rating), cy: "50%", r: "0.3em" }),
          ],
        ),
      );
      [player.wins, player.draws, player.losses, player.faults].forEach((count, column) =>
        refill(counts[column], count, () => count.toLocaleString("en")),
      );
      return row;
    });
    if (
      rows.length === this.#body.childElementCount &&
      rows.every((row, index) => row === this.#body.children[index])
    )
      return;
    const focused = document.activeElement;
    this.#body.replaceChildren(...rows);
    if (focused instanceof HTMLElement && this.#body.contains(focused))
      focused.focus({ preventScroll: true });
  }

  /** @type {(league: string, name: string) => {row: HTMLElement, link: HTMLElement, cells: HTMLElement[]}} */
  #row(league, name) {
    const known = this.#rows.get(name);
    if (known) return known;
    const link = h("a", { href: leagueLink(league, name) });
    const styles = ["rank muted", "rating", "interval", ...Array(4).fill("number count wide-only")];
    const cells = styles.map((style) => h("td", { class: style }));
    const made = { row: h("tr", {}, cells[0], h("td", { class: "who" }, link), cells.slice(1)), link, cells };
    this.#rows.set(name, made);
    return made;
  }
}
