// The server's token is asked for once and kept in this browser. It travels only in hellos and headers.

import { ApiError, hasCode, server } from "../lib/api.js";
import { browserStore } from "../lib/storage.js";
import { askForSecret } from "../ui/secret.js";

/** @type {Promise<boolean> | null} The open question, which all requests share. */
let asking = null;

/** @type {() => string | undefined} */
export const token = () => (server.token_required && browserStore.get("token")) || undefined;

/** Whether the token, if one is needed, is at hand. */
export const hasToken = () => !server.token_required || Boolean(token());

/**
 * Sends a request with the token. While that is missing or refused it is asked for, until the user declines.
 * @type {<T>(send: (token: string | undefined) => Promise<T>) => Promise<T>}
 */
export async function withToken(send) {
  for (let mayTry = await ensureToken(); mayTry; ) {
    const sent = token();
    try {
      return await send(sent);
    } catch (error) {
      // An arena has no token that a person could give.
      if (!hasCode(error, "unauthorized") || server.arena) throw error;
      mayTry = await (sent === token() ? replaceToken() : ensureToken());
    }
  }
  throw new ApiError("unauthorized", "The engine needs the server's token.");
}

/** Keeps the token of an address such as `/?token=…`, and takes it out of the address bar and the history. */
export function takeTokenFromAddress() {
  // In a query a `+` stands for a space, but in a pasted token it stands for itself.
  const given = new URLSearchParams(location.search.replaceAll("+", "%2B")).get("token");
  if (given === null) return;
  if (given.trim()) browserStore.set("token", given.trim());
  const address = new URL(location.href);
  address.searchParams.delete("token");
  history.replaceState(history.state, "", address);
}

/** Whether sitting, seating a bot and analysing can go ahead, after asking for the token if need be. */
export const ensureToken = async () => hasToken() || ask(false);

/** Drops a token that the server has refused. */
export function forgetToken() {
  server.token_required = true;
  browserStore.set("token", null);
}

/** After the server has refused: asks again, and says whether a token was given. */
export function replaceToken() {
  const wasWrong = Boolean(token());
  forgetToken();
  return ask(wasWrong);
}

/** @type {(wasWrong: boolean) => Promise<boolean>} */
function ask(wasWrong) {
  const why = "Anyone may watch. To play or analyse, get the token from whoever runs the server.";
  asking ??= askForSecret({ label: "Token", title: "This server has a token", why }, wasWrong).then((given) => {
    asking = null;
    if (given) browserStore.set("token", given);
    return Boolean(token());
  });
  return asking;
}
