// Replay and analysis are one screen: a game to step through, with the engine beside it.

import { DEFAULT_SYMBOLS } from "../board/snapshot.js";
import { server } from "../lib/api.js";
import { h, refill } from "../lib/dom.js";
import { fullLink, keepAddress, link, movesText, setAddress } from "../lib/links.js";
import { other } from "../lib/protocol.js";
import { browserStore } from "../lib/storage.js";
import { movesOf } from "../replay/game-tree.js";
import { ReplayViewer } from "../replay/viewer.js";
import { copy } from "../ui/copy.js";
import { icon } from "../ui/icons.js";
import { messageOf, toast } from "../ui/notices.js";
import { rulesButton } from "../ui/rules.js";
import { stage } from "../ui/stage.js";
import { ensureToken, forgetToken, replaceToken, token } from "../ui/token.js";
import { AnalysisQueue, EFFORT_MS } from "./analysis-queue.js";
import { Graph } from "./graph.js";
import { blundersOf, curve } from "./review.js";
import { TurningPointCard } from "./turning-point.js";
import { Verdict } from "./verdict.js";

/** @import { Cell, Player, Snapshot } from "../board/snapshot.js" */
/** @import { Child } from "../lib/dom.js" */
/** @import { Options, Remarks, Result } from "../lib/protocol.js" */
/** @import { GameTree } from "../replay/game-tree.js" */

/**
 * @typedef {object} Subject
 * @property {GameTree} tree
 * @property {Child[]} heading
 * @property {() => Options} address Where the position now shown can be found again.
 * @property {() => Options} [ownAddress] For the address bar, where that is not one to share.
 * @property {Result} [result] How the game ended, if that is on record.
 * @property {number[]} [times]
 * @property {Remarks} [remarks]
 * @property {Child} [action]
 */

export class Study {
  #subject;
  #tree;
  #viewer = new ReplayViewer({ onSeek: () => this.#cursorMoved(), onMove: (cell) => this.#play([cell]) });
  #analyses = new AnalysisQueue(
    () => this.#draw(),
    () => this.#tokenRefused(),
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
    onShow: (ply) => this.#showOnBoard(ply),
  });
  #hasAskedForEngine = false;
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
    const { tree, heading, address, times, remarks, action } = subject;
    this.#subject = subject;
    this.#tree = tree;
    this.#viewer.load(tree, times, remarks);
    this.#engine.checked =
      browserStore.get("engine") !== false && (!server.token_required || Boolean(token()));
    const share = h(
      "button",
      { class: "compact", onclick: () => copy(fullLink(address())) },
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
    this.element = stage({
      top: heading,
      board: this.#viewer.board,
      side: [
        h(
          "section",
          { class: "card stack game-card", "aria-label": "Game" },
          this.#blunderRow,
          this.#viewer.controls,
          this.#back,
        ),
        h(
          "section",
          { class: "card stack engine", "aria-label": "Analysis" },
          controls,
          this.#verdict.element,
          this.#graph.element,
          this.#legend,
        ),
        this.#turningPoint.element,
        h("div", { class: "row study-actions" }, share, action, this.#edit, this.#playOn, rules),
      ],
    });
    this.element.classList.add("study");
    this.#viewer.listenForKeys(window, this.#closed.signal);
  }

  /** Call this once the element is in the document. */
  start() {
    this.#draw();
    this.#requestAnalyses();
  }

  close() {
    this.#closed.abort();
    this.#viewer.pause();
    this.#analyses.want(null);
    this.#turningPoint.show(null);
    keepAddress();
  }

  /** @param {number} ply */
  #seek(ply) {
    this.#tree.jump(ply);
    this.#viewer.moved();
  }

  /** @param {number} ply */
  #showOnBoard(ply) {
    this.#seek(ply);
    this.#viewer.board.scrollIntoView({ block: "nearest" });
  }

  /** @returns {Player | null} */
  get #loser() {
    const winner = this.#subject.result ? this.#subject.result.winner : this.#tree.main.at(-1)?.winner;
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
    setAddress((this.#subject.ownAddress ?? this.#subject.address)());
    this.start();
  }

  async #switchEngine() {
    this.#hasAskedForEngine = true;
    this.#engine.checked &&= await ensureToken();
    browserStore.set("engine", this.#engine.checked);
    this.start();
  }

  /** Someone who only replays a game is not stopped for a token. */
  async #tokenRefused() {
    if (!this.#hasAskedForEngine) forgetToken();
    this.#engine.checked = this.#hasAskedForEngine && (await replaceToken());
    this.start();
  }

  #thinkLonger() {
    this.#deep = this.#tree.current;
    this.start();
  }

  #points() {
    return this.#engine.checked
      ? curve(this.#tree.main, (from, to) => this.#analyses.reviewOf(from, to))
      : [];
  }

  #blunders() {
    const side = Number(this.#blunderer.value);
    return blundersOf(this.#points(), side === 1 || side === 2 ? side : null);
  }

  /** Goes to the position before the next costliest, where the better moves show. */
  #nextBlunder() {
    const plies = this.#blunders();
    if (plies.length) this.#seek(plies[(plies.indexOf(this.#tree.mainPly) + 1) % plies.length]);
  }

  #requestAnalyses() {
    const { current, main } = this.#tree;
    const ms = this.#deep === current ? EFFORT_MS.deep : EFFORT_MS.shown;
    this.#analyses.want(this.#engine.checked ? { shown: current, ms, game: main } : null);
    const loser = this.#loser;
    const options = { variant: current.variant, position: main[0].position, moves: movesText(movesOf(main)) };
    const names = this.#subject.result?.players ?? DEFAULT_SYMBOLS;
    this.#turningPoint.show(
      this.#engine.checked && loser && main.length > 1 ? { options, loser, names } : null,
    );
  }

  #drawViewer() {
    const { current } = this.#tree;
    const analysis = this.#engine.checked ? this.#analyses.of(current) : undefined;
    const extras = { values: analysis?.moves, best: analysis?.move, plan: this.#plan };
    const lostAt = this.#turningPoint.found?.ply;
    const marks = this.#points().map((point, ply) => (point?.blunder ? "??" : ply - 1 === lostAt ? "?" : ""));
    this.#viewer.show({ extras, marks });
  }

  #draw() {
    const { current, main, mainPly, followsVariation } = this.#tree;
    const on = this.#engine.checked;
    const points = this.#points();
    this.#drawViewer();
    this.#back.hidden = !followsVariation;
    this.#verdict.element.hidden = this.#deeper.hidden = this.#legend.hidden = !on;
    this.#graph.element.hidden = !on || main.length < 2;
    this.#blunderRow.hidden = !points.some((point) => point?.blunder);
    this.#blunder.ariaDisabled = String(!this.#blunders().length);
    this.#verdict.show(current, this.#analyses.of(current), this.#analyses.error);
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
