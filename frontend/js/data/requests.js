// The server's routes, for screens. `read` and `search` make one try, for a `Feed`, and `get` waits for an answer.

import { api } from "../lib/api.js";
import { authorization } from "../ui/secret.js";
import { load } from "./feed.js";
import { withPass } from "./pass.js";
import { withEngineSecret } from "./token.js";

/** @import { Init } from "../lib/api.js" */
/** @import { Options } from "../lib/protocol.js" */

/** @typedef {(path: string, options?: Options, init?: Init) => Promise<any>} Request */

/** @type {Request} What this reader may see. For a private league, a key or the token is asked for. */
export const read = (path, options, init) =>
  withPass((secret) => api(path, options, { ...init, headers: { ...init?.headers, ...authorization(secret) } }));

/** @type {Request} A route that runs the engine. If the server has a token, that or a member's key is needed. */
export const search = (path, options) =>
  withEngineSecret((secret) => api(path, options, { headers: authorization(secret) }));

/** @type {Request} */
export const get = (path, options, init) => load(() => read(path, options, init));
