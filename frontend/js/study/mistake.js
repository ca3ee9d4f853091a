import { h } from "../lib/dom.js";
import { actionName } from "../ui/speech.js";

/** @import { Snapshot } from "../board/snapshot.js" */
/** @import { Child } from "../lib/dom.js" */
/** @import { MoveReview } from "../lib/protocol.js" */

/** @param {MoveReview} review */
function prospect({ best: { outcome }, proven }) {
  if (outcome === "loss") return "would have held out longer";
  if (!proven) return "looks better";
  return outcome === "win" ? "would have won by force" : "would have held the draw";
}

/**
 * A move and the better one, as in "Move 6: Sam played 2,2, but 0,2 would have held the draw."
 * @type {(who: string, ply: number, before: Snapshot, review: MoveReview) => Child[]}
 */
export const mistakeWords = (who, ply, before, review) => [
  `Move ${ply + 1}: ${who} ${before.phase === "send" ? "picked" : "played"} `,
  h("strong", { class: "toned bad" }, actionName(before, review.played.move)),
  ", but ",
  h("strong", { class: "toned good" }, actionName(before, review.best.move)),
  ` ${prospect(review)}.`,
];

/** @param {MoveReview} review */
export const ringsOf = ({ best, played }) => ({ good: best.move, bad: played.move });
