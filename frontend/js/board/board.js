// A canvas that draws a snapshot. This file and those it imports depend on nothing else in the page.

import { Geometry } from "#js/board/geometry.js";
import { drawCursor, drawExtras, drawIntent } from "#js/board/overlays.js";
import { INKS, Pen } from "#js/board/pen.js";
import { drawPosition } from "#js/board/position.js";
import { DEFAULT_SYMBOLS } from "#js/board/snapshot.js";

/** @import { Cell, Extras, Snapshot } from "#js/board/snapshot.js" */

const DRAW_IN_MS = 200;

export class Board {
  /** @type {Snapshot | null} */
  snapshot = null;
  /** @type {Extras} */
  #extras = {};
  /** @type {{hover?: Cell | null, cursor?: Cell | null, preview?: boolean}} */
  #pointer = {};
  /** @type {Pen | null} */
  #pen = null;
  #changedAt = -Infinity;
  #movedAt = -Infinity;
  #scheduled = false;

  /** @param {HTMLElement} parent The board fills its width, and is as high as it is wide. */
  constructor(parent) {
    this.canvas = parent.appendChild(document.createElement("canvas"));
    this.canvas.className = "board";
    this.canvas.setAttribute("role", "img");
    this.canvas.setAttribute("aria-label", "The board");
    const restyle = () => {
      this.#pen = null;
      this.#schedule();
    };
    new ResizeObserver(() => this.#draw()).observe(this.canvas);
    new MutationObserver(restyle).observe(document.documentElement, { attributeFilter: ["data-theme"] });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", restyle);
    this.#followDensity();
  }

  /**
   * Draws `snapshot` in the next frame, however often it is called before then.
   * @type {(snapshot: Snapshot, extras?: Extras) => void}
   */
  show(snapshot, extras = {}) {
    if (this.snapshot && this.snapshot.position !== snapshot.position) {
      const now = performance.now();
      // Moves that come faster than they can be drawn in appear whole.
      const hurried = now - this.#changedAt < DRAW_IN_MS;
      this.#movedAt = hurried || matchMedia("(prefers-reduced-motion: reduce)").matches ? -Infinity : now;
      this.#changedAt = now;
    }
    this.snapshot = snapshot;
    this.#extras = extras;
    this.#schedule();
  }

  /**
   * Sets the cell under the mouse and the keyboard's cursor. With `preview`, the move there is shown.
   * @param {{hover?: Cell | null, cursor?: Cell | null, preview?: boolean}} pointer
   */
  point(pointer) {
    this.#pointer = pointer;
    this.#schedule();
  }

  get geometry() {
    return this.snapshot && new Geometry(this.canvas.getBoundingClientRect().width, this.snapshot);
  }

  /** A window dragged to a projector changes its density but not its size. */
  #followDensity() {
    const changed = () => {
      this.#schedule();
      this.#followDensity();
    };
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", changed, { once: true });
  }

  #schedule() {
    if (this.#scheduled) return;
    this.#scheduled = true;
    requestAnimationFrame(() => {
      this.#scheduled = false;
      this.#draw();
    });
  }

  #makePen() {
    const { canvas } = this;
    // A custom property computes to its text; only a real property resolves it to a colour.
    const resolve = (/** @type {string} */ ink) => {
      canvas.style.color = `var(--${ink})`;
      return [ink, getComputedStyle(canvas).color];
    };
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    return new Pen(context, Object.fromEntries(INKS.map(resolve)), getComputedStyle(canvas).fontFamily);
  }

  #draw() {
    const { canvas, snapshot, geometry } = this;
    if (!snapshot || !geometry || geometry.cell < 2) return;
    const pen = (this.#pen ??= this.#makePen());
    const pixels = Math.round(geometry.size * devicePixelRatio);
    if (canvas.width !== pixels || canvas.height !== pixels) canvas.width = canvas.height = pixels;
    pen.context.setTransform(pixels / geometry.size, 0, 0, pixels / geometry.size, 0, 0);
    pen.context.clearRect(0, 0, geometry.size, geometry.size);

    const elapsed = Math.min(1, (performance.now() - this.#movedAt) / DRAW_IN_MS);
    const { symbols = DEFAULT_SYMBOLS, seeThrough } = this.#extras;
    const frame = { pen, geometry, snapshot, symbols, seeThrough, progress: 1 - (1 - elapsed) ** 2 };
    const { hover, cursor, preview } = this.#pointer;
    const pointed = hover ?? cursor;
    drawPosition(frame);
    if (pointed && preview) drawIntent(frame, pointed, !this.#extras.values?.length);
    drawExtras(frame, this.#extras);
    if (cursor) drawCursor(frame, cursor);
    if (elapsed < 1) this.#schedule();
  }
}
