import { Feed } from "../data/feed.js";
import { search } from "../data/requests.js";
import { hasCode } from "../lib/api.js";
import { messageOf } from "../ui/notices.js";

/** @import { Snapshot } from "../board/snapshot.js" */
/** @import { Analysis, MoveReview } from "../lib/protocol.js" */

/** @typedef {{shown: Snapshot, ms: number, game: Snapshot[]}} Work */

/** How long the server thinks about the position shown, and when asked for more. */
export const EFFORT_MS = { shown: 400, deep: 3000 };

/** @type {(from: Snapshot, to: Snapshot) => string} */
const moveKey = (from, to) => `${from.position} ${to.last_move}`;

/** Asks the server for analyses and reviews, one at a time so as to leave room for others, and keeps them. */
export class AnalysisQueue {
  /** Why no answers are coming, if they are not. */
  error = "";
  /** @type {Map<string, {analysis: Analysis, ms: number}>} */
  #known = new Map();
  /** @type {Map<string, MoveReview>} */
  #reviews = new Map();
  /** @type {Work | null} */
  #wanted = null;
  #isRunning = false;
  #feed;

  /**
   * @param {() => void} onChange
   * @param {() => void} onDenied The user has given neither the token nor a key.
   */
  constructor(onChange, onDenied) {
    this.#feed = new Feed(onChange, {
      everyMs: 0,
      isFinal: () => !this.#next(),
      onStatus: (trouble, status) => {
        this.#isRunning = status !== "finished" && status !== "failed";
        if (trouble === this.error) return;
        this.error = trouble;
        onChange();
      },
      onFailure: (error) => {
        if (hasCode(error, "unauthorized")) return onDenied();
        this.error = messageOf(error);
        onChange();
      },
    });
  }

  /** @param {Snapshot} state */
  of(state) {
    return this.#known.get(state.position)?.analysis;
  }

  /** @type {(state: Snapshot, ms: number) => boolean} */
  lacks(state, ms) {
    const known = this.#known.get(state.position);
    const settled = known && (known.ms >= ms || known.analysis.moves.every((move) => move.exact));
    return state.winner === null && !settled;
  }

  /** @type {(from: Snapshot, to: Snapshot) => MoveReview | undefined} */
  reviewOf(from, to) {
    return this.#reviews.get(moveKey(from, to));
  }

  /**
   * Replaces the work to do: the position shown first, then a review of each move.
   * @param {Work | null} work
   */
  want(work) {
    this.#wanted = work;
    if (!work) this.#feed.stop();
    else if (!this.#isRunning && this.#next()) void this.#feed.follow(async () => this.#next()?.());
  }

  /** @returns {(() => Promise<unknown>) | null} The request that is most wanted, which keeps its own answer. */
  #next() {
    if (!this.#wanted) return null;
    const { shown, ms, game } = this.#wanted;
    const { variant, position } = shown;
    if (this.lacks(shown, ms))
      return async () =>
        this.#known.set(position, { ms, analysis: await search("analysis", { variant, position, ms }) });
    // From the end, where values are proven at once and games are decided.
    const ply = game.findLastIndex((to, at) => at > 0 && !this.reviewOf(game[at - 1], to));
    if (ply < 0) return null;
    const [from, to] = game.slice(ply - 1);
    const options = { variant, position: from.position, moves: String(to.last_move) };
    return async () => this.#reviews.set(moveKey(from, to), await search("review", options));
  }
}
