// An arena's games: a list that can be filtered, and the replay of the one chosen.

import { fill, h } from "#js/lib/dom.js";
import { endingText, resultSentence } from "#js/lib/format.js";
import { GameTree } from "#js/replay/game-tree.js";
import { ReplayViewer } from "#js/replay/viewer.js";
import { unpack } from "#js/arena/unpack.js";

/** @import { PackedGame, PackedGames } from "#js/arena/unpack.js" */

const PAGE_SIZE = 200;

const RESULT_FILTERS = [
  ["", "Every result"],
  ["won", "Won"],
  ["drawn", "Drawn"],
  ["lost", "Lost"],
  ["fault", "Lost by a fault"],
];

/** @param {(id: string) => unknown} open Called when a fault's link to its replay is followed. */
export function onReplayLink(open) {
  addEventListener("click", ({ target }) => {
    if (target instanceof HTMLElement && target.dataset.game) open(target.dataset.game);
  });
}

export class GameBrowser {
  /** @type {PackedGames} */
  #all = { words: [], games: [] };
  /** @type {PackedGame[]} */
  #matching = [];
  #pageStart = 0;
  /** @type {{tree: GameTree, times: number[], openingPlies: number}} */
  #shown = { tree: new GameTree([]), times: [], openingPlies: 0 };

  #player = h("select", { "aria-label": "Player" });
  #opponent = h("select", { "aria-label": "Opponent" });
  #result = h(
    "select",
    { "aria-label": "Result" },
    RESULT_FILTERS.map(([value, label]) => new Option(label, value)),
  );
  #list = h("select", { size: 12, "aria-label": "Game", onchange: () => this.#showGame() });
  #count = h("span", { class: "muted small" });
  #earlier = h("button", { onclick: () => this.#showPage(this.#pageStart - PAGE_SIZE) }, "Previous");
  #later = h("button", { onclick: () => this.#showPage(this.#pageStart + PAGE_SIZE) }, "Next");
  #sides = h("p");
  #caption = h("p", { class: "small" });
  #outcome = h("p", { class: "outcome muted small" });
  #viewer = new ReplayViewer({ onSeek: () => this.#showPosition() });
  #game = h(
    "div",
    { class: "stack" },
    this.#sides,
    h("div", {}, this.#viewer.board),
    this.#viewer.controls,
    this.#caption,
    this.#outcome,
  );
  element = h(
    "div",
    { class: "stack" },
    h("div", { class: "row", onchange: () => this.#filter() }, this.#player, this.#opponent, this.#result),
    h(
      "div",
      { class: "replay" },
      h(
        "div",
        { class: "stack" },
        this.#list,
        h("div", { class: "row spread" }, this.#earlier, this.#count, this.#later),
      ),
      this.#game,
    ),
  );

  constructor() {
    this.#viewer.listenForKeys(this.#game);
    // In the list, up and down choose a game, which leaves left and right to step through it.
    this.#list.onkeydown = (event) => {
      const plies = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!plies || this.#game.hidden) return;
      event.preventDefault();
      this.#viewer.step(plies);
    };
  }

  /**
   * Lists `all`, under the filters that are chosen. Call this once the element is in the document.
   * @param {PackedGames} all
   */
  show(all) {
    this.#all = all;
    const names = new Set(all.games.flatMap(([[x, o]]) => [all.words[x], all.words[o]]));
    const sorted = [...names].sort((a, b) => a.localeCompare(b));
    for (const menu of [this.#player, this.#opponent]) {
      const options = sorted.map((name) => new Option(name, name, false, name === menu.value));
      fill(menu, new Option(menu === this.#player ? "Every player" : "Every opponent", ""), options);
    }
    this.#filter();
  }

  /**
   * Shows the game with this id, whatever the filters were, and says whether it is listed.
   * @param {string} id
   */
  open(id) {
    const { words, games } = this.#all;
    const index = games.findIndex(([[, , , , stem], rest]) => words[stem] + rest === id);
    if (index < 0) return false;
    for (const menu of [this.#player, this.#opponent, this.#result]) menu.value = "";
    this.#matching = games;
    this.#showPage(index - (index % PAGE_SIZE), index % PAGE_SIZE);
    this.#list.focus({ preventScroll: true });
    return true;
  }

  #filter() {
    const { words, games } = this.#all;
    const player = this.#player.value;
    const opponent = this.#opponent.value;
    const result = this.#result.value;
    const fits = (/** @type {string} */ wanted, /** @type {number} */ word) =>
      !wanted || wanted === words[word];
    this.#matching = games.filter(([[x, o], , winner, , , fault]) =>
      [1, 2].some((seat) => {
        const outcome = winner === 0 ? "drawn" : winner === seat ? "won" : "lost";
        const [own, other] = seat === 1 ? [x, o] : [o, x];
        const resultFits = result === "fault" ? outcome === "lost" && fault : !result || result === outcome;
        return fits(player, own) && fits(opponent, other) && resultFits;
      }),
    );
    this.#showPage(0);
  }

  /** @type {(start: number, selected?: number) => void} */
  #showPage(start, selected = 0) {
    const { words } = this.#all;
    const total = this.#matching.length;
    const page = this.#matching.slice(start, start + PAGE_SIZE);
    const label = (/** @type {PackedGame} */ [[x, o, , reason], , winner, , , fault]) =>
      `${words[x]} ${["½–½", "1–0", "0–1"][winner]} ${words[o]}${fault ? ` (${endingText({ winner, reason: words[reason] })})` : ""}`;
    this.#pageStart = start;
    this.#list.replaceChildren(...page.map((game) => new Option(label(game))));
    this.#list.selectedIndex = selected;
    fill(this.#count, page.length ? `${start + 1}–${start + page.length} of ${total}` : "No games");
    this.#earlier.disabled = start === 0;
    this.#later.disabled = start + PAGE_SIZE >= total;
    this.#showGame();
  }

  #showGame() {
    const { words } = this.#all;
    const game = this.#matching[this.#pageStart + this.#list.selectedIndex];
    this.#viewer.pause();
    this.#game.hidden = !game;
    if (!game) return;
    const [[x, o, , reason, stem], rest, winner, openingPlies, , fault, , remarks] = game;
    const players = { 1: words[x], 2: words[o] };
    const side = (/** @type {1 | 2} */ seat) =>
      h("bdi", { class: `side p${seat}` }, `${players[seat]} (${seat === 1 ? "X" : "O"})`);
    fill(this.#sides, side(1), " against ", side(2));
    const result = resultSentence({ winner, players, reason: words[reason] });
    const blame = fault && ` ${players[winner === 1 ? 2 : 1]}: ${fault}`;
    const omitted = remarks === null && " Its notes and output did not fit here, and are in games.jsonl.";
    fill(this.#outcome, `Game ${words[stem]}${rest}. ${result}${blame}`, omitted);

    const frames = unpack(game, words);
    const tree = new GameTree(frames.map(({ snapshot }) => snapshot));
    const times = frames.slice(1).map(({ ms }) => ms);
    tree.go(Infinity);
    this.#shown = { tree, times, openingPlies };
    this.#viewer.load(tree, times, remarks ?? {});
    this.#showPosition();
  }

  #showPosition() {
    const { tree, times, openingPlies } = this.#shown;
    const { ply, main, current } = tree;
    this.#viewer.show();
    const how = ply <= openingPlies ? "from the opening" : `in ${times[ply - 1]} ms`;
    const mover = main[ply - 1]?.current_turn === 1 ? "X" : "O";
    const move = `Move ${ply} of ${times.length}: ${mover} at ${current.last_move}, ${how}`;
    fill(this.#caption, ply ? move : "The start");
  }
}
