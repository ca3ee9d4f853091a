// The server's token is asked for once and kept in this browser, or in this tab alone if it was given to see a private
// league. It travels only in hellos and headers.

import { ApiError, hasCode, server } from "../lib/api.js";
import { browserStore, tabStore } from "../lib/storage.js";
import { askForSecret } from "../ui/secret.js";
import { isKey, memberKey, setMemberKey } from "./key.js";

/** @type {Promise<void> | null} The open question, which all requests share. */
let asking = null;

/** @type {() => string | undefined} */
export const token = () => (server.token_required && (tabStore.get("token") ?? browserStore.get("token"))) || undefined;

/** @param {string | null} given It replaces any that this tab or this browser holds. */
export function keepToken(given) {
  tabStore.set("token", null);
  browserStore.set("token", given);
}

/** @param {string} given */
export const keepTokenInTab = (given) => tabStore.set("token", given);

/** Whether the token, if one is needed, is at hand. */
export const hasToken = () => !server.token_required || Boolean(token());

/** Whether the engine can be used with no question asked. A member's key does for that, though not for playing. */
export const mayUseEngine = () => hasToken() || Boolean(memberKey());

/** Whether the engine can be used, after asking for the token or a key if need be. */
export const ensureEngine = async () => mayUseEngine() || askForEngine(false);

const engineSecret = () => token() ?? memberKey();

/**
 * Sends a request with the token or else the key. While none is accepted one is asked for, until the user declines.
 * @type {<T>(send: (secret: string | undefined) => Promise<T>) => Promise<T>}
 */
export async function withEngineSecret(send) {
  for (let mayTry = await ensureEngine(); mayTry; ) {
    const sent = engineSecret();
    try {
      return await send(sent);
    } catch (error) {
      // An arena has no token that a person could give.
      if (!hasCode(error, "unauthorized") || server.arena) throw error;
      if (sent && sent === memberKey()) setMemberKey(null);
      else if (sent === token()) forgetToken();
      mayTry = mayUseEngine() || (await askForEngine(Boolean(sent)));
    }
  }
  throw new ApiError("unauthorized", "The engine needs the server's token or a league member's key.");
}

/** Keeps the token of an address such as `/?token=…`, and takes it out of the address bar and the history. */
export function takeTokenFromAddress() {
  // In a query a `+` stands for a space, but in a pasted token it stands for itself.
  const given = new URLSearchParams(location.search.replaceAll("+", "%2B")).get("token");
  if (given === null) return;
  if (given.trim()) keepToken(given.trim());
  const address = new URL(location.href);
  address.searchParams.delete("token");
  history.replaceState(history.state, "", address);
}

/** Whether sitting and seating a bot can go ahead, after asking for the token if need be. */
export const ensureToken = async () => hasToken() || askToPlay(false);

/** Drops a token that the server has refused. */
export function forgetToken() {
  server.token_required = true;
  keepToken(null);
}

/** After the server has refused: asks again, and says whether a token was given. */
export function replaceToken() {
  const wasWrong = Boolean(token());
  forgetToken();
  return askToPlay(wasWrong);
}

/** @type {(wasWrong: boolean) => Promise<boolean>} */
async function askToPlay(wasWrong) {
  const without = memberKey() ? "Your key lets you watch and analyse, but not play." : "Anyone may watch.";
  await ask("Token", `${without} To play, get the token from whoever runs the server.`, wasWrong, keepToken);
  return Boolean(token());
}

/** @type {(wasWrong: boolean) => Promise<boolean>} */
async function askForEngine(wasWrong) {
  const why = "To analyse, give the key that your bot plays with in a league, or get the token from whoever runs the server.";
  await ask("Key or token", why, wasWrong, (given) => (isKey(given) ? setMemberKey(given) : keepToken(given)));
  return mayUseEngine();
}

/** @type {(label: string, why: string, wasWrong: boolean, keep: (given: string) => void) => Promise<void>} */
function ask(label, why, wasWrong, keep) {
  asking ??= askForSecret({ label, title: "This server has a token", why }, wasWrong).then((given) => {
    asking = null;
    if (given) keep(given);
  });
  return asking;
}
