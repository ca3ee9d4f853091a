// Replay and analysis are one screen: a game to step through, with the engine beside it.

import { server } from "../lib/api.js";
import { h, refill } from "../lib/dom.js";
import { fullLink, link, setAddress } from "../lib/links.js";
import { browserStore } from "../lib/storage.js";
import { ReplayViewer } from "../replay/viewer.js";
import { copy } from "../ui/copy.js";
import { icon } from "../ui/icons.js";
import { messageOf, toast } from "../ui/notices.js";
import { stage } from "../ui/stage.js";
import { ensureToken, token } from "../ui/token.js";
import { AnalysisQueue, EFFORT_MS } from "./analysis-queue.js";
import { Graph } from "./graph.js";
import { curve } from "./review.js";
import { Verdict } from "./verdict.js";

/** @import { Cell, Snapshot } from "../board/snapshot.js" */
/** @import { Child } from "../lib/dom.js" */
/** @import { Options, Remarks } from "../lib/protocol.js" */
/** @import { GameTree } from "../replay/game-tree.js" */

/**
 * @typedef {object} Subject
 * @property {GameTree} tree
 * @property {Child[]} heading
 * @property {() => Options} address Where the position now shown can be found again.
 * @property {boolean} [borrowed] The address bar belongs to another screen.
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
    () => this.#switchEngine(false),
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
    onchange: () => this.#switchEngine(this.#engine.checked),
  });
  #deeper = h("button", { class: "quiet compact", onclick: () => this.#thinkLonger() }, "Think longer");
  #blunder = h("button", { class: "quiet compact", onclick: () => this.#nextBlunder() }, "Next blunder");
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
    const controls = h(
      "div",
      { class: "row engine-controls" },
      h("label", { class: "row" }, this.#engine, "Engine"),
      this.#deeper,
      this.#blunder,
    );
    this.element = stage({
      top: heading,
      board: this.#viewer.board,
      side: [
        h(
          "section",
          { class: "card stack game-card", "aria-label": "Game" },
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
        h("div", { class: "row study-actions" }, share, action, this.#edit, this.#playOn),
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
  }

  /** @param {number} ply */
  #seek(ply) {
    this.#tree.goInGame(ply);
    this.#viewer.moved();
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
    if (!this.#subject.borrowed) setAddress(this.#subject.address());
    this.start();
  }

  /** @param {boolean} on */
  async #switchEngine(on) {
    this.#engine.checked = on && (await ensureToken());
    browserStore.set("engine", this.#engine.checked);
    this.start();
  }

  #thinkLonger() {
    this.#deep = this.#tree.current;
    this.start();
  }

  #points() {
    return this.#engine.checked ? curve(this.#tree.main, (from, to) => this.#analyses.reviewOf(from, to)) : [];
  }

  /** Goes to the position before it, where the better moves show. */
  #nextBlunder() {
    const plies = this.#points().flatMap((point, ply) => (point?.blunder ? ply - 1 : []));
    this.#seek(plies.find((ply) => ply > this.#tree.mainPly) ?? plies[0]);
  }

  #requestAnalyses() {
    const { current, main } = this.#tree;
    const ms = this.#deep === current ? EFFORT_MS.deep : EFFORT_MS.shown;
    this.#analyses.want(this.#engine.checked ? { shown: current, ms, game: main } : null);
  }

  #drawViewer() {
    const { current } = this.#tree;
    const analysis = this.#engine.checked ? this.#analyses.of(current) : undefined;
    const extras = { values: analysis?.moves, best: analysis?.move, plan: this.#plan };
    this.#viewer.show({ extras, blunders: this.#points().map((point) => Boolean(point?.blunder)) });
  }

  #draw() {
    const { current, main, mainPly, variation } = this.#tree;
    const on = this.#engine.checked;
    const points = this.#points();
    this.#drawViewer();
    this.#back.hidden = !variation;
    this.#verdict.element.hidden = this.#deeper.hidden = this.#legend.hidden = !on;
    this.#graph.element.hidden = !on || main.length < 2;
    this.#blunder.hidden = !points.some((point) => point?.blunder);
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
