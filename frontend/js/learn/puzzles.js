// The puzzles. Each comes with its proven line, and the engine refutes any other move.

import { DEFAULT_SYMBOLS, samePair } from "../board/snapshot.js";
import { Feed } from "../data/feed.js";
import { get, search } from "../data/requests.js";
import { ApiError, latestOnly, sleep } from "../lib/api.js";
import { fill, h, setTitle } from "../lib/dom.js";
import { pluralize } from "../lib/format.js";
import { fullLink, link, movesText } from "../lib/links.js";
import { browserStore } from "../lib/storage.js";
import { movesOf } from "../replay/game-tree.js";
import { copy } from "../ui/copy.js";
import { iconButton } from "../ui/icons.js";
import { LiveBoard } from "../ui/live-board.js";
import { failure, messageOf, toast } from "../ui/notices.js";
import { rulesButton } from "../ui/rules.js";
import { whereToPlay } from "../ui/speech.js";
import { stage } from "../ui/stage.js";
import { LONGEST, firstUnsolved, lengthOf, markSolved, solvedIds } from "./progress.js";

/** @import { Cell, Snapshot } from "../board/snapshot.js" */
/** @import { Child } from "../lib/dom.js" */
/** @import { Analysis } from "../lib/protocol.js" */
/** @import { ListedPuzzle } from "./progress.js" */

/** @typedef {ListedPuzzle & {moves: Cell[], start: Snapshot, states: Snapshot[]}} Puzzle */

/** Time to see one's own move before the reply. */
const REPLY_MS = 500;
const REFUTATION_MS = 1000;
const MAX_REFUTATION_PLIES = 7;
const HARDEST_GRADE = 9;

/** @type {import("../main.js").Screen} */
export async function show(root, query) {
  /** @type {{puzzles: ListedPuzzle[]}} */
  const { puzzles } = await get("puzzles");
  const lastId = browserStore.get("puzzle");
  const last = puzzles.findIndex(({ id }) => id === lastId);
  const id = query.get("puzzle") || firstUnsolved(puzzles, Math.max(0, last)).id;
  try {
    /** @type {Puzzle} */
    const puzzle = await get(`puzzles/${encodeURIComponent(id)}`);
    history.replaceState(null, "", link({ puzzle: puzzle.id }));
    browserStore.set("puzzle", puzzle.id);
    const screen = new PuzzleScreen(puzzle, puzzles);
    fill(root, screen.element);
    screen.ask();
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    const others = h("a", { class: "button primary", href: link({ view: "puzzles" }) }, "See the puzzles");
    fill(root, failure("This puzzle cannot be shown", error, others));
  }
}

/** @type {(after: Snapshot, analysis: Analysis) => string} */
function refutation({ current_turn: defender }, { move, outcome, plies }) {
  const answer = `${DEFAULT_SYMBOLS[defender]} answers ${move}`;
  if (outcome === "draw") return `${answer} and holds the draw.`;
  if (outcome !== "win") return `${answer}.`;
  return `${answer} and wins${plies === 1 ? "" : plies ? ` in ${Math.ceil(plies / 2)} moves` : " by force"}.`;
}

class PuzzleScreen {
  #puzzle;
  #all;
  /** How many moves of the solution have been played. */
  #ply = 0;
  #wasHelped = false;
  #begin = latestOnly();
  #board = new LiveBoard((cell) => this.#try(cell));
  #words = h("div", { class: "status", role: "status" });
  #actions = h("div", { class: "row actions" });
  #progress = h("div", { class: "puzzle-lengths" });

  /**
   * @param {Puzzle} puzzle
   * @param {ListedPuzzle[]} all
   */
  constructor(puzzle, all) {
    this.#puzzle = puzzle;
    this.#all = all;
    const { id, win_in: moves, grade, start } = puzzle;
    const title = `${DEFAULT_SYMBOLS[start.current_turn]} wins in ${pluralize(moves, "move")}`;
    const facts = [`Puzzle ${id}`, `grade ${grade} of ${HARDEST_GRADE}`, solvedIds().has(id) && "solved"];
    setTitle(`Puzzle ${id}`);
    const head = h(
      "div",
      { class: "room-head" },
      h(
        "div",
        { class: "room-title" },
        h("h1", {}, title),
        h("p", { class: "muted" }, facts.filter(Boolean).join(" · ")),
      ),
      rulesButton(() => start.variant),
      iconButton("link", "Copy a link to this puzzle", () => copy(fullLink({ puzzle: id }))),
    );
    this.element = stage({
      top: [head],
      board: this.#board.element,
      side: [
        h("section", { class: "card stack", "aria-label": "Status" }, this.#words, this.#actions),
        h(
          "nav",
          { class: "card stack", "aria-label": "Puzzles" },
          h("h2", { class: "label" }, "Solved"),
          this.#progress,
        ),
      ],
    });
    this.#showProgress();
  }

  get #position() {
    return this.#puzzle.states[this.#ply - 1] ?? this.#puzzle.start;
  }

  /** Asks for the next move of the solution. */
  ask() {
    this.#begin();
    const position = this.#position;
    const left = (this.#puzzle.states.length - this.#ply + 1) / 2;
    const reply = this.#ply > 0 ? `The best defence is ${position.last_move}.` : "Exactly one move wins.";
    const task =
      left === 1 ? "Win the game" : this.#ply ? `Right. ${left} moves to go` : "Find the winning move";
    this.#board.show(position, "move");
    this.#say(task, `${reply} ${whereToPlay(position)}`, this.#showButton(), this.#nextLink("Skip"));
    this.#board.focus();
  }

  /** @param {Cell} cell */
  async #try(cell) {
    const isLatest = this.#begin();
    const [right, reply] = this.#puzzle.states.slice(this.#ply);
    if (!samePair(cell, right.last_move))
      return this.#refute(cell, isLatest).catch((error) => toast(messageOf(error)));
    this.#board.show(right, "look");
    if (!reply) return this.#finish();
    await sleep(REPLY_MS);
    if (!isLatest()) return;
    this.#ply += 2;
    this.ask();
  }

  /** @type {(cell: Cell, isLatest: () => boolean) => Promise<void>} */
  async #refute(cell, isLatest) {
    /** @type {Snapshot} */
    const after = await get("position", { position: this.#position.position, moves: String(cell) });
    if (!isLatest()) return;
    const again = h("button", { class: "primary", onclick: () => this.ask() }, "Try again");
    const headline = `${cell} does not win`;
    this.#board.show(after, "look");
    this.#say(headline, "", again, this.#showButton(), this.#nextLink("Skip"));
    again.focus({ preventScroll: true });

    if (after.winner !== null) return this.#sayOnly(headline, "It ends the game in a draw.");
    /** @type {(detail: string) => unknown} */
    const say = (detail) => (isLatest() ? this.#sayOnly(headline, detail) : feed.stop());
    /** @type {Feed<Analysis>} */
    const feed = new Feed(
      (analysis) => {
        const plan = analysis.line.slice(0, MAX_REFUTATION_PLIES);
        const line = plan.length > 1 ? ` The numbers show best play: ${movesText(plan)}.` : "";
        if (isLatest()) this.#board.show(after, "look", { plan });
        say(refutation(after, analysis) + line);
      },
      {
        onStatus: (trouble, status) => status === "loading" && say(trouble || "Looking for the defence…"),
        onFailure: (error) => say(`There is a defence to it, but it cannot be shown. ${messageOf(error)}`),
      },
    );
    await feed.follow(() => search("analysis", { position: after.position, ms: REFUTATION_MS }));
  }

  #startOver() {
    this.#ply = 0;
    this.#wasHelped = false;
    this.ask();
  }

  #finish() {
    if (!this.#wasHelped) markSolved(this.#puzzle.id);
    const { moves, start, states } = this.#puzzle;
    const game = movesText([...moves, ...movesOf([start, ...states])]);
    const analyse = h(
      "a",
      { class: "button", href: link({ view: "analysis", moves: game, move: moves.length }) },
      "Analyse",
    );
    const next = this.#nextLink("Next puzzle", "primary");
    const detail = this.#wasHelped ? "It counts once you solve it without help." : "You found every move.";
    const again = this.#wasHelped && h("button", { onclick: () => this.#startOver() }, "Try again");
    this.#say(this.#wasHelped ? "That is the solution" : "Solved", detail, next, again, analyse);
    next.focus({ preventScroll: true });
    this.#showProgress();
  }

  #showButton() {
    const onclick = () => {
      const { last_move: move } = this.#puzzle.states[this.#ply];
      this.#wasHelped = true;
      this.ask();
      this.#board.show(this.#position, "move", { rings: { good: move } });
      this.#sayOnly(`Play ${move}`, "Any other move lets the win go.");
    };
    return h("button", { onclick }, "Show the move");
  }

  /** @type {(label: string, style?: string) => HTMLElement} */
  #nextLink(label, style = "") {
    const { id } = firstUnsolved(this.#all, this.#all.findIndex(({ id }) => id === this.#puzzle.id) + 1);
    return h("a", { class: `button ${style}`, href: link({ puzzle: id }) }, label);
  }

  /** @type {(headline: string, detail: string, ...actions: Child[]) => void} */
  #say(headline, detail, ...actions) {
    this.#sayOnly(headline, detail);
    fill(this.#actions, actions);
  }

  /** @type {(headline: string, detail: string) => void} */
  #sayOnly(headline, detail) {
    fill(this.#words, h("h2", {}, headline), h("p", { class: "muted" }, detail));
  }

  #showProgress() {
    const solved = solvedIds();
    const links = Array.from({ length: LONGEST }, (_, index) => {
      const length = index + 1;
      const puzzles = this.#all.filter((puzzle) => lengthOf(puzzle) === length);
      return h(
        "a",
        {
          class: "button",
          href: link({ puzzle: firstUnsolved(puzzles, 0).id }),
          "aria-current": length === lengthOf(this.#puzzle) && "true",
        },
        `Win in ${length}${length === LONGEST ? "+" : ""}`,
        h(
          "span",
          { class: "muted" },
          `${puzzles.filter(({ id }) => solved.has(id)).length} of ${puzzles.length}`,
        ),
      );
    });
    fill(this.#progress, links);
  }
}
