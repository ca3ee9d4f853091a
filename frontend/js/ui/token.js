// The server's token is asked for once and kept in this browser. It travels only in hellos and headers.

import { api, server } from "../lib/api.js";
import { browserStore } from "../lib/storage.js";
import { askForSecret, authorization } from "./secret.js";

/** @type {() => string | undefined} */
export const token = () => (server.token_required && browserStore.get("token")) || undefined;

/** @type {(path: string, options: import("../lib/protocol.js").Options) => Promise<any>} */
export const apiWithToken = (path, options) => api(path, options, { headers: authorization(token()) });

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
export const ensureToken = async () => !server.token_required || Boolean(token()) || ask(false);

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
async function ask(wasWrong) {
  const why = "Anyone may watch. To play or analyse, get the token from whoever runs the server.";
  const given = await askForSecret({ label: "Token", title: "This server has a token", why }, wasWrong);
  if (given) browserStore.set("token", given);
  return Boolean(token());
}
