import { ApiError, api, sleep } from "../lib/api.js";
import { messageOf } from "../ui/notices.js";
import { replaceToken, token } from "../ui/token.js";

/** @import { Snapshot } from "../board/snapshot.js" */
/** @import { Analysis } from "../lib/protocol.js" */

/** How long the server thinks about each position of the graph, about the one shown, and when asked for more. */
export const EFFORT_MS = { graph: 100, shown: 400, deep: 3000 };
const RETRY_MS = 1500;

/** Asks the server for analyses, one at a time so as to leave room for others, and keeps them. */
export class AnalysisQueue {
  /** Why no answers are coming, if they are not. */
  error = "";
  /** @type {Map<string, {analysis: Analysis, ms: number}>} */
  #known = new Map();
  /** @type {[Snapshot, number][]} */
  #wanted = [];
  #running = false;
  #onChange;
  #onDenied;

  /**
   * @param {() => void} onChange
   * @param {() => void} onDenied The server wants a token, and the user has none.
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

  /**
   * Replaces the work to do.
   * @param {[state: Snapshot, ms: number][]} wanted The most urgent first.
   */
  want(wanted) {
    this.#wanted = wanted;
    if (!this.#running) this.#run();
  }

  async #run() {
    this.#running = true;
    for (let next; (next = this.#wanted.find(([state, ms]) => this.lacks(state, ms)));) {
      const mayGoOn = await this.#ask(...next);
      if (!mayGoOn) break;
    }
    this.#running = false;
  }

  /** @type {(state: Snapshot, ms: number) => Promise<boolean>} */
  async #ask({ variant, position }, ms) {
    try {
      const analysis = await api("analysis", { variant, position, ms }, { headers: authorization() });
      this.#known.set(position, { analysis, ms });
      this.error = "";
      this.#onChange();
      return true;
    } catch (error) {
      const code = error instanceof ApiError ? error.code : "";
      if (code === "unauthorized") {
        if (!(await replaceToken())) this.#onDenied();
        return true;
      }
      const passing = code === "busy" || code === "offline";
      const cause = code === "busy" ? "The server is busy." : messageOf(error);
      this.error = passing ? `${cause} Trying again…` : cause;
      this.#onChange();
      if (passing) await sleep(RETRY_MS);
      return passing;
    }
  }
}

/** @returns {Record<string, string>} */
function authorization() {
  const secret = token();
  // A header holds bytes, so a token in another script goes as its UTF-8.
  return secret
    ? { Authorization: `Bearer ${String.fromCharCode(...new TextEncoder().encode(secret))}` }
    : {};
}
