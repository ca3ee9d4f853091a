// Draws the position itself: boards, marks, the last move and the winning line.

import { boardOf, lastMarked, samePair } from "#js/board/snapshot.js";

/** @import { Box, Geometry } from "#js/board/geometry.js" */
/** @import { Ink, Pen } from "#js/board/pen.js" */
/** @import { Cell, Player, SmallBoard, Snapshot, Symbols } from "#js/board/snapshot.js" */

/**
 * One frame. `progress` runs from 0 to 1 while the last move is being drawn in.
 * @typedef {{pen: Pen, geometry: Geometry, snapshot: Snapshot, symbols: Symbols, progress: number,
 *   seeThrough?: boolean}} Frame
 */

const DRAWN = 3;

/** @type {(owner: number) => Ink} */
export const inkOf = (owner) => (owner === 1 ? "p1" : owner === 2 ? "p2" : "muted");

/** @param {Frame} frame */
export function drawPosition(frame) {
  const { geometry, snapshot } = frame;
  const closed = snapshot.macro_board;
  drawCoordinates(frame);
  if (closed)
    closed.forEach((owners, row) => owners.forEach((_, column) => drawSmallBoard(frame, [row, column])));
  else drawTile(frame, geometry.box([0, 0], geometry.columns, geometry.rows), "tile");
  drawMarks(frame);
  closed?.forEach((owners, row) => owners.forEach((owner, column) => drawOwner(frame, [row, column], owner)));
  drawWinningLine(frame);
}

/** @param {Frame} frame */
function drawCoordinates({ pen, geometry }) {
  const { margin, left, top, cell } = geometry;
  const size = Math.min(Math.max(9, margin * 0.52), cell * 0.55);
  const style = { weight: "500" };
  for (let x = 0; x < geometry.columns; x++) {
    pen.text(String(x), [geometry.centre([x, 0])[0], top - margin * 0.62], size, "muted", style);
  }
  for (let y = 0; y < geometry.rows; y++) {
    pen.text(String(y), [left - margin * 0.6, geometry.centre([0, y])[1]], size, "muted", style);
  }
}

/** @type {(frame: Frame, box: Box, ink: Ink) => void} */
function drawTile({ pen, geometry: { cell, radius, size } }, box, ink) {
  const { x, y, width, height } = box;
  const inset = Math.min(cell * 0.16, size * 0.03);
  const rules = [];
  for (let at = cell; at < width - 1; at += cell) rules.push([x + at, y + inset, x + at, y + height - inset]);
  for (let at = cell; at < height - 1; at += cell) rules.push([x + inset, y + at, x + width - inset, y + at]);
  pen.box(box, ink, { radius });
  pen.box(box, "tile-line", { radius, width: 1 });
  const thickness = { width: Math.max(1, cell * 0.02) };
  if (ink === "playable") pen.lines(rules, "playable-edge", { ...thickness, alpha: 0.4 });
  else pen.lines(rules, "tile-line", thickness);
}

/** @type {(frame: Frame, board: SmallBoard) => void} */
function drawSmallBoard(frame, board) {
  const { pen, geometry, snapshot } = frame;
  const box = geometry.boardBox(board);
  const radius = geometry.radius;
  const owner = snapshot.macro_board?.[board[0]][board[1]];
  const playable = snapshot.valid_actions.some((cell) => samePair(boardOf(cell), board));
  if (owner) {
    pen.box(box, "tile", { radius });
    pen.box(box, inkOf(owner), { radius, alpha: 0.13 });
    return;
  }
  drawTile(frame, box, playable ? "playable" : "tile");
  if (!playable) return;
  const width = Math.max(2, geometry.size * (snapshot.active_macro ? 0.0065 : 0.004));
  const dash = snapshot.phase === "send" ? [width * 3, width * 3] : [];
  pen.box(box, "playable-edge", { radius, width, dash });
}

/** @param {Frame} frame */
function drawMarks(frame) {
  const { pen, geometry, snapshot, progress } = frame;
  const last = lastMarked(snapshot);
  snapshot.board.forEach((marks, y) =>
    marks.forEach((owner, x) => {
      if (!owner) return;
      const cell = /** @type {Cell} */ ([x, y]);
      const [row, column] = boardOf(cell);
      const isLast = samePair(cell, last);
      const vanishing = samePair(cell, snapshot.vanishing);
      const box = geometry.box(cell);
      const radius = Math.min(geometry.radius, geometry.cell * 0.16);
      const inset = geometry.cell * 0.07;
      const width = Math.min(3, Math.max(1.25, geometry.cell * 0.03));
      const covered = !frame.seeThrough && Boolean(snapshot.macro_board?.[row][column]);
      if (isLast) {
        pen.box(box, inkOf(owner), { radius, inset, alpha: covered ? 0.08 : 0.15 });
        pen.box(box, inkOf(owner), { radius, inset, width, alpha: covered ? 0.5 : 0.9 });
      }
      if (vanishing)
        pen.box(box, "muted", { radius, inset, width, alpha: 0.7, dash: [width * 2, width * 4] });
      const alpha = covered ? (isLast ? 0.45 : 0.16) : vanishing ? 0.28 : 1;
      drawMark(frame, cell, /** @type {Player} */ (owner), alpha, isLast ? progress : 1);
    }),
  );
}

/** @type {(frame: Frame, cell: Cell, owner: Player, alpha: number, progress?: number) => void} */
export function drawMark({ pen, geometry, snapshot, symbols }, cell, owner, alpha, progress = 1) {
  const [x, y] = geometry.centre(cell);
  const size = geometry.cell;
  const ink = inkOf(owner);
  const number = snapshot.numbers?.[cell[1]][cell[0]];
  if (!number) return pen.symbol(symbols[owner], [x, y], size, ink, alpha, progress);
  pen.text(String(number), [x, y], size * (0.36 + 0.14 * progress), ink, { alpha, fit: size * 0.7 });
  pen.symbol(symbols[owner], [x - size * 0.31, y - size * 0.31], size * 0.19, ink, alpha);
}

/** @type {(frame: Frame, board: SmallBoard, owner: number) => void} */
function drawOwner({ pen, geometry, snapshot, symbols, progress, seeThrough }, [row, column], owner) {
  if (!owner) return;
  const last = lastMarked(snapshot);
  const justClosed = last && samePair(boardOf(last), [row, column]);
  const symbol = owner === DRAWN ? "=" : symbols[/** @type {Player} */ (owner)];
  const centre = geometry.centre([column * 3 + 1, row * 3 + 1]);
  pen.symbol(
    symbol,
    centre,
    geometry.cell * 3.1,
    inkOf(owner),
    seeThrough ? 0.16 : 1,
    justClosed ? progress : 1,
  );
}

/** @param {Frame} frame */
function drawWinningLine({ pen, geometry, snapshot: { line, macro_board: nested }, progress }) {
  if (!line?.length) return;
  const [[fromX, fromY], [toX, toY]] = [line[0], line[line.length - 1]].map((cell) => geometry.centre(cell));
  const overshoot = (geometry.cell * (nested ? 1.1 : 0.36)) / Math.hypot(toX - fromX, toY - fromY);
  const at = (/** @type {number} */ share) => [fromX + (toX - fromX) * share, fromY + (toY - fromY) * share];
  const stroke = [[...at(-overshoot), ...at(-overshoot + (1 + 2 * overshoot) * progress)]];
  const width = Math.max(2.5, Math.min(geometry.size * 0.016, geometry.cell * 0.16));
  pen.lines(stroke, "tile", { width: width * 1.9, alpha: 0.9 });
  pen.lines(stroke, "text", { width });
}
