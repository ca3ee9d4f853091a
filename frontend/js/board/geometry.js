/** @import { Cell, SmallBoard } from "#js/board/snapshot.js" */

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/** Where each cell lies on a square canvas, in CSS pixels. */
export class Geometry {
  /**
   * @param {number} size The canvas's side.
   * @param {{board: number[][], macro_board: unknown}} snapshot
   */
  constructor(size, { board, macro_board: nested }) {
    this.size = size;
    this.rows = board.length;
    this.columns = board[0].length;
    /** The strip that holds the coordinates, along the top and the left. */
    this.margin = Math.max(13, size * 0.032);
    this.gap = nested ? size * 0.018 : 0;
    const room = size - this.margin - Math.max(3, size * 0.008);
    this.cell = (room - 2 * this.gap) / Math.max(this.rows, this.columns);
    this.radius = Math.min(size * 0.02, this.cell * 0.3);
    this.left = this.margin + (room - 2 * this.gap - this.columns * this.cell) / 2;
    this.top = this.margin + (room - 2 * this.gap - this.rows * this.cell) / 2;
  }

  /** @type {(cell: Cell, columns?: number, rows?: number) => Box} */
  box([x, y], columns = 1, rows = 1) {
    const offset = (/** @type {number} */ index) => index * this.cell + Math.floor(index / 3) * this.gap;
    const width = columns * this.cell;
    const height = rows * this.cell;
    return { x: this.left + offset(x), y: this.top + offset(y), width, height };
  }

  /** @param {SmallBoard} board */
  boardBox([row, column]) {
    return this.box([column * 3, row * 3], 3, 3);
  }

  /** @type {(cell: Cell) => [number, number]} */
  centre(cell) {
    const { x, y } = this.box(cell);
    return [x + this.cell / 2, y + this.cell / 2];
  }

  /** @type {(left: number, top: number) => Cell | null} */
  cellAt(left, top) {
    /** @type {(offset: number, count: number) => number} */
    const index = (offset, count) => {
      const group = Math.floor(offset / (3 * this.cell + this.gap));
      const within = Math.floor((offset - group * (3 * this.cell + this.gap)) / this.cell);
      return offset >= 0 && within < 3 && group * 3 + within < count ? group * 3 + within : -1;
    };
    const x = index(left - this.left, this.columns);
    const y = index(top - this.top, this.rows);
    return x < 0 || y < 0 ? null : [x, y];
  }
}
