// Turns the analyses of a game's positions into a curve, and finds the moves that threw value away.

import { samePair } from "../board/snapshot.js";

/** @import { Snapshot } from "../board/snapshot.js" */
/** @import { Analysis } from "../lib/protocol.js" */

/**
 * A position's value for player 1, and whether the move into it was a blunder.
 * @typedef {{value: number, exact: boolean, blunder: boolean}} Point
 */

/** The loss that makes a blunder. A proven win that becomes a proven draw loses 1. */
const BLUNDER = 0.3;

/** @type {(states: Snapshot[], analysisOf: (state: Snapshot) => Analysis | undefined) => (Point | null)[]} */
export function review(states, analysisOf) {
  const sign = (/** @type {number} */ player) => [0, 1, -1][player];
  const values = states.map((state) => {
    if (state.winner !== null) return { value: sign(state.winner), exact: true };
    const analysis = analysisOf(state);
    return analysis && { value: analysis.value * sign(state.current_turn), exact: analysis.exact };
  });
  return values.map((after, ply) => {
    const before = values[ply - 1];
    if (!after || !before) return after ? { ...after, blunder: false } : null;
    const lost = (before.value - after.value) * sign(states[ply - 1].current_turn);
    // When the engine's own choice turns out badly, it is the estimate that was wrong, not the move.
    const advised = samePair(analysisOf(states[ply - 1])?.move, states[ply].last_move);
    return { ...after, blunder: lost >= BLUNDER && !advised };
  });
}
