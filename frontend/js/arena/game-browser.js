// The report's list of games, and the board that replays one.

import { Board } from "../../../frontend/js/board/board.js";
import { unpack } from "./unpack.js";

/** @import { Game } from "./unpack.js" */

const PAGE_SIZE = 200;
const PACE_MS = 450;

/** @type {Record<string, string>} */
const ENDINGS = {
  line: "with a line",
  count: "on small boards",
  full: "with no move left",
  move_limit: "at the move limit",
  timeout: "on time",
  illegal_moves: "by the other's illegal moves",
  disconnect: "by the other leaving",
  resign: "by resignation",
};

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const menu = (/** @type {string} */ id) => /** @type {HTMLSelectElement} */ (byId(id));

/** @type {{words: string[], games: Game[]}} */
const { words, games } = JSON.parse(byId("games").textContent ?? "");
const replayBoard = new Board(byId("board"));
const slider = /** @type {HTMLInputElement} */ (byId("ply"));

let matching = games;
let pageStart = 0;
let openingPlies = 0;
let timer = 0;
/** @type {ReturnType<typeof unpack>} */
let frames = [];

/** @param {Game} game */
function matches([[x, o], , winner, , , fault]) {
  const [player, opponent, result] = ["player", "opponent", "result"].map((id) => menu(id).value);
  const fits = (/** @type {string} */ wanted, /** @type {number} */ word) => !wanted || Number(wanted) === word;
  return [1, 2].some((seat) => {
    const outcome = winner === 0 ? "drawn" : winner === seat ? "won" : "lost";
    const [own, other] = seat === 1 ? [x, o] : [o, x];
    const resultFits = result === "fault" ? outcome === "lost" && fault : !result || result === outcome;
    return fits(player, own) && fits(opponent, other) && resultFits;
  });
}

/** @param {number} start */
function showPage(start) {
  pageStart = start;
  const page = matching.slice(start, start + PAGE_SIZE);
  const label = (/** @type {Game} */ [[x, o, , reason], , winner, , , fault]) =>
    `${words[x]} ${["½–½", "1–0", "0–1"][winner]} ${words[o]}${fault ? ` (${words[reason]})` : ""}`;
  menu("game").replaceChildren(...page.map((game) => new Option(label(game))));
  menu("game").selectedIndex = 0;
  byId("count").textContent = page.length ? `${start + 1}–${start + page.length} of ${matching.length}` : "No games";
  byId("earlier").toggleAttribute("disabled", start === 0);
  byId("later").toggleAttribute("disabled", start + PAGE_SIZE >= matching.length);
  showGame();
}

function showGame() {
  const game = matching[pageStart + menu("game").selectedIndex];
  setPlaying(false);
  byId("viewer").hidden = !game;
  if (!game) return;
  const [[x, o, , reason, stem], rest, winner, opening, , fault] = game;
  frames = unpack(game, words);
  openingPlies = opening;
  byId("x").textContent = `${words[x]} (X)`;
  byId("o").textContent = `${words[o]} (O)`;
  const result = winner ? `${words[winner === 1 ? x : o]} won` : "Drawn";
  const blame = fault && ` ${words[winner === 1 ? o : x]}: ${fault}`;
  const ending = ENDINGS[words[reason]] ?? words[reason];
  byId("outcome").textContent = `Game ${words[stem]}${rest}. ${result} ${ending}.${blame}`;
  slider.max = String(frames.length - 1);
  showPly(frames.length - 1);
}

/** @param {number} wanted */
function showPly(wanted) {
  const last = frames.length - 1;
  const ply = Math.max(0, Math.min(last, wanted));
  const { snapshot, ms } = frames[ply];
  slider.valueAsNumber = ply;
  replayBoard.show(snapshot);
  const how = ply <= openingPlies ? "from the opening" : `in ${ms} ms`;
  const mover = frames[ply - 1]?.snapshot.current_turn === 1 ? "X" : "O";
  byId("step").textContent = ply ? `Move ${ply} of ${last}: ${mover} at ${snapshot.last_move}, ${how}` : "The start";
  if (ply === last) setPlaying(false);
}

/** @param {boolean} playing */
function setPlaying(playing) {
  clearInterval(timer);
  if (playing && slider.value === slider.max) showPly(0);
  timer = playing ? setInterval(() => showPly(slider.valueAsNumber + 1), PACE_MS) : 0;
  byId("play").textContent = playing ? "Pause" : "Play";
}

/** @param {number} plies */
function stepBy(plies) {
  setPlaying(false);
  if (!byId("viewer").hidden) showPly(slider.valueAsNumber + plies);
}

const players = [...new Set(games.flatMap(([[x, o]]) => [x, o]))].sort((a, b) => words[a].localeCompare(words[b]));
for (const id of ["player", "opponent"]) menu(id).append(...players.map((word) => new Option(words[word], `${word}`)));
for (const id of ["player", "opponent", "result"]) {
  menu(id).addEventListener("change", () => {
    matching = games.filter(matches);
    showPage(0);
  });
}
menu("game").addEventListener("change", showGame);
menu("game").addEventListener("keydown", (event) => {
  const plies = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!plies) return;
  event.preventDefault();
  stepBy(plies);
});
slider.addEventListener("input", () => stepBy(0));
byId("back").addEventListener("click", () => stepBy(-1));
byId("forward").addEventListener("click", () => stepBy(1));
byId("play").addEventListener("click", () => setPlaying(!timer));
byId("earlier").addEventListener("click", () => showPage(pageStart - PAGE_SIZE));
byId("later").addEventListener("click", () => showPage(pageStart + PAGE_SIZE));
showPage(0);
