// The opening explorer: what was played in a position of the stored games, and how that ended.

import { DEFAULT_SYMBOLS, shortValue } from "../board/snapshot.js";
import { Feed } from "../data/feed.js";
import { read } from "../data/requests.js";
import { fill, h } from "../lib/dom.js";
import { pluralize } from "../lib/format.js";
import { movesText } from "../lib/links.js";
import { other } from "../lib/protocol.js";
import { movesOf } from "../replay/game-tree.js";
import { messageOf } from "../ui/notices.js";
import { actionText } from "../ui/speech.js";
import { GamesThrough } from "./games-through.js";

/** @import { Cell, Snapshot } from "../board/snapshot.js" */
/** @import { Options } from "../lib/protocol.js" */
/** @import { GameTree } from "../replay/game-tree.js" */

/** @typedef {{move: Cell, games: number, wins: number, draws: number, losses: number, value: number | null}} Line */
/** @typedef {{games: number, moves: Line[]}} Answer */

/**
 * Which games count. A `player`'s are those in which it had that `side`.
 * @typedef {{league?: string | null, player?: string | null, side: string}} Scope
 */

/** @type {import("../ui/fields.js").Choice[]} */
export const SIDES = [
  ["first", "Moving first"],
  ["second", "Moving second"],
];

/** @type {(query: URLSearchParams | undefined) => string} The side that an address names, in any letter case. */
export const sideIn = (query) => (query?.get("side")?.trim().toLowerCase() === "second" ? "second" : "first");

/** @type {(state: Snapshot) => number} */
const marksOn = (state) => state.board.flat().filter(Boolean).length;

/** @type {(line: Line) => Line} */
const reversed = (line) => ({ ...line, wins: line.losses, losses: line.wins, value: line.value && -line.value });

/** @param {Line} line */
function resultBar({ games, wins, draws, losses }) {
  const words = `${wins} won, ${draws} drawn, ${losses} lost`;
  const parts = Object.entries({ wins, draws, losses }).map(([kind, count]) => {
    const part = h("i", { class: kind });
    part.style.flexGrow = String(count);
    return part;
  });
  const score = `${Math.round((100 * (wins + draws / 2)) / games)}%`;
  return h("div", { class: "score", title: words }, h("span", { class: "result-bar", role: "img", "aria-label": words }, parts), score);
}

export class Explorer {
  #summary = h("p", { class: "muted small" });
  #table = h("div", { class: "slot" });
  #games = new GamesThrough();
  element = h("div", { class: "stack explorer" }, this.#summary, this.#table, this.#games.element);
  #asked = "";
  #onPlay;
  #onPreview;

  /** @type {Feed<() => void>} Each answer comes as the way to show it. */
  #feed = new Feed((draw) => draw(), {
    onStatus: (trouble) => trouble && this.#say(trouble),
    onFailure: (error) => this.#say(messageOf(error)),
  });

  /**
   * @param {(move: Cell) => void} onPlay
   * @param {(moves: Cell[]) => void} onPreview
   */
  constructor(onPlay, onPreview) {
    this.#onPlay = onPlay;
    this.#onPreview = onPreview;
  }

  /**
   * Shows the moves of the position at the tree's cursor.
   * @type {(tree: GameTree, scope: Scope) => void}
   */
  show(tree, { league, player, side }) {
    const { current, line, ply } = tree;
    const [start] = line;
    const starter = marksOn(start) % 2 ? other(start.current_turn) : start.current_turn;
    const isWaiting = Boolean(player) && (current.current_turn === starter) !== (side === "first");
    /** @type {Options} */
    const options = {
      variant: start.variant,
      position: start.position,
      moves: movesText(movesOf(line.slice(0, ply + 1))),
      league,
      [isWaiting ? "opponent" : "player"]: player,
    };
    const key = JSON.stringify(options);
    if (key === this.#asked) return;
    this.#asked = key;
    // The old moves stay until the new ones come, so that nothing jumps, but they are not for this position.
    this.element.ariaBusy = "true";
    const whose = player ?? DEFAULT_SYMBOLS[current.current_turn];
    void this.#feed.follow(async () => {
      /** @type {Answer} */
      const { games, moves } = await read("explorer", options);
      return () => {
        this.#draw(current, games, isWaiting ? moves.map(reversed) : moves, whose);
        this.#games.offer(games > 0 || ply > 0 ? { options, ply: marksOn(start) + ply, isReversed: isWaiting } : null);
      };
    });
  }

  stop() {
    this.#asked = "";
    this.#feed.stop();
  }

  /** @param {string} text */
  #say(text) {
    fill(this.#summary, text);
    fill(this.#table);
    this.#games.offer(null);
    this.element.ariaBusy = null;
  }

  /** @type {(state: Snapshot, games: number, lines: Line[], whose: string) => void} */
  #draw(state, games, lines, whose) {
    const hadFocus = this.#table.contains(document.activeElement);
    this.#say("No stored game went on from here.");
    if (!games) return;
    fill(this.#summary, `${pluralize(games, "game")}, with the results and values for `, h("bdi", {}, whose), ".");
    const titles = ["Move", "Games", "Score", "Value"].map((title) => h("th", { scope: "col" }, title));
    const rows = lines.map((line) => this.#row(line, state.phase === "send"));
    fill(this.#table, h("table", {}, h("thead", {}, h("tr", {}, titles)), h("tbody", {}, rows)));
    if (hadFocus) this.#table.querySelector("button")?.focus({ preventScroll: true });
  }

  /** @type {(line: Line, isPick: boolean) => HTMLElement} */
  #row(line, isPick) {
    const { move, games, value } = line;
    const preview = (/** @type {Cell[]} */ moves) => () => this.element.ariaBusy || this.#onPreview(moves);
    const events = { onpointerenter: preview([move]), onpointerleave: preview([]), onfocusin: preview([move]), onfocusout: preview([]) };
    const onclick = () => this.element.ariaBusy || this.#onPlay(move);
    return h(
      "tr",
      { "data-repeats": true, onclick, ...events },
      h("td", {}, h("button", { class: "compact", "data-repeats": true }, actionText(move, isPick))),
      h("td", {}, games.toLocaleString("en")),
      h("td", {}, resultBar(line)),
      h("td", {}, value === null ? "–" : valueText(value)),
    );
  }
}

/** @type {(value: number) => string} Only a proof is worth a whole 1. */
const valueText = (value) =>
  shortValue({ value, exact: Math.abs(value) === 1, outcome: value > 0 ? "win" : "loss", plies: null });
