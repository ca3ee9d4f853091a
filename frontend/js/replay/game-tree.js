import { samePair } from "../board/snapshot.js";
import { api } from "../lib/api.js";

/** @import { Cell, Snapshot } from "../board/snapshot.js" */

/**
 * A game's positions, one variation on them, and the place that is being looked at. The server supplies
 * every position; the move that led to one is its `last_move`.
 */
export class GameTree {
  /** @type {{from: number, states: Snapshot[]} | null} What was tried in place of the move after `from`. */
  variation = null;
  /** How many moves lead to the place. */
  ply = 0;
  #open;

  /**
   * @param {Snapshot[]} main The start, then the position after each move.
   * @param {boolean} open Whether a move at the end extends the game itself.
   */
  constructor(main, open) {
    this.main = main;
    this.#open = open;
  }

  /** The positions from the start to the end of the variation, or of the game if there is none. */
  get line() {
    const { main, variation } = this;
    return variation ? [...main.slice(0, variation.from + 1), ...variation.states] : main;
  }

  get current() {
    return this.line[this.ply];
  }

  /** The last ply that the place shares with the game. */
  get mainPly() {
    return this.variation?.from ?? this.ply;
  }

  /** The moves tried, up to the place. */
  get tried() {
    return movesOf(this.line.slice(this.mainPly, this.ply + 1));
  }

  /**
   * Moves along the line. Stepping back out of a variation returns to the game.
   * @param {number} ply
   */
  go(ply) {
    this.ply = Math.max(0, Math.min(ply, this.line.length - 1));
    if (this.variation && this.ply <= this.variation.from) this.variation = null;
  }

  /** @param {number} ply */
  goInGame(ply) {
    this.variation = null;
    this.go(ply);
  }

  /**
   * Plays a move from the place. It is dropped, and this gives false, if the place changes meanwhile.
   * @param {Cell | string} move
   */
  async play(move) {
    const { current, ply } = this;
    const known = this.line[ply + 1];
    if (typeof move === "string" || !samePair(known?.last_move, move)) {
      const next = await api("position", {
        variant: current.variant,
        position: current.position,
        moves: String(move),
      });
      if (this.current !== current) return false;
      const from = this.mainPly;
      if (this.#open && !this.variation && !known) this.main.push(next);
      else this.variation = { from, states: [...this.line.slice(from + 1, ply + 1), next] };
    }
    this.ply = ply + 1;
    return true;
  }
}

/** @type {(states: Snapshot[]) => Cell[]} */
export const movesOf = (states) => states.slice(1).map((state) => /** @type {Cell} */ (state.last_move));
