/** @import { Box } from "#js/board/geometry.js" */

/** @typedef {{alpha?: number, width?: number, dash?: number[], inset?: number, radius?: number}} Stroke */

/** The custom properties of base.css that the board is drawn in. */
export const INKS = /** @type {const} */ ([
  "p1",
  "p2",
  "text",
  "muted",
  "tile",
  "tile-line",
  "playable",
  "playable-edge",
  "good",
  "bad",
]);

/** @typedef {typeof INKS[number]} Ink */

/** The shapes that the board is made of. */
export class Pen {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Record<string, string>} palette A colour for each of `INKS`.
   * @param {string} font
   */
  constructor(context, palette, font) {
    this.context = context;
    this.palette = palette;
    this.font = font;
  }

  /**
   * Strokes what `trace` draws if `style` gives a width, and otherwise fills it.
   * @type {(ink: Ink, style: Stroke, trace: (context: CanvasRenderingContext2D) => void) => void}
   */
  shape(ink, { alpha = 1, width = 0, dash = [] }, trace) {
    const context = this.context;
    context.globalAlpha = alpha;
    context.fillStyle = context.strokeStyle = this.palette[ink];
    context.lineCap = context.lineJoin = "round";
    context.lineWidth = width;
    context.setLineDash(dash);
    context.beginPath();
    trace(context);
    if (width) context.stroke();
    else context.fill();
  }

  /** @type {(box: Box, ink: Ink, style: Stroke) => void} */
  box({ x, y, width, height }, ink, style) {
    const { inset = 0, radius = 0 } = style;
    this.shape(ink, style, (path) =>
      path.roundRect(x + inset, y + inset, width - 2 * inset, height - 2 * inset, radius),
    );
  }

  /** @type {(segments: number[][], ink: Ink, style: Stroke) => void} */
  lines(segments, ink, style) {
    this.shape(ink, style, (path) => {
      for (const [fromX, fromY, toX, toY] of segments) {
        path.moveTo(fromX, fromY);
        path.lineTo(toX, toY);
      }
    });
  }

  /** @type {(centre: number[], radius: number, ink: Ink, style?: Stroke, share?: number) => void} */
  circle([x, y], radius, ink, style = {}, share = 1) {
    this.shape(ink, style, (path) => path.arc(x, y, radius, -Math.PI / 2, (share * 2 - 0.5) * Math.PI));
  }

  /**
   * Centres text by its ink, which a baseline does not do for emoji and lower case.
   * @type {(text: string, centre: number[], size: number, ink: Ink,
   *   style?: {alpha?: number, weight?: string, fit?: number}) => void}
   */
  text(text, [x, y], size, ink, { alpha = 1, weight = "700", fit } = {}) {
    const context = this.context;
    context.globalAlpha = alpha;
    context.fillStyle = this.palette[ink];
    context.textAlign = "center";
    context.font = `${weight} ${size}px ${this.font}`;
    // Numbers are all measured alike, so that a row of them shares a baseline.
    const sample = /\d/.test(text) ? "0" : text;
    const { actualBoundingBoxAscent: above, actualBoundingBoxDescent: below } = context.measureText(sample);
    context.fillText(text, x, y + (above - below) / 2, fit);
  }

  /**
   * A player's symbol, or `=`, in a square of side `size`. `progress` below 1 shows it part drawn.
   * @type {(symbol: string, centre: number[], size: number, ink: Ink, alpha?: number, progress?: number) => void}
   */
  symbol(symbol, [x, y], size, ink, alpha = 1, progress = 1) {
    const style = { alpha, width: Math.max(1.75, size * 0.115) };
    const arm = size * 0.225;
    if (symbol === "X") {
      const first = Math.min(1, progress * 2);
      const second = progress * 2 - 1;
      const strokes = [[x - arm, y - arm, x - arm + 2 * arm * first, y - arm + 2 * arm * first]];
      if (second > 0)
        strokes.push([x + arm, y - arm, x + arm - 2 * arm * second, y - arm + 2 * arm * second]);
      this.lines(strokes, ink, style);
    } else if (symbol === "O") {
      this.circle([x, y], size * 0.25, ink, style, progress);
    } else if (symbol === "=") {
      const bars = [-0.55, 0.55].map((side) => [x - arm, y + side * arm, x + arm, y + side * arm]);
      this.lines(bars, ink, style);
    } else {
      this.text(symbol, [x, y], size * (0.4 + 0.22 * progress), ink, { alpha, fit: size * 0.86 });
    }
  }
}
