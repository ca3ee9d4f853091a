// Draws what lies over the position: values, a planned line, a refusal, and what a move would do.

import { drawMark, inkOf } from "#js/board/position.js";
import { actionAt, boardOf, samePair, shortValue } from "#js/board/snapshot.js";

/** @import { Frame } from "#js/board/position.js" */
/** @import { Cell, Extras, SmallBoard, Value } from "#js/board/snapshot.js" */

/** Below this many pixels a cell has room for one character of a value. */
const SMALL_CELL = 24;
const CROWD = 25;
const LEADERS = 8;

/** @type {(frame: Frame, extras: Extras) => void} */
export function drawExtras(frame, { values = [], best, plan = [], refused, rings }) {
  if (plan.length) drawPlan(frame, plan);
  else if (values.length) drawValues(frame, values, best);
  else if (frame.snapshot.phase === "send")
    for (const cell of frame.snapshot.valid_actions) drawTarget(frame, cell);
  for (const cell of [refused, rings?.bad]) if (cell) drawRefused(frame, cell);
  if (rings?.good) drawRecommended(frame, rings.good);
}

/** @type {(frame: Frame, cell: Cell) => void} */
function drawRecommended({ pen, geometry }, cell) {
  const [x, y] = geometry.centre(cell);
  const radius = geometry.cell * 0.42;
  const point = (/** @type {number[]} */ [dx, dy]) => [x + dx * radius, y + dy * radius];
  const [left, bottom, right] = [
    [-0.45, 0.05],
    [-0.1, 0.4],
    [0.5, -0.35],
  ].map(point);
  pen.circle([x, y], radius, "good");
  pen.lines(
    [
      [...left, ...bottom],
      [...bottom, ...right],
    ],
    "tile",
    { width: Math.max(1.5, radius * 0.2) },
  );
}

/**
 * On a crowded board only the leading moves stand out, or the marks would be lost among the values.
 * @type {(frame: Frame, values: (Value & {move: Cell})[], best: Extras["best"]) => void}
 */
function drawValues(frame, values, best) {
  const ranked = [...values].sort((a, b) => b.value - a.value);
  const crowded = values.length > CROWD;
  for (const [rank, worth] of ranked.entries()) {
    const isBest = samePair(worth.move, best);
    if (crowded && rank >= LEADERS && !isBest) drawMinorValue(frame, worth);
    else drawValue(frame, worth, isBest);
  }
}

/** @type {(frame: Frame, worth: Value & {move: Cell}) => void} */
function drawMinorValue({ pen, geometry }, worth) {
  const small = geometry.cell < SMALL_CELL;
  const text = small ? shortValue(worth)[0] : shortValue(worth);
  const style = { weight: worth.exact ? "700" : "italic 500", fit: geometry.cell * 0.86 };
  pen.text(
    text,
    geometry.centre(worth.move),
    geometry.cell * (small ? 0.5 : 0.32),
    worth.exact ? moodOf(worth) : "muted",
    style,
  );
}

/** @param {Value} worth */
const moodOf = ({ value }) => (Math.abs(value) < 0.005 ? "muted" : value > 0 ? "good" : "bad");

/**
 * A proven value is a solid square, and an estimate a pale disc in italics.
 * @type {(frame: Frame, worth: Value & {move: Cell}, isBest: boolean) => void}
 */
function drawValue({ pen, geometry, snapshot }, worth, isBest) {
  const centre = geometry.centre(worth.move);
  const box = geometry.box(worth.move);
  const side = Math.min(geometry.cell * 0.8, geometry.size * 0.17);
  const square = { inset: (geometry.cell - side) / 2, radius: side * 0.18 };
  const ink = moodOf(worth);
  const small = geometry.cell < SMALL_CELL;
  const text = small ? shortValue(worth)[0] : shortValue(worth);
  const size = side * (small ? 0.7 : 0.4);
  if (worth.exact) {
    pen.box(box, ink, square);
    pen.text(text, centre, size, "tile", { fit: side * 0.88 });
  } else {
    // A pick's value may lie on top of a mark.
    if (snapshot.phase === "send") pen.circle(centre, side / 2, "tile");
    pen.circle(centre, side / 2, ink, { alpha: 0.1 + 0.4 * Math.abs(worth.value) });
    pen.text(text, centre, size, "text", { weight: `italic ${isBest ? 700 : 400}`, fit: side * 0.88 });
  }
  if (!isBest) return;
  const width = Math.max(2, side * 0.06);
  if (worth.exact)
    pen.box(box, "text", { inset: square.inset - width, radius: square.radius + width, width });
  else pen.circle(centre, side / 2 + width / 2, "text", { width });
}

/** @type {(frame: Frame, plan: Cell[]) => void} */
function drawPlan({ pen, geometry, snapshot: { variant, current_turn: turn } }, plan) {
  // Where a player may act twice running, the order alone does not tell whose a move is.
  const ink = (/** @type {number} */ index) =>
    variant === "ultimate-sender" ? "muted" : inkOf(index % 2 ? 3 - turn : turn);
  const radius = Math.min(geometry.cell * 0.36, geometry.size * 0.06);
  // Backwards, so that where a cell is played twice the earlier number shows.
  for (const [index, cell] of [...plan.entries()].reverse()) {
    pen.circle(geometry.centre(cell), radius, ink(index));
    pen.text(String(index + 1), geometry.centre(cell), radius * 1.15, "tile");
  }
}

/** @type {(frame: Frame, cell: Cell) => void} */
function drawTarget({ pen, geometry, snapshot }, cell) {
  const [x, y] = geometry.centre(cell);
  const radius = geometry.cell * 0.22;
  const ink = inkOf(snapshot.current_turn);
  // On the corner of the centre cell, where it hides no mark.
  const left = x + geometry.cell / 2;
  const top = y - geometry.cell / 2;
  const arm = radius * 0.5;
  const width = Math.max(1.5, radius * 0.2);
  pen.circle([left, top], radius, ink);
  const arrow = [
    [-1, 0],
    [0.1, -0.9],
    [0.1, 0.9],
  ].map(([dx, dy]) => [left + dx * arm, top + dy * arm, left + arm, top]);
  pen.lines(arrow, "tile", { width });
}

/** @type {(frame: Frame, cell: Cell) => void} */
function drawRefused({ pen, geometry }, cell) {
  if (cell[0] >= geometry.columns || cell[1] >= geometry.rows) return;
  const [x, y] = geometry.centre(cell);
  const radius = geometry.cell * 0.38;
  const style = { width: Math.max(2, geometry.cell * 0.06) };
  const arm = radius * Math.SQRT1_2;
  pen.circle([x, y], radius, "tile", { alpha: 0.6 });
  pen.circle([x, y], radius, "bad", style);
  pen.lines([[x - arm, y - arm, x + arm, y + arm]], "bad", style);
}

/**
 * Shows the move under the pointer, and the board it sends the opponent to.
 * @type {(frame: Frame, cell: Cell, ghost: boolean) => void}
 */
export function drawIntent(frame, cell, ghost) {
  const { pen, geometry, snapshot } = frame;
  const index = actionAt(snapshot, cell);
  if (index < 0) return;
  const picking = snapshot.phase === "send";
  if (ghost && !picking) drawMark(frame, cell, snapshot.current_turn, 0.45);
  const target = picking ? boardOf(cell) : snapshot.sends_to[index];
  const ink = inkOf(3 - snapshot.current_turn);
  const width = Math.max(2.5, geometry.size * 0.006);
  const style = { radius: geometry.radius * 0.6, inset: width * 1.6 };
  /** @param {SmallBoard} board */
  const outline = (board) =>
    pen.box(geometry.boardBox(board), ink, { ...style, width, dash: [width * 2, width * 2.5] });
  if (target) {
    outline(target);
  } else {
    // No one board is forced, so any that is open may be next.
    snapshot.macro_board?.forEach((owners, row) =>
      owners.forEach((owner, column) => owner || outline([row, column])),
    );
  }
}

/** @type {(frame: Frame, cell: Cell) => void} */
export function drawCursor({ pen, geometry }, cell) {
  const style = { radius: Math.min(geometry.radius, geometry.cell * 0.16), inset: 1.5, width: 3 };
  pen.box(geometry.box(cell), "text", style);
}
