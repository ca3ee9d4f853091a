// One request to the server. Screens ask through `data/`, which tries again and supplies the token or the key.

import { queryOf } from "./links.js";

/** @import { ListedVariant, Options } from "./protocol.js" */

/** Of the server itself, or of a proxy that cannot reach it. */
const PASSING_STATUSES = [408, 429, 502, 503, 504];

/** A request that failed. `code` is the server's, or `offline`. */
export class ApiError extends Error {
  /**
   * @param {string} code
   * @param {string} message
   * @param {boolean} [isPassing] Whether the same request may work in a moment.
   */
  constructor(code, message, isPassing = false) {
    super(message);
    this.code = code;
    this.isPassing = isPassing;
  }
}

/** @type {(error: unknown, code: string) => boolean} */
export const hasCode = (error, code) => error instanceof ApiError && error.code === code;

/** Longer than any search that the server runs for the page. */
const TIMEOUT_MS = 15_000;

/** For a request that the server answers at once: past this, the link is taken to be dead. */
export const QUICK = { timeoutMs: 4000 };

/** What the server is like. It is filled in before any screen is shown. */
export const server = {
  token_required: false,
  store: true,
  arena: false,
  /** @type {ListedVariant[]} */
  variants: [],
};

/** @typedef {RequestInit & {timeoutMs?: number}} Init */

/**
 * @type {(path: string, options?: Options, init?: Init) => Promise<any>} `path` is under `/api/`, unless it starts
 *   with a slash.
 */
export async function api(path, options = {}, { timeoutMs = TIMEOUT_MS, ...init } = {}) {
  const url = `${path.startsWith("/") ? "" : "/api/"}${path}${queryOf(options)}`;
  const response = await fetch(url, { signal: AbortSignal.timeout(timeoutMs), ...init }).catch(() => null);
  const body = await response?.json().catch(() => null);
  if (response?.ok && body) return body;
  const isPassing = !response || response.ok || PASSING_STATUSES.includes(response.status);
  if (isPassing && !body?.code) throw new ApiError("offline", "The server is not answering.", true);
  const message = body?.code === "busy" ? "The server is busy." : body?.message;
  throw new ApiError(body?.code ?? "failed", message ?? `The server answered ${response?.status}.`, isPassing);
}

/** @type {(ms: number) => Promise<void>} */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Of requests that overlap only the latest counts. The function that this returns starts one, and gives
 * a test of whether it is still the latest.
 */
export function latestOnly() {
  let started = 0;
  return () => {
    const mine = ++started;
    return () => mine === started;
  };
}
