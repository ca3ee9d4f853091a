// Turns the server's reviews of a game's moves into a curve with its blunders.

/** @import { Player, Snapshot, Value } from "../board/snapshot.js" */
/** @import { MoveReview } from "../lib/protocol.js" */

/**
 * A position's value for player 1. Of the move into it: whose it was, what it gave away, and whether it was a blunder.
 * @typedef {{value: number, exact: boolean, mover: Player, loss: number, blunder: boolean}} Point
 */

/** @type {(review: MoveReview, value: Value, blunder: boolean) => Point} */
const point = ({ current_turn: mover, best }, { value, exact }, blunder) => ({
  value: mover === 1 ? value : -value,
  exact,
  mover,
  loss: best.value - value,
  blunder,
});

/**
 * The first `given` moves are an opening, and nobody's blunders.
 * @type {(states: Snapshot[], given: number,
 *   reviewOf: (from: Snapshot, to: Snapshot) => MoveReview | undefined) => (Point | null)[]}
 */
export function curve(states, given, reviewOf) {
  const reviews = states.slice(1).map((to, ply) => reviewOf(states[ply], to));
  const start = reviews[0] ? point(reviews[0], reviews[0].best, false) : null;
  const later = reviews.map(
    (review, ply) => review && point(review, review.played, review.blunder && ply >= given),
  );
  return [start, ...later.map((known) => known ?? null)];
}

/**
 * The plies before the blunders of `side`, or of both sides, the costliest first.
 * @type {(points: (Point | null)[], side: Player | null) => number[]}
 */
export const blundersOf = (points, side) =>
  points
    .flatMap((point, ply) =>
      point?.blunder && point.mover === (side ?? point.mover) ? { ...point, ply } : [],
    )
    .sort((a, b) => b.loss - a.loss)
    .map(({ ply }) => ply - 1);
