// Turns the server's reviews of a game's moves into a curve with its blunders.

/** @import { Snapshot, Value } from "../board/snapshot.js" */
/** @import { MoveReview } from "../lib/protocol.js" */

/**
 * A position's value for player 1, and whether the move into it was a blunder.
 * @typedef {{value: number, exact: boolean, blunder: boolean}} Point
 */

/** @type {(review: MoveReview, value: Value, blunder: boolean) => Point} */
const point = ({ current_turn: mover }, { value, exact }, blunder) => ({
  value: mover === 1 ? value : -value,
  exact,
  blunder,
});

/** @type {(states: Snapshot[], reviewOf: (from: Snapshot, to: Snapshot) => MoveReview | undefined) => (Point | null)[]} */
export function curve(states, reviewOf) {
  const reviews = states.slice(1).map((to, ply) => reviewOf(states[ply], to));
  const start = reviews[0] ? point(reviews[0], reviews[0].best, false) : null;
  return [start, ...reviews.map((review) => (review ? point(review, review.played, review.blunder) : null))];
}
