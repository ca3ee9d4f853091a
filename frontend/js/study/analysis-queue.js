import { ApiError, sleep } from "../lib/api.js";
import { messageOf } from "../ui/notices.js";
import { apiWithToken } from "../ui/token.js";

/** @import { Snapshot } from "../board/snapshot.js" */
/** @import { Analysis, MoveReview, Options } from "../lib/protocol.js" */

/** @typedef {{shown: Snapshot, ms: number, game: Snapshot[]}} Work */
/** @typedef {{path: string, options: Options, keep: (answer: any) => void}} Request */

/** How long the server thinks about the position shown, and when asked for more. */
export const EFFORT_MS = { shown: 400, deep: 3000 };
const RETRY_MS = 1500;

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
  #running = false;
  #onChange;
  #onDenied;

  /**
   * @param {() => void} onChange
   * @param {() => Promise<void>} onDenied The server has refused the token. This must replace it, or end the work.
   */
  constructor(onChange, onDenied) {
    this.#onChange = onChange;
    this.#onDenied = onDenied;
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
    if (!this.#running) this.#run();
  }

  async #run() {
    this.#running = true;
    for (let request; (request = this.#next());) {
      const mayGoOn = await this.#ask(request);
      if (!mayGoOn) break;
    }
    this.#running = false;
  }

  /** @returns {Request | null} */
  #next() {
    if (!this.#wanted) return null;
    const { shown, ms, game } = this.#wanted;
    const { variant, position } = shown;
    if (this.lacks(shown, ms)) {
      const keep = (/** @type {Analysis} */ analysis) => this.#known.set(position, { analysis, ms });
      return { path: "analysis", options: { variant, position, ms }, keep };
    }
    // From the end, where values are proven at once and games are decided.
    const ply = game.findLastIndex((to, at) => at > 0 && !this.reviewOf(game[at - 1], to));
    if (ply < 0) return null;
    const [from, to] = game.slice(ply - 1);
    return {
      path: "review",
      options: { variant, position: from.position, moves: String(to.last_move) },
      keep: (review) => this.#reviews.set(moveKey(from, to), review),
    };
  }

  /** @type {(request: Request) => Promise<boolean>} */
  async #ask({ path, options, keep }) {
    try {
      keep(await apiWithToken(path, options));
      this.error = "";
      this.#onChange();
      return true;
    } catch (error) {
      const code = error instanceof ApiError ? error.code : "";
      if (code === "unauthorized") {
        await this.#onDenied();
        return true;
      }
      const passing = error instanceof ApiError && error.isPassing;
      const cause = code === "busy" ? "The server is busy." : messageOf(error);
      this.error = passing ? `${cause} Trying again…` : cause;
      this.#onChange();
      if (passing) await sleep(RETRY_MS);
      return passing;
    }
  }
}
