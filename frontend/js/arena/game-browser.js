// An arena's games: a list that can be filtered, and the replay of the one chosen.

import { DEFAULT_SYMBOLS } from "#js/board/snapshot.js";
import { ResultSelect, matches } from "#js/games/filter.js";
import { fill, h, refill } from "#js/lib/dom.js";
import { endingText, resultSentence } from "#js/lib/format.js";
import { PLAYERS, other } from "#js/lib/protocol.js";
import { GameTree } from "#js/replay/game-tree.js";
import { ReplayViewer } from "#js/replay/viewer.js";
import { badge } from "#js/ui/icons.js";
import { actionName } from "#js/ui/speech.js";
import { summarize, unpack } from "#js/arena/unpack.js";

/** @import { Cell } from "#js/board/snapshot.js" */
/** @import { GameSummary, PackedGames } from "#js/arena/unpack.js" */

const PAGE_SIZE = 200;

/** @param {(id: string) => unknown} open Called when a fault's link to its replay is followed. */
export function onReplayLink(open) {
  addEventListener("click", ({ target }) => {
    if (target instanceof HTMLElement && target.dataset.game) open(target.dataset.game);
  });
}

/** @param {GameSummary} game */
const sidesOf = ({ players, winner }) =>
  PLAYERS.map((seat) =>
    h(
      "span",
      { class: winner === seat ? "side won" : "side" },
      badge(seat),
      h("bdi", {}, players[seat]),
      h("span", { class: "points" }, winner ? Number(winner === seat) : "½"),
    ),
  );

export class GameBrowser {
  /** @type {GameSummary[]} */
  #all = [];
  /** @type {GameSummary[]} */
  #matching = [];
  #pageStart = 0;
  /** @type {{game: GameSummary, tree: GameTree, times: number[]} | null} */
  #shown = null;
  /** @type {Map<GameSummary, HTMLElement>} Those of the page that is listed. */
  #rows = new Map();

  #player = h("select", { "aria-label": "Player" });
  #opponent = h("select", { "aria-label": "Opponent" });
  #result = new ResultSelect();
  #faultsOnly = h("input", { type: "checkbox" });
  #list = h("div", { class: "game-list", role: "listbox", tabindex: 0, "aria-label": "Game" });
  #count = h("span", { class: "muted small" });
  #earlier = h("button", { onclick: () => this.#choose(this.#pageStart - PAGE_SIZE) }, "Previous");
  #later = h("button", { onclick: () => this.#choose(this.#pageStart + PAGE_SIZE) }, "Next");
  #sides = h("div", { class: "sides" });
  #caption = h("p", { class: "small" });
  #outcome = h("p", { class: "outcome small" });
  #viewer = new ReplayViewer({ onSeek: () => this.#showPosition() });
  #game = h(
    "div",
    { class: "replayed" },
    h("div", { class: "stack" }, this.#sides, this.#viewer.board),
    h("div", { class: "stack replayed-side" }, this.#viewer.controls, this.#outcome, this.#caption),
  );
  element = h(
    "div",
    { class: "stack" },
    h(
      "div",
      { class: "row", onchange: () => this.#filter() },
      this.#player,
      this.#opponent,
      this.#result.element,
      h("label", { class: "row small" }, this.#faultsOnly, "Only faults"),
    ),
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
    this.#result.element.ariaLabel = "Result";
    this.#viewer.listenForKeys(this.#game);
    // In the list, up and down choose a game, which leaves left and right to step through it.
    this.#list.onkeydown = (event) => {
      const games = { ArrowUp: -1, ArrowDown: 1 }[event.key];
      const plies = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!this.#shown || !(games || plies)) return;
      event.preventDefault();
      if (plies) this.#viewer.step(plies);
      else this.#choose(this.#matching.indexOf(this.#shown.game) + (games ?? 0));
    };
  }

  get count() {
    return this.#all.length;
  }

  /**
   * Adds games to the end of the list, and leaves the replay as it is. Call this once the element is in the document.
   * @param {PackedGames} packed
   */
  add({ words, games }) {
    this.#all = this.#all.concat(games.map((game) => summarize(game, words)));
    const names = [...new Set(this.#all.flatMap(({ players }) => Object.values(players)))];
    names.sort((a, b) => a.localeCompare(b));
    for (const menu of [this.#player, this.#opponent]) {
      const every = new Option(menu === this.#player ? "Every player" : "Every opponent", "");
      refill(menu, names, () => [
        every,
        ...names.map((name) => new Option(name, name, false, name === menu.value)),
      ]);
    }
    this.#filter();
  }

  /**
   * Shows the game with this id, whatever the filters were.
   * @param {string} id
   */
  open(id) {
    const index = this.#all.findIndex((game) => game.id === id);
    if (index < 0) return;
    this.#player.value = this.#opponent.value = "";
    this.#faultsOnly.checked = false;
    this.#filter();
    this.#choose(index);
    this.#list.focus({ preventScroll: true });
    // After the link's own jump, which on a phone would show the list and not the board.
    requestAnimationFrame(() => this.#game.scrollIntoView({ block: "nearest" }));
  }

  #filter() {
    const player = this.#player.value;
    const filter = { player, opponent: this.#opponent.value, result: this.#result.valueFor(player) };
    this.#matching = this.#all.filter(
      (game) => matches(game, filter) && (game.fault || !this.#faultsOnly.checked),
    );
    this.#choose(this.#shown ? this.#matching.indexOf(this.#shown.game) : 0);
  }

  /** @param {number} place Among the matching games. It may lie beyond either end. */
  #choose(place) {
    const total = this.#matching.length;
    const index = Math.max(0, Math.min(place, total - 1));
    const start = (this.#pageStart = index - (index % PAGE_SIZE));
    const page = this.#matching.slice(start, start + PAGE_SIZE);
    const rows = page.map((game) => this.#rows.get(game) ?? this.#row(game));
    this.#rows = new Map(page.map((game, at) => [game, rows[at]]));
    // Rows that stay are not taken out, so that the list keeps its place as it grows.
    const kept = [...this.#list.children].every((row, at) => row === rows[at]);
    if (kept) this.#list.append(...rows.slice(this.#list.childElementCount));
    else fill(this.#list, rows);
    this.#list.hidden = !total;
    fill(this.#count, total ? `${start + 1}–${start + page.length} of ${total}` : "No games");
    this.#earlier.hidden = this.#later.hidden = total <= PAGE_SIZE;
    this.#earlier.disabled = start === 0;
    this.#later.disabled = start + PAGE_SIZE >= total;

    const game = this.#matching[index];
    const row = this.#rows.get(game);
    for (const each of rows) {
      each.ariaSelected = String(each === row);
      each.id = each === row ? "chosen-game" : "";
    }
    this.#list.setAttribute("aria-activedescendant", row?.id ?? "");
    if (row && (game !== this.#shown?.game || !kept)) this.#reveal(row);
    if (game !== this.#shown?.game || !game) this.#showGame(game);
  }

  /** @param {GameSummary} game */
  #row(game) {
    const onclick = () => {
      this.#choose(this.#matching.indexOf(game));
      this.#game.scrollIntoView({ block: "nearest" });
    };
    const ending = game.fault && h("span", { class: "bad small" }, `(${endingText(game)})`);
    return h("div", { role: "option", onclick }, sidesOf(game), ending);
  }

  /** @param {HTMLElement} row It is scrolled into the list's view, but the page is not scrolled. */
  #reveal({ offsetTop: top, offsetHeight: height }) {
    const list = this.#list;
    list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + height - list.clientHeight));
  }

  /** @param {GameSummary | undefined} game */
  #showGame(game) {
    this.#viewer.pause();
    this.#game.hidden = !game;
    this.#shown = null;
    if (!game) return;
    const { id, players, winner, fault, remarks, opening_plies } = game;
    fill(this.#sides, sidesOf(game));
    const blame =
      fault && winner ? h("strong", { class: "bad" }, `${players[other(winner)]}: ${fault} `) : null;
    const omitted = remarks === null && " Its notes and output did not fit here, and are in games.jsonl.";
    fill(this.#outcome, blame, h("span", { class: "muted" }, `Game ${id}. ${resultSentence(game)}`, omitted));

    const frames = unpack(game.packed, game.words);
    const tree = new GameTree(frames.map(({ snapshot }) => snapshot));
    const times = frames.slice(1).map(({ ms }) => ms);
    tree.go(Infinity);
    this.#shown = { game, tree, times };
    this.#viewer.load(tree, { ...remarks, times_ms: times, opening_plies });
    this.#showPosition();
  }

  #showPosition() {
    if (!this.#shown) return;
    const { game, tree, times } = this.#shown;
    const { ply, main, current } = tree;
    this.#viewer.show();
    const before = main[ply - 1];
    if (!before) return fill(this.#caption, "The start");
    const how = ply <= game.opening_plies ? "from the opening" : `in ${times[ply - 1]} ms`;
    const cell = /** @type {Cell} */ (current.last_move);
    const action = `${before.phase === "send" ? "picks" : "at"} ${actionName(before, cell)}`;
    fill(
      this.#caption,
      `Move ${ply} of ${times.length}: ${DEFAULT_SYMBOLS[before.current_turn]} ${action}, ${how}`,
    );
  }
}
