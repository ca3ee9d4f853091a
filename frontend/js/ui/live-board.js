import { Board } from "#js/board/board.js";
import { DEFAULT_SYMBOLS, actionAt, samePair, shortValue } from "#js/board/snapshot.js";
import { h } from "#js/lib/dom.js";
import { longValue } from "#js/lib/format.js";
import { usesKeyboard } from "#js/ui/modality.js";
import { announce, clearToast, toast } from "#js/ui/notices.js";
import { describeBoard, describeCell, whereItSends, whyNot } from "#js/ui/speech.js";

/** @import { Cell, Extras, Snapshot } from "#js/board/snapshot.js" */

/**
 * What pointing at a cell does: nothing, a legal move, or anything that the screen likes.
 * @typedef {"look" | "move" | "paint"} Mode
 */

/** @type {Record<string, Cell | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** A finger can miss a cell smaller than this. */
const MIN_TAP_PX = 26;

const HELP = "Arrow keys move, Enter plays, N goes to the next legal cell, and B reads the board.";

/** A board that takes mouse, touch and keyboard. */
export class LiveBoard {
  element = h("div", { class: "board-frame" });
  #board = new Board(this.element);
  #onPick;
  /** @type {Mode} */
  #mode = "look";
  /** @type {Extras} */
  #extras = {};
  /** @type {Cell | null} */
  #hover = null;
  /** @type {Cell | null} */
  #cursor = null;
  #byTouch = false;
  /** The index of the action that a first tap has shown, or -1. */
  #previewed = -1;
  #refusal = 0;

  /**
   * @param {(cell: Cell) => void} onPick
   * @param {{focusOnClick?: boolean}} [options] Without focus, the arrow keys stay the screen's own.
   */
  constructor(onPick, { focusOnClick = true } = {}) {
    this.#onPick = onPick;
    const { canvas } = this.#board;
    canvas.tabIndex = 0;
    canvas.setAttribute("role", "application");
    canvas.setAttribute("aria-label", `The board. ${HELP}`);
    canvas.onpointerdown = canvas.onpointermove = (event) => {
      this.#byTouch = event.pointerType === "touch";
      this.#point(this.#cellUnder(event), this.#cursor);
    };
    canvas.onpointerleave = canvas.onpointercancel = () => this.#point(null, this.#cursor);
    canvas.onmousedown = (event) => void (focusOnClick || event.preventDefault());
    canvas.onclick = (event) => this.#click(this.#cellUnder(event));
    canvas.onkeydown = (event) => this.#press(event);
    // A cursor that nobody has asked for would look like a hint.
    canvas.onfocus = () => usesKeyboard() && this.#moveCursor(this.#home());
    canvas.onblur = () => this.#point(this.#hover, null);
  }

  /** @type {(snapshot: Snapshot, mode: Mode, extras?: Extras) => void} */
  show(snapshot, mode, extras = {}) {
    const isNew = mode !== this.#mode || snapshot.position !== this.#board.snapshot?.position;
    if (isNew && this.#previewed >= 0) this.#cursor = null;
    if (isNew) this.#previewed = -1;
    this.#mode = mode;
    this.#extras = extras;
    this.#board.show(snapshot, extras);
    const within = (/** @type {Cell | null} */ cell) =>
      cell && snapshot.board[cell[1]]?.[cell[0]] !== undefined ? cell : null;
    let cursor = within(this.#cursor);
    // The keyboard's cursor follows play into the forced board.
    if (cursor && isNew && mode === "move" && snapshot.active_macro && actionAt(snapshot, cursor) < 0) {
      cursor = this.#home();
      announce(this.#describe(cursor));
    }
    this.#point(within(this.#hover), cursor);
  }

  focus() {
    this.#board.canvas.focus({ preventScroll: true });
  }

  /** @param {MouseEvent} event */
  #cellUnder({ clientX, clientY }) {
    const { left, top } = this.#board.canvas.getBoundingClientRect();
    return this.#board.geometry?.cellAt(clientX - left, clientY - top) ?? null;
  }

  /** @type {(hover: Cell | null, cursor: Cell | null) => void} */
  #point(hover, cursor) {
    this.#hover = hover;
    this.#cursor = cursor;
    const { snapshot, canvas } = this.#board;
    const moving = this.#mode === "move";
    const live = hover && snapshot && (this.#mode === "paint" || (moving && actionAt(snapshot, hover) >= 0));
    canvas.classList.toggle("pointing", Boolean(live));
    this.#board.point({ hover, cursor, preview: moving });
  }

  /** @returns {Cell} */
  #home() {
    const { valid_actions: actions = [], board = [[0]] } = this.#board.snapshot ?? {};
    return actions[Math.floor(actions.length / 2)] ?? [board[0].length >> 1, board.length >> 1];
  }

  /** @param {Cell} cell */
  #describe(cell) {
    const { snapshot } = this.#board;
    const worth = this.#extras.values?.find(({ move }) => samePair(move, cell));
    const text = snapshot ? describeCell(snapshot, cell, this.#extras.symbols ?? DEFAULT_SYMBOLS) : "";
    return worth ? `${text} ${longValue(worth)}.` : text;
  }

  /** @param {Cell} cell */
  #moveCursor(cell) {
    this.#point(null, cell);
    if (this.#board.snapshot) announce(this.#describe(cell));
  }

  /** @param {Cell | null} cell */
  #click(cell) {
    if (!cell) return;
    const { snapshot, geometry } = this.#board;
    // A finger cannot hover, so a first tap shows what the move would do.
    const needsPreview = this.#byTouch && (snapshot?.macro_board || (geometry?.cell ?? 0) < MIN_TAP_PX);
    const action = snapshot && this.#mode === "move" ? actionAt(snapshot, cell) : -1;
    if (snapshot && needsPreview && action >= 0 && action !== this.#previewed) {
      this.#point(null, cell);
      this.#previewed = action;
      const worth = this.#extras.values?.find(({ move }) => samePair(move, cell));
      const what = snapshot.phase === "send" ? "it again to pick it" : `${cell.join(",")} again to play it`;
      const again = `Tap ${what}${worth ? ` (${shortValue(worth)})` : ""}.`;
      return toast(`${whereItSends(snapshot, cell)} ${again}`.trim());
    }
    if (this.#previewed >= 0) clearToast();
    this.#previewed = -1;
    this.#point(this.#byTouch ? null : cell, null);
    this.#pick(cell);
  }

  /** @param {Cell} cell */
  #pick(cell) {
    const { snapshot } = this.#board;
    if (!snapshot || this.#mode === "look") return;
    const action = this.#mode === "paint" ? cell : snapshot.valid_actions[actionAt(snapshot, cell)];
    if (action) return this.#onPick(action);
    toast(whyNot(snapshot, cell));
    this.#board.show(snapshot, { ...this.#extras, refused: cell });
    clearTimeout(this.#refusal);
    this.#refusal = setTimeout(() => this.#board.show(this.#board.snapshot ?? snapshot, this.#extras), 600);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { snapshot } = this.#board;
    if (!snapshot || event.altKey || event.ctrlKey || event.metaKey) return;
    const { board, valid_actions: actions } = snapshot;
    const cursor = this.#cursor;
    const step = ARROWS[event.key];
    const letter = event.key.toLowerCase();
    if (step && cursor) {
      const x = cursor[0] + step[0];
      const y = cursor[1] + step[1];
      if (board[y]?.[x] !== undefined) this.#moveCursor([x, y]);
    } else if (step || letter === "enter" || letter === " ") {
      if (!cursor) this.#moveCursor(this.#home());
      else if (!event.repeat) this.#pick(cursor);
    } else if (letter === "n" && actions.length) {
      const after = cursor && actions.find(([x, y]) => y > cursor[1] || (y === cursor[1] && x > cursor[0]));
      this.#moveCursor(after ?? actions[0]);
    } else if (letter === "b") {
      announce(describeBoard(snapshot, this.#extras.symbols ?? DEFAULT_SYMBOLS));
    } else return;
    event.preventDefault();
  }
}
