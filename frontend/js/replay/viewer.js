// The one replay viewer, of the page, the arena's live standings and its reports. It is given its positions,
// and asks no server for any.

import { DEFAULT_SYMBOLS } from "#js/board/snapshot.js";
import { h, isShortcut } from "#js/lib/dom.js";
import { LiveBoard } from "#js/ui/live-board.js";
import { announce } from "#js/ui/notices.js";
import { describeLastMove } from "#js/ui/speech.js";
import { GameTree } from "#js/replay/game-tree.js";
import { MoveList } from "#js/replay/move-list.js";
import { RemarksPanel } from "#js/replay/remarks.js";
import { Stepper } from "#js/replay/stepper.js";

/** @import { Cell, Extras } from "#js/board/snapshot.js" */
/** @import { MoveFacts } from "#js/replay/move-list.js" */

/** @type {Record<string, number | undefined>} How many plies each key steps. */
const STEP_KEYS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

/** A board, with the controls and the move list that step through a game on it. */
export class ReplayViewer {
  #tree = new GameTree([]);
  /** @type {MoveFacts} */
  #facts = {};
  #remarksPanel = new RemarksPanel();
  #board;
  #stepper = new Stepper((ply) => {
    this.#tree.go(ply);
    this.moved();
  });
  #moves = new MoveList((ply, inVariation) => {
    this.#tree.jump(ply, inVariation);
    this.moved();
  });
  #onSeek;
  #takesMoves;

  /**
   * @param {object} options
   * @param {() => void} options.onSeek Called when another position is to be shown. It must call `show`.
   * @param {(cell: Cell) => void} [options.onMove] Without this, the board is only to look at.
   */
  constructor({ onSeek, onMove }) {
    this.#onSeek = onSeek;
    this.#takesMoves = Boolean(onMove);
    this.#board = new LiveBoard(onMove ?? (() => {}), { focusOnClick: false });
    this.board = this.#board.element;
    const parts = [this.#moves, this.#stepper, this.#remarksPanel].map((part) => part.element);
    this.controls = h("div", { class: "replay-controls stack" }, parts);
  }

  /**
   * @param {GameTree} tree
   * @param {MoveFacts} [facts]
   */
  load(tree, facts = {}) {
    this.pause();
    this.#tree = tree;
    this.#facts = facts;
  }

  /**
   * Draws the position at the tree's cursor.
   * @param {object} [annotations]
   * @param {Extras} [annotations.extras]
   * @param {string[]} [annotations.marks] Indexed by ply.
   * @param {boolean} [annotations.looksAhead] Whether the next move is the one to point out, with its note.
   */
  show({ extras, marks = [], looksAhead = false } = {}) {
    const { current, ply, line } = this.#tree;
    const spotlight = looksAhead ? ply + 1 : null;
    this.#board.show(current, this.#takesMoves && current.valid_actions.length ? "move" : "look", extras);
    this.#stepper.show(ply, line.length - 1);
    this.#moves.show(this.#tree, this.#facts, marks, spotlight);
    this.#remarksPanel.show(this.#tree, this.#facts, spotlight);
  }

  /** Call this after moving the tree's cursor. */
  moved() {
    const { ply, current } = this.#tree;
    announce(ply ? `Move ${ply}: ${describeLastMove(current, DEFAULT_SYMBOLS)}` : "The start.");
    this.#onSeek();
  }

  /** @param {number} plies */
  step(plies) {
    this.#stepper.step(plies);
  }

  pause() {
    this.#stepper.pause();
  }

  /**
   * Lets the arrow keys, Home and End step through the game while the focus is in `scope`.
   * @type {(scope: EventTarget, signal?: AbortSignal) => void}
   */
  listenForKeys(scope, signal) {
    const press = (/** @type {Event} */ event) => {
      const plies = event instanceof KeyboardEvent && isShortcut(event) && STEP_KEYS[event.key];
      if (!plies) return;
      event.preventDefault();
      this.step(plies);
    };
    scope.addEventListener("keydown", press, { signal });
  }
}
