// The one way in which the page waits for data: it tries again after a failure that may pass, says so meanwhile, and
// asks nothing more while its tab is hidden.

import { ApiError, QUICK } from "../lib/api.js";
import { showTrouble } from "../lib/banner.js";

/**
 * One try. A request that is repeated at intervals passes `init` on, which notices a dead link sooner once the first
 * answer, which may take the server a while, has come.
 * @template T
 * @typedef {(init: import("../lib/api.js").Init) => Promise<T>} Request
 */

/**
 * | Status | Means |
 * |---|---|
 * | `loading` | No answer has come yet. With an error, it is being asked for again |
 * | `fresh` | The last request was answered, and another will follow |
 * | `stale` | An answer has been shown, but the last request failed. It is being asked for again |
 * | `failed` | Asking again would not help |
 * | `finished` | The last answer has been shown |
 * @typedef {"loading" | "fresh" | "stale" | "failed" | "finished"} Status
 */

/**
 * @template T
 * @typedef {object} Terms
 * @property {number} [everyMs] The pause before it asks again. Without one, the first answer is the last.
 * @property {(answer: T) => boolean} [isFinal]
 * @property {(trouble: string, status: Status) => void} [onStatus] Says what is wrong, in place of the page's banner.
 *   `trouble` is empty if nothing is.
 * @property {(error: unknown) => void} [onFailure] Takes a failure that will not pass.
 * @property {boolean} [staysAwake] Whether it goes on asking in a hidden tab.
 */

const FIRST_RETRY_MS = 500;
const MAX_RETRY_MS = 4000;

/**
 * Waits for `ms`, and for as long as the tab is hidden. A tab that is shown again waits no longer.
 * @type {(ms: number, staysAwake?: boolean) => Promise<void>}
 */
function rest(ms, staysAwake) {
  // A hidden tab's timers can be a minute late, so none is set that is not needed.
  if (staysAwake && ms === 0) return Promise.resolve();
  return new Promise((resolve) => {
    const wake = () => {
      if (document.hidden && !staysAwake) return;
      clearTimeout(timer);
      document.removeEventListener("visibilitychange", wake);
      resolve();
    };
    const timer = setTimeout(wake, ms);
    document.addEventListener("visibilitychange", wake);
  });
}

/** @template T */
export class Feed {
  #show;
  #terms;
  #hasAnswer = false;
  /** @type {object | null} Stands for the request that is being followed. */
  #current = null;

  /**
   * @param {(answer: T) => unknown} show If it gives a promise, the next request waits for that.
   * @param {Terms<T>} [terms]
   */
  constructor(show, terms = {}) {
    this.#show = show;
    this.#terms = terms;
  }

  /**
   * Follows `request` from now on, in place of any other. The promise is kept once the first answer has come. It is
   * broken if the feed fails before it has had any, unless `onFailure` takes that.
   * @param {Request<T>} request
   * @returns {Promise<void>}
   */
  follow(request) {
    const mine = (this.#current = {});
    this.#report("loading");
    return new Promise((resolve, reject) => {
      this.#run(request, () => mine === this.#current, resolve)
        .catch((error) => this.#fail(error))
        .then(resolve, reject);
    });
  }

  stop() {
    this.#current = null;
    this.#report("finished");
  }

  /** @type {(request: Request<T>, isWanted: () => boolean, onAnswer: () => void) => Promise<void>} */
  async #run(request, isWanted, onAnswer) {
    const { everyMs, isFinal, staysAwake } = this.#terms;
    for (let retryMs = FIRST_RETRY_MS; isWanted(); ) {
      let answer;
      try {
        answer = await request(this.#hasAnswer ? QUICK : {});
      } catch (error) {
        if (!isWanted()) return;
        if (!(error instanceof ApiError && error.isPassing)) throw error;
        this.#report(this.#hasAnswer ? "stale" : "loading", `${error.message} Trying again…`);
        // The jitter keeps a whole class from coming back in the same instant.
        await rest(retryMs * (0.75 + Math.random() / 2));
        retryMs = Math.min(2 * retryMs, MAX_RETRY_MS);
        continue;
      }
      if (!isWanted()) return;
      const isLast = everyMs === undefined || isFinal?.(answer);
      this.#hasAnswer = true;
      retryMs = FIRST_RETRY_MS;
      this.#report(isLast ? "finished" : "fresh");
      const shown = this.#show(answer);
      onAnswer();
      await shown;
      if (isLast) return;
      await rest(everyMs, staysAwake);
    }
  }

  /** @param {unknown} error */
  #fail(error) {
    const { onFailure } = this.#terms;
    const isLate = this.#hasAnswer && !onFailure && error instanceof ApiError;
    this.#report("failed", isLate ? `${error.message} Reload the page to try again.` : "");
    if (onFailure) onFailure(error);
    else if (!(error instanceof ApiError) && this.#hasAnswer) reportError(error);
    else if (!isLate) throw error;
  }

  /** @type {(status: Status, trouble?: string) => void} */
  #report(status, trouble = "") {
    if (this.#terms.onStatus) this.#terms.onStatus(trouble, status);
    else showTrouble(this, trouble);
  }
}

/**
 * One answer, however many tries it takes.
 * @type {<T>(request: () => Promise<T>, onStatus?: Terms<T>["onStatus"]) => Promise<T>}
 */
export const load = (request, onStatus) =>
  new Promise((resolve, onFailure) => void new Feed(resolve, { onStatus, onFailure }).follow(request));
