/** @import { Cell, SmallBoard, Snapshot } from "../board/snapshot.js" */

const EMPTY = ".";

/**
 * A position being painted. It may be impossible: this only spells it in notation, for the server to judge.
 */
export class Draft {
  /** @type {string[][]} The text of each cell: a mark, a number or a dot. */
  cells = [];
  /** `X`, `O`, or empty to leave it to the marks. */
  side = "";
  /** `1` to `9`, `-` or `?`. */
  forced = "-";

  /** @param {Snapshot} empty The variant's empty board. */
  constructor(empty) {
    this.empty = empty;
    this.clear();
  }

  clear() {
    this.cells = this.empty.board.map((row) => row.map(() => EMPTY));
    this.side = "";
    this.forced = "-";
  }

  get notation() {
    const between = this.cells.flat().some((text) => text.length > 1) ? "," : "";
    const rows = this.cells.map((row) => row.join(between)).join("/");
    return `${rows};${this.side}${this.empty.macro_board ? `;${this.forced}` : ""}`.replace(/;$/, "");
  }

  /**
   * Takes what it can from notation, so that even an impossible position shows. Text of another shape
   * changes nothing.
   * @param {string} notation
   */
  read(notation) {
    const [rows, side = "", forced = ""] = notation.toUpperCase().split(";");
    const texts = rows.split("/").flatMap((row) => (row.includes(",") ? row.split(",") : [...row]));
    const width = this.cells[0].length;
    if (texts.length !== width * this.cells.length) return;
    const mark = this.empty.numbers ? /^[1-9]\d*$/ : /^[XO]$/;
    this.cells = this.cells.map((row, y) =>
      row.map((_, x) => mark.exec(texts[y * width + x].trim())?.[0] ?? EMPTY),
    );
    this.side = /^[XO]$/.exec(side.trim())?.[0] ?? "";
    this.forced = /^[1-9?]$/.exec(forced.trim())?.[0] ?? "-";
  }

  get highestNumber() {
    return Math.max(0, ...this.cells.flat().map((text) => Number(text) || 0));
  }

  /**
   * Writes on a cell, or wipes it if that is what it holds.
   * @param {Cell} cell
   * @param {string} brush A mark, a number, `erase`, or `turns` for the mark of the side to move.
   */
  paint([x, y], brush) {
    const count = (/** @type {string} */ mark) => this.cells.flat().filter((text) => text === mark).length;
    const held = this.cells[y][x];
    const onlyFills = brush === "turns" || Boolean(this.empty.numbers);
    const wipes = brush === "erase" || brush === held || (onlyFills && held !== EMPTY);
    const inTurn = this.side || (count("O") < count("X") ? "O" : "X");
    // A side that was right before a turn was taken is wrong after it.
    const passesTurn = this.side && brush === "turns" && !wipes;
    if (onlyFills) this.side = passesTurn ? (inTurn === "X" ? "O" : "X") : "";
    this.cells[y][x] = wipes ? EMPTY : brush === "turns" ? inTurn : brush;
  }

  /**
   * What to draw while the server has no position to give.
   * @returns {Snapshot}
   */
  sketch() {
    const numbers = this.empty.numbers && this.cells.map((row) => row.map((text) => Number(text) || 0));
    const owner = (/** @type {string} */ text) =>
      text === EMPTY ? 0 : text === "X" || Number(text) % 2 ? 1 : 2;
    const index = Number(this.forced) - 1;
    /** @type {SmallBoard | null} */
    const forced = index >= 0 ? [Math.floor(index / 3), index % 3] : null;
    return {
      ...this.empty,
      position: this.notation,
      board: this.cells.map((row) => row.map(owner)),
      numbers,
      active_macro: forced,
      valid_actions: forced ? [[forced[1] * 3, forced[0] * 3]] : [],
      sends_to: [],
    };
  }
}
