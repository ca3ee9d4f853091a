// Replay and analysis are one screen: a game to step through, with the engine beside it.

import { DEFAULT_SYMBOLS } from "../board/snapshot.js";
import { ensureEngine, mayUseEngine } from "../data/token.js";
import { ExplorerCard } from "../explorer/card.js";
import { server } from "../lib/api.js";
import { h, refill } from "../lib/dom.js";
import { fullLink, keepAddress, link, movesText, setAddress } from "../lib/links.js";
import { other } from "../lib/protocol.js";
import { browserStore } from "../lib/storage.js";
import { castOfRecord } from "../play/retry.js";
import { movesOf } from "../replay/game-tree.js";
import { ReplayViewer } from "../replay/viewer.js";
import { copy } from "../ui/copy.js";
import { icon } from "../ui/icons.js";
import { messageOf, toast } from "../ui/notices.js";
import { rulesButton } from "../ui/rules.js";
import { AnalysisQueue, EFFORT_MS } from "./analysis-queue.js";
import { Graph } from "./graph.js";
import { mistakeWords, ringsOf } from "./mistake.js";
import { blundersOf, curve } from "./review.js";
import { TurningPointCard } from "./turning-point.js";
import { Verdict } from "./verdict.js";

/** @import { Cell, Player, Snapshot } from "../board/snapshot.js" */
/** @import { Child } from "../lib/dom.js" */
/** @import { GameRecord, MoveReview, Options } from "../lib/protocol.js" */
/** @import { GameTree } from "../replay/game-tree.js" */

/**
 * @typedef {object} Subject
 * @property {GameTree} tree
 * @property {HTMLElement} heading
 * @property {() => Options} address Where the position now shown can be found again.
 * @property {() => Options} [ownAddress] For the address bar, where that is not one to share.
 * @property {Partial<GameRecord>} record What is on record of the game.
 * @property {Child[]} [details] They go under the heading, and on a phone at the end.
 * @property {Child} [action]
 * @property {URLSearchParams} [explore] Opens the explorer with these choices, which the address then keeps.
 */

export class Study {
  #subject;
  #tree;
  #explorer;
  #viewer = new ReplayViewer({ onSeek: () => this.#cursorMoved(), onMove: (cell) => this.#play([cell]) });
  #analyses = new AnalysisQueue(
    () => this.#draw(),
    () => this.#switchOff(),
  );
  #verdict = new Verdict(
    (moves) => this.#preview(moves),
    (moves) => this.#play(moves),
  );
  #graph = new Graph((ply) => this.#seek(ply));
  /** @type {HTMLInputElement} */
  #engine = h("input", {
    type: "checkbox",
    role: "switch",
    onchange: () => this.#switchEngine(),
  });
  #deeper = h("button", { class: "quiet compact", onclick: () => this.#thinkLonger() }, "Think longer");
  #blunder = h(
    "button",
    { class: "compact", "data-repeats": true, onclick: () => this.#nextBlunder() },
    "Next blunder",
  );
  #blunderer = h(
    "select",
    { class: "compact", "aria-label": "Whose blunders", onchange: () => this.#draw() },
    ["By X", "By O", "By both"].map((label, index) => h("option", { value: index + 1 }, label)),
  );
  #blunderRow = h("div", { class: "row blunder-row" }, this.#blunder, this.#blunderer);
  #turningPoint = new TurningPointCard({
    onFound: () => this.#draw(),
    onShow: (point) => this.#pointOut(point.ply, point),
  });
  /** @type {MoveReview | null} That of the next move, while it is being pointed out. */
  #spotlight = null;
  #back = h(
    "button",
    { class: "compact", onclick: () => this.#seek(this.#tree.mainPly) },
    "Back to the game",
  );
  #legend = h("p", { class: "legend muted" });
  #edit = h("a", { class: "button compact" }, icon("edit"), "Edit");
  #playOn = h("a", { class: "button compact", title: "Play from here" }, icon("play"), "Play");
  /** @type {Cell[]} */
  #plan = [];
  /** @type {Snapshot | null} */
  #deep = null;
  #closed = new AbortController();

  /** @param {Subject} subject */
  constructor(subject) {
    const { tree, heading, record, details, action, explore } = subject;
    this.#subject = subject;
    this.#tree = tree;
    this.#explorer = new ExplorerCard(tree, explore, {
      onPlay: (move) => this.#play([move]),
      onPreview: (moves) => this.#preview(moves),
      onChange: () => this.#cursorMoved(),
    });
    this.#viewer.load(tree, record);
    this.#engine.checked = browserStore.get("engine") !== false && mayUseEngine();
    const share = h(
      "button",
      { class: "compact", onclick: () => copy(fullLink(this.#address())) },
      icon("link"),
      "Link",
    );
    share.title = "Copy a link to this move";
    const rules = rulesButton(() => tree.current.variant);
    this.#blunderer.value = String(this.#loser ?? 3);
    const controls = h(
      "div",
      { class: "row engine-controls" },
      h("label", { class: "row" }, this.#engine, "Engine"),
      this.#deeper,
    );
    const actions = h("div", { class: "row study-actions" }, share, action, this.#edit, this.#playOn, rules);
    this.element = h(
      "div",
      { class: "study" },
      h(
        "div",
        { class: "study-about" },
        heading,
        this.#turningPoint.element,
        h("div", { class: "stack study-details" }, details, actions),
        this.#explorer.element,
      ),
      h(
        "div",
        { class: "study-board" },
        this.#viewer.board,
        h("div", { class: "study-graph" }, this.#graph.element, this.#legend, this.#blunderRow),
      ),
      h(
        "div",
        { class: "study-side" },
        h("section", { class: "card engine", "aria-label": "Analysis" }, controls, this.#verdict.element),
        h(
          "section",
          { class: "card stack game-card", "aria-label": "Game" },
          this.#viewer.controls,
          this.#back,
        ),
      ),
    );
    this.#viewer.listenForKeys(window, this.#closed.signal);
  }

  /** Call this once the element is in the document. */
  start() {
    this.#draw();
    this.#requestAnalyses();
    this.#explorer.show();
  }

  close() {
    this.#closed.abort();
    this.#viewer.pause();
    this.#explorer.close();
    this.#analyses.want(null);
    this.#turningPoint.show(null);
    keepAddress();
  }

  #address() {
    const { address, explore } = this.#subject;
    return { ...address(), ...(explore && this.#explorer.address) };
  }

  /** @param {number} ply */
  #seek(ply) {
    this.#tree.jump(ply);
    this.#viewer.moved();
  }

  /**
   * Goes to the position before a move, and shows that move, the better one, and its note.
   * @type {(ply: number, review: MoveReview | undefined) => void}
   */
  #pointOut(ply, review) {
    this.#viewer.pause();
    this.#seek(ply);
    this.#spotlight = review ?? null;
    this.#draw();
    this.#viewer.board.scrollIntoView({ block: "nearest" });
  }

  /** @returns {Player | null} */
  get #loser() {
    const { winner = this.#tree.main.at(-1)?.winner } = this.#subject.record;
    return winner ? other(winner) : null;
  }

  /** @param {Cell[]} moves */
  async #play(moves) {
    try {
      for (const move of moves) if (!(await this.#tree.play(move))) break;
    } catch (error) {
      toast(messageOf(error));
    }
    this.#viewer.moved();
  }

  /** @param {Cell[]} moves */
  #preview(moves) {
    this.#plan = moves;
    this.#drawViewer();
  }

  #cursorMoved() {
    this.#plan = [];
    this.#spotlight = null;
    setAddress(this.#subject.ownAddress?.() ?? this.#address());
    this.start();
  }

  async #switchEngine() {
    this.#engine.checked &&= await ensureEngine();
    browserStore.set("engine", this.#engine.checked);
    this.start();
  }

  #switchOff() {
    this.#engine.checked = false;
    this.start();
  }

  #thinkLonger() {
    this.#deep = this.#tree.current;
    this.start();
  }

  #points() {
    if (!this.#engine.checked) return [];
    const given = this.#subject.record.opening_plies ?? 0;
    return curve(this.#tree.main, given, (from, to) => this.#analyses.reviewOf(from, to));
  }

  #blunders() {
    const side = Number(this.#blunderer.value);
    return blundersOf(this.#points(), side === 1 || side === 2 ? side : null);
  }

  /** From the costliest down. */
  #nextBlunder() {
    const plies = this.#blunders();
    if (!plies.length) return;
    const { main, mainPly } = this.#tree;
    const ply = plies[this.#spotlight ? (plies.indexOf(mainPly) + 1) % plies.length : 0];
    this.#pointOut(ply, this.#analyses.reviewOf(main[ply], main[ply + 1]));
  }

  #requestAnalyses() {
    const { current, main } = this.#tree;
    const ms = this.#deep === current ? EFFORT_MS.deep : EFFORT_MS.shown;
    this.#analyses.want(this.#engine.checked ? { shown: current, ms, game: main } : null);
    const loser = this.#loser;
    const options = { variant: current.variant, position: main[0].position, moves: movesText(movesOf(main)) };
    const record = { players: DEFAULT_SYMBOLS, ...this.#subject.record };
    const lost = loser && { options, loser, record, cast: castOfRecord(this.#subject.record, loser) };
    this.#turningPoint.show(lost, this.#engine.checked);
  }

  #drawViewer() {
    const analysis = this.#engine.checked ? this.#analyses.of(this.#tree.current) : undefined;
    const extras =
      this.#spotlight && !this.#plan.length
        ? { rings: ringsOf(this.#spotlight) }
        : { values: analysis?.moves, best: analysis?.move, plan: this.#plan };
    const lostAt = this.#turningPoint.found?.ply;
    const marks = this.#points().map((point, ply) => (point?.blunder ? "??" : ply - 1 === lostAt ? "?" : ""));
    this.#viewer.show({ extras, marks, looksAhead: Boolean(this.#spotlight) });
  }

  #draw() {
    const { current, main, mainPly, followsVariation } = this.#tree;
    const on = this.#engine.checked;
    const points = this.#points();
    this.#drawViewer();
    this.#back.hidden = !followsVariation;
    this.#verdict.element.hidden = this.#deeper.hidden = !on;
    this.#graph.element.hidden = this.#legend.hidden = !on || main.length < 2;
    this.#blunderRow.hidden = !points.some((point) => point?.blunder);
    this.#blunder.ariaDisabled = String(!this.#blunders().length);
    const mistake =
      this.#spotlight &&
      mistakeWords(DEFAULT_SYMBOLS[current.current_turn], mainPly, current, this.#spotlight);
    this.#verdict.show(current, this.#analyses.of(current), this.#analyses.error, mistake);
    this.#graph.show(points, mainPly);

    const shallow = this.#analyses.lacks(current, EFFORT_MS.deep);
    const thinking = shallow && this.#deep === current;
    this.#deeper.ariaDisabled = String(!shallow || thinking);
    refill(this.#deeper, thinking, () => (thinking ? "Thinking…" : "Think longer"));
    const done = points.filter(Boolean).length;
    refill(this.#legend, done, () => [
      h("span", {}, h("i", { class: "key proven" }), "proven"),
      h("span", {}, h("i", { class: "key estimated" }), "estimated"),
      done < main.length && main.length > 1 && h("span", { class: "progress" }, `${done} of ${main.length}`),
    ]);
    const { variant, position } = current;
    this.#edit.href = link({ view: "editor", variant, position });
    this.#playOn.href = link({ view: "play", variant, position });
    this.#playOn.hidden = current.winner !== null || server.arena;
  }
}
