import { samePair } from "#js/board/snapshot.js";

/** @import { Cell, Snapshot } from "#js/board/snapshot.js" */

/**
 * A game's positions, one variation on them, and a cursor on the one that is being looked at. Every position is
 * supplied from outside; the move that led to one is its `last_move`.
 */
export class GameTree {
  /** @type {{from: number, states: Snapshot[]} | null} What was tried in place of the move after `from`. */
  variation = null;
  /** How many moves lead to the cursor. */
  ply = 0;
  /** Whether stepping forward takes the variation, and not the game. */
  followsVariation = false;
  #positionAfter;

  /**
   * @param {Snapshot[]} main The start, then the position after each move.
   * @param {object} [options]
   * @param {boolean} [options.isOpen] Whether a move at the end extends the game itself.
   * @param {(from: Snapshot, move: Cell | string) => Promise<Snapshot>} [options.positionAfter] Without this, no
   *   other move can be tried.
   */
  constructor(main, { isOpen = false, positionAfter } = {}) {
    this.main = main;
    this.isOpen = isOpen;
    this.#positionAfter = positionAfter;
  }

  /** The positions from the start to the end of the variation, or of the game if there is none. */
  get variationLine() {
    const { main, variation } = this;
    return variation ? [...main.slice(0, variation.from + 1), ...variation.states] : main;
  }

  /** The positions that the cursor steps through. */
  get line() {
    return this.followsVariation ? this.variationLine : this.main;
  }

  /** Whether the cursor is on a position that the game does not have. */
  get isInVariation() {
    return this.mainPly < this.ply;
  }

  get current() {
    return this.line[this.ply];
  }

  /** The last ply that the cursor shares with the game. */
  get mainPly() {
    return this.followsVariation && this.variation ? Math.min(this.variation.from, this.ply) : this.ply;
  }

  /** The moves tried, up to the cursor. */
  get tried() {
    return movesOf(this.line.slice(this.mainPly, this.ply + 1));
  }

  /** @param {number} ply */
  go(ply) {
    this.ply = Math.max(0, Math.min(ply, this.line.length - 1));
  }

  /**
   * Goes to a position of the game or of the variation, and follows that from there on.
   * @type {(ply: number, inVariation?: boolean) => void}
   */
  jump(ply, inVariation = false) {
    this.followsVariation = inVariation;
    this.go(ply);
  }

  /**
   * Plays a move from the cursor. It is dropped, and this gives false, if the cursor moves meanwhile.
   * @param {Cell | string} move
   */
  async play(move) {
    const { current, ply } = this;
    const continues = (/** @type {Snapshot[]} */ line) =>
      typeof move !== "string" && line[ply] === current && samePair(line[ply + 1]?.last_move, move);
    const known = [this.line, this.main, this.variationLine].find(continues);
    if (known) {
      this.followsVariation = known !== this.main;
    } else {
      const next = await this.#positionAfter?.(current, move);
      if (!next || this.current !== current) return false;
      const from = this.mainPly;
      const extendsGame = this.isOpen && current === this.main.at(-1);
      if (extendsGame) this.main.push(next);
      else this.variation = { from, states: [...this.line.slice(from + 1, ply + 1), next] };
      this.followsVariation = !extendsGame;
    }
    this.ply = ply + 1;
    return true;
  }
}

/** @type {(states: Snapshot[]) => Cell[]} */
export const movesOf = (states) => states.slice(1).map((state) => /** @type {Cell} */ (state.last_move));
