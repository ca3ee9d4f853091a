import { ApiError, api, quickly, showOffline, sleep } from "../lib/api.js";

/** @import { Options } from "../lib/protocol.js" */

const REFRESH_MS = 3000;

/**
 * Shows a route's answer, and then each later one. Only the first request can fail it.
 * @type {(path: string, options: Options, show: (answer: any) => void) => Promise<void>}
 */
export async function follow(path, options, show) {
  show(await api(path, options));
  void (async () => {
    for (;;) {
      await sleep(REFRESH_MS);
      if (document.hidden) continue;
      const answer = await api(path, options, quickly()).catch((/** @type {ApiError} */ error) => error);
      const hasFailed = answer instanceof ApiError;
      showOffline(hasFailed, hasFailed ? answer.message : undefined);
      if (!hasFailed) show(answer);
    }
  })();
}
