import { svg } from "../lib/dom.js";
import { pluralize } from "../lib/format.js";

/** More marks than this do not fit beside a name. The score is there as a number too. */
const MOST = 20;
const GATE = 36;

/**
 * Wins chalked up in fives, with a faint mark for each one still needed.
 * @type {(wins: number, needed: number | null) => SVGElement | null}
 */
export function tally(wins, needed) {
  const marks = Math.max(wins, needed && needed <= MOST ? needed : 0);
  if (marks === 0 || marks > MOST) return null;
  const strokes = Array.from({ length: marks }, (_, index) => {
    const left = Math.floor(index / 5) * GATE;
    const place = index % 5;
    const lean = [0.8, -0.5, 0.4, -0.7][place];
    const d = place === 4 ? `M${left + 1.5} 14L${left + 28} 5` : `M${left + 5 + place * 6.5} 2l${lean} 15`;
    return svg("path", {
      d,
      pathLength: 1,
      class: index >= wins ? "needed" : index === wins - 1 ? "won newest" : "won",
    });
  });
  const width = Math.floor((marks - 1) / 5) * GATE + (marks % 5 ? 3 + (marks % 5) * 6.5 : 30);
  return svg(
    "svg",
    { class: "tally", viewBox: `0 0 ${width} 19`, role: "img", "aria-label": pluralize(wins, "win") },
    strokes.reverse(),
  );
}
