import { DEFAULT_SYMBOLS, shortValue } from "../board/snapshot.js";
import { h, refill } from "../lib/dom.js";
import { other } from "../lib/protocol.js";
import { pluralize } from "../lib/format.js";
import { actionText } from "../ui/speech.js";

/** @import { Cell, Player, Snapshot } from "../board/snapshot.js" */
/** @import { Child } from "../lib/dom.js" */
/** @import { Analysis } from "../lib/protocol.js" */

const MAX_LINE_PLIES = 6;

/** @type {(analysis: Analysis, turn: Player) => string} */
function inWords({ value, exact, outcome, plies }, turn) {
  const leader = DEFAULT_SYMBOLS[value > 0 ? turn : other(turn)];
  if (exact)
    return outcome === "draw"
      ? "It is a draw"
      : `${leader} wins${plies ? ` in ${pluralize(plies, "move")}` : ""}`;
  const lead = Math.abs(value);
  return lead < 0.1
    ? "About level"
    : `${leader} is ${lead < 0.3 ? "a little" : lead < 0.65 ? "clearly" : "far"} ahead`;
}

/** What the engine makes of the position shown, and its best line. */
export class Verdict {
  #summary = h("div", { class: "verdict" });
  #line = h("div", { class: "best-line", role: "group", "aria-label": "Best line" });
  #mistake = h("p", { class: "small slot", role: "status" });
  element = h("div", { class: "verdict-parts" }, this.#summary, this.#line, this.#mistake);
  #onPreview;
  #onPlay;

  /**
   * @param {(moves: Cell[]) => void} onPreview
   * @param {(moves: Cell[]) => void} onPlay
   */
  constructor(onPreview, onPlay) {
    this.#onPreview = onPreview;
    this.#onPlay = onPlay;
    this.#line.onpointerleave = () => onPreview([]);
  }

  /**
   * `mistake` tells of the move that was played here, if that is being pointed out.
   * @type {(state: Snapshot, analysis: Analysis | undefined, trouble: string, mistake: Child[] | null) => void}
   */
  show({ winner, current_turn: turn, position }, analysis, trouble, mistake) {
    const side = `${DEFAULT_SYMBOLS[turn]} to move`;
    let look = "pending";
    let figure = "…";
    let title = trouble ? "No analysis" : "Thinking";
    let basis = trouble || side;
    if (winner !== null) {
      look = "proven even";
      figure = ["½", "1–0", "0–1"][winner];
      basis = "The game is over";
      title = winner ? `${DEFAULT_SYMBOLS[winner]} has won` : "Drawn";
    } else if (analysis) {
      const mood = Math.abs(analysis.value) < 0.005 ? "even" : analysis.value > 0 ? "good" : "bad";
      look = `${analysis.exact ? "proven" : "estimated"} ${mood}`;
      figure = shortValue(analysis);
      title = inWords(analysis, turn);
      basis = trouble || `${analysis.exact ? "Proven" : "Estimate"} · ${side}`;
    }
    refill(this.#summary, [look, figure, title, basis], () => [
      h("span", { class: `value ${look}` }, figure),
      h("strong", {}, title),
      h("span", { class: "muted small" }, basis),
    ]);
    const line = analysis?.line.slice(0, MAX_LINE_PLIES) ?? [];
    const picks = analysis?.picks ?? [];
    refill(
      this.#line,
      [line, picks],
      () => line.length > 0 && [h("span", { class: "label" }, "Best"), ...this.#steps(line, picks)],
    );
    refill(this.#mistake, mistake && position, () => mistake);
  }

  /** @type {(line: Cell[], picks: number[]) => HTMLElement[]} */
  #steps(line, picks) {
    return line.map((cell, index) => {
      const moves = line.slice(0, index + 1);
      const preview = () => this.#onPreview(moves);
      const events = { onpointerenter: preview, onfocus: preview, onblur: () => this.#onPreview([]) };
      const text = actionText(cell, picks.includes(index));
      return h("button", { class: "quiet", ...events, onclick: () => this.#onPlay(moves) }, text);
    });
  }
}
