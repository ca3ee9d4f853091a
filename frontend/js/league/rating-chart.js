// A bot's rating over time, with its interval, the levels, and a mark where each version begins.
//
// The points are evenly spaced. The server gives fewer as a version settles, and none while it is provisional.

import { h, svg } from "../lib/dom.js";
import { dateText } from "../lib/format.js";
import { intervalText, ratingText } from "./model.js";

/** @import { Level, Point } from "./model.js" */

/** The chart reaches this far beyond the ratings; the first, wide intervals are cut off. */
const MARGIN = 150;
/** A version is labelled only where the label fits: on the chart of a phone, or on the narrowest of any other screen. */
const LABEL_CHARS = 12;
const LETTER_PX = 8.5;
const CHART_PX = { phone: 290, other: 570 };
/** The versions are named this far above the plot, clear of the label of a level at its very top. */
const HEAD_PX = 34;

/**
 * The stretches of points that one version played.
 * @param {Point[]} history
 */
function stretches(history) {
  /** @type {Point[][]} */
  const all = [];
  for (const point of history) {
    if (all.at(-1)?.[0].version !== point.version) all.push([]);
    all[all.length - 1].push(point);
  }
  return all;
}

/** @type {(history: Point[], levels: Level[]) => HTMLElement} */
export function ratingChart(history, levels) {
  const last = history[history.length - 1];
  const ratings = history.map((point) => point.rating);
  const lowest = Math.min(...ratings) - MARGIN;
  const highest = Math.max(...ratings) + MARGIN;
  const steps = new Map(history.map((point, index) => [point.games, index + 1]));
  const x = (/** @type {number} */ games) => (100 * (steps.get(games) ?? 0)) / history.length;
  const y = (/** @type {number} */ rating) =>
    100 * Math.min(1, Math.max(0, (highest - rating) / (highest - lowest)));
  /** @type {(points: Point[], key: "rating" | "rating_low" | "rating_high") => string[]} */
  const line = (points, key) => points.map((point) => `${x(point.games)},${y(point[key])}`);

  const versions = stretches(history).map((points, index, all) => {
    const start = all[index - 1]?.at(-1)?.games ?? 0;
    return { start, end: points[points.length - 1], points: [{ ...points[0], games: start }, ...points] };
  });
  const curves = versions.flatMap(({ points }) => [
    svg("polygon", {
      points: [...line(points, "rating_high"), ...line(points, "rating_low").reverse()].join(" "),
    }),
    svg("polyline", { points: line(points, "rating").join(" ") }),
  ]);
  const grid = levels
    .filter(({ rating }) => lowest < rating && rating < highest)
    .flatMap(({ name, rating }) => [
      svg("line", { class: "level", x1: 0, x2: "100%", y1: `${y(rating)}%`, y2: `${y(rating)}%` }),
      svg("text", { x: 4, y: `${y(rating)}%`, dy: -4 }, `${name.replace(":", " ")} · ${ratingText(rating)}`),
    ]);
  const marks = versions.flatMap(({ start, end }) => {
    const left = `${x(start)}%`;
    const width = x(end.games) - x(start);
    // A long version keeps its start, as a commit's hash does. The point's title and the table have all of it.
    const label = `version ${[...end.version].slice(0, LABEL_CHARS).join("")}`;
    const fits = (/** @type {number} */ chart) => (width / 100) * chart >= label.length * LETTER_PX;
    const style = fits(CHART_PX.phone) ? "version" : "version wide-only";
    const title = `Version ${end.version}, until ${dateText(end.at)}: ${ratingText(end.rating)} (${intervalText(end)})`;
    return [
      svg("line", { class: "version", x1: left, x2: left, y1: -HEAD_PX, y2: "100%" }),
      svg(
        "svg",
        { x: left, y: -HEAD_PX, width: `${width}%` },
        fits(CHART_PX.other) && svg("text", { class: style, x: 6, y: "1.1em" }, label),
      ),
      svg("circle", { cx: `${x(end.games)}%`, cy: `${y(end.rating)}%`, r: 4 }, svg("title", {}, title)),
    ];
  });
  const label = `The rating over ${last.games} games, ending at ${ratingText(last.rating)}`;
  return h(
    "figure",
    { class: "rating-chart" },
    svg(
      "svg",
      { role: "img", "aria-label": label },
      svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, curves),
      grid,
      marks,
    ),
    h(
      "figcaption",
      { class: "row spread muted small" },
      h("span", {}, dateText(history[0].at)),
      h("span", {}, `${last.games.toLocaleString("en")} games, to ${dateText(last.at)}`),
    ),
  );
}
