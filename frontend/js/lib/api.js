// The server's HTTP routes.

import { byId, refill } from "./dom.js";
import { queryOf } from "./links.js";

/** @import { ListedVariant, Options } from "./protocol.js" */

/** A request that failed. `code` is the server's, or `offline`. */
export class ApiError extends Error {
  /**
   * @param {string} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.code = code;
  }

  /** Whether the same request may work in a moment. */
  get isPassing() {
    return this.code === "offline" || this.code === "busy";
  }
}

/** Longer than any search that the server runs for the page. */
const TIMEOUT_MS = 15_000;

/** For a request that the server answers at once: past this, the link is taken to be dead. */
export const quickly = () => ({ signal: AbortSignal.timeout(4000) });

/** What the server is like. It is filled in before any screen is shown. */
export const server = {
  token_required: false,
  store: true,
  arena: false,
  /** @type {ListedVariant[]} */
  variants: [],
};

/** @type {(path: string, options?: Options, init?: RequestInit) => Promise<any>} */
export async function api(path, options = {}, init = {}) {
  const request = { signal: AbortSignal.timeout(TIMEOUT_MS), ...init };
  const response = await fetch(`/api/${path}${queryOf(options)}`, request).catch(() => {
    throw new ApiError("offline", "The server is not answering.");
  });
  const body = await response.json().catch(() => null);
  if (response.ok && body) return body;
  throw new ApiError(body?.code ?? "failed", body?.message ?? `The server answered ${response.status}.`);
}

/** @type {(ms: number) => Promise<void>} */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** @type {(offline: boolean, why?: string) => void} */
export function showOffline(offline, why = "The server is not answering.") {
  const banner = byId("offline");
  banner.hidden = !offline;
  refill(banner, why, () => `${why} Trying again…`);
}

/** Waits for as long as the server is down. */
export async function loadServerInfo() {
  for (;;) {
    const answers = await Promise.all(["server", "variants"].map((path) => api(path, {}, quickly()))).catch(
      () => null,
    );
    showOffline(!answers);
    if (answers) return void Object.assign(server, ...answers);
    await sleep(1000);
  }
}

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
