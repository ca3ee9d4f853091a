import { h, refill, svg } from "../lib/dom.js";
import { pluralize } from "../lib/format.js";
import { badge } from "../ui/icons.js";

/** @import { Point } from "./review.js" */

/** The share of the height, each side of the middle, that a won game reaches. */
const REACH = 40;

/** The value over a game: up for player 1, down for player 2. */
export class Graph {
  #plot = svg("svg", { class: "plot", role: "img" });
  #curve = svg("g");
  #marker = svg("line", { class: "marker", y1: 0, y2: "100%" });
  element = h("div", { class: "graph" }, h("div", { class: "graph-sides" }, badge(1), badge(2)), this.#plot);
  #last = 1;

  /** @param {(ply: number) => void} onSeek */
  constructor(onSeek) {
    this.#plot.append(
      svg("line", { class: "axis", x1: 0, x2: "100%", y1: "50%", y2: "50%" }),
      this.#marker,
      this.#curve,
    );
    this.#plot.onpointerdown = this.#plot.onpointermove = ({ buttons, clientX }) => {
      const { left, width } = this.#plot.getBoundingClientRect();
      if (buttons === 1) onSeek(Math.round(((clientX - left) / width) * this.#last));
    };
  }

  /** @type {(points: (Point | null)[], ply: number) => void} */
  show(points, ply) {
    this.#last = Math.max(1, points.length - 1);
    for (const end of ["x1", "x2"]) this.#marker.setAttribute(end, `${(100 * ply) / this.#last}%`);
    const blunders = points.filter((point) => point?.blunder).length;
    this.#plot.ariaLabel = `The value over the game, with ${pluralize(blunders, "blunder")}`;
    refill(this.#curve, points, () => this.#draw(points));
  }

  /** @param {(Point | null)[]} points */
  #draw(points) {
    const placed = points.map(
      (point, ply) => point && { ...point, x: (100 * ply) / this.#last, y: 50 - REACH * point.value },
    );
    const paths = { area: "", proven: "", estimated: "" };
    placed.forEach((to, ply) => {
      const from = placed[ply - 1];
      if (!from || !to) return;
      paths.area += `M${from.x} 50V${from.y}L${to.x} ${to.y}V50z`;
      paths[from.exact && to.exact ? "proven" : "estimated"] += `M${from.x} ${from.y}L${to.x} ${to.y}`;
    });
    /** @type {(top: number, height: number, ...children: SVGElement[]) => SVGElement} A band, which clips. */
    const band = (top, height, ...children) =>
      svg(
        "svg",
        {
          y: `${top}%`,
          height: `${height}%`,
          viewBox: `0 ${top} 100 ${height}`,
          preserveAspectRatio: "none",
        },
        children,
      );
    const blunders = placed.flatMap((point) => {
      if (!point?.blunder) return [];
      const x = `${point.x}%`;
      const y = `${point.y}%`;
      return svg(
        "g",
        { class: "blunder" },
        svg("circle", { cx: x, cy: y, r: "0.72em" }),
        svg("text", { x, y }, "??"),
      );
    });
    return [
      band(0, 50, svg("path", { class: "area p1", d: paths.area })),
      band(50, 50, svg("path", { class: "area p2", d: paths.area })),
      band(
        0,
        100,
        svg("path", { class: "estimated", d: paths.estimated }),
        svg("path", { class: "proven", d: paths.proven }),
      ),
      ...blunders,
    ];
  }
}
