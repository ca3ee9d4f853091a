// A private league is read with a member's key or the server's token, which the page asks for when it first needs one.
// Either is kept for this tab alone, since the computer may be a shared one. Both travel
// only in headers and hellos.

import { hasCode, server } from "../lib/api.js";
import { askForSecret } from "../ui/secret.js";
import { isKey, memberKey, setMemberKey } from "./key.js";
import { keepToken, keepTokenInTab, token } from "./token.js";

/** @type {Promise<boolean> | null} The open question, which all requests share. Once declined, it is not put again. */
let asking = null;

/** What a viewer's hello says in order to see a league's rooms. */
export const pass = () => ({ key: memberKey(), token: token() });

/**
 * Asks for a key or the token, and says whether one was given.
 * @type {(wasWrong: boolean) => Promise<boolean>}
 */
export async function askForPass(wasWrong) {
  const staff = server.token_required ? ", or the server's token" : "";
  const why = `Give the key that your bot plays with${staff}.`;
  const label = server.token_required ? "Key or token" : "Key";
  const given = await askForSecret({ label, title: "This league is private", why }, wasWrong);
  if (!given) return false;
  if (isKey(given) || !server.token_required) setMemberKey(given);
  else keepTokenInTab(given);
  return true;
}

/** Drops the secret that the server has just refused: the key, or with none the token. */
function forgetSecret() {
  if (memberKey()) setMemberKey(null);
  else keepToken(null);
}

/**
 * Sends a request with the key or the token. While the server refuses, one is asked for, until the user declines.
 * @type {<T>(send: (secret: string | undefined) => Promise<T>) => Promise<T>}
 */
export async function withPass(send) {
  for (let wasWrong = false; ; ) {
    const secret = memberKey() ?? token();
    try {
      return await send(secret);
    } catch (error) {
      if (!hasCode(error, "unauthorized")) throw error;
      if (secret !== (memberKey() ?? token())) continue;
      wasWrong ||= Boolean(secret);
      if (secret) forgetSecret();
      else if (await (asking ??= askForPass(wasWrong))) asking = null;
      else throw error;
    }
  }
}
