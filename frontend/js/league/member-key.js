// In a league only a member's own key reads its bot's notes.

import { load } from "../data/feed.js";
import { memberKey, setMemberKey } from "../data/key.js";
import { keepToken, token } from "../data/token.js";
import { api, hasCode } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { messageOf, toast } from "../ui/notices.js";
import { askForSecret, authorization } from "../ui/secret.js";

/** @import { GameRecord } from "../lib/protocol.js" */

const WORDS = {
  label: "Key",
  title: "Read your bot's notes",
  why: "Give the key that your bot plays with. Only this tab keeps it.",
};
const NO_NOTES = "That key reads no notes here: its bot left none in this game.";

/** @type {(path: string, key: string) => Promise<GameRecord | null>} Null if the key is refused. */
const recordForKey = (path, key) =>
  load(() => api(path, {}, { headers: authorization(key) })).catch((error) =>
    hasCode(error, "unauthorized") ? null : Promise.reject(error),
  );

/** @param {string | null} key */
function reloadWith(key) {
  setMemberKey(key);
  location.reload();
}

/**
 * A button that asks for a key, if `record` may hold notes that one would read.
 * @type {(record: GameRecord, path: string) => HTMLElement | false}
 */
export function notesKeyButton({ league, notes }, path) {
  const ask = async () => {
    for (let key, wasWrong = false; (key = await askForSecret(WORDS, wasWrong)); wasWrong = true) {
      const record = await recordForKey(path, key);
      if (record) return record.notes ? reloadWith(key) : toast(NO_NOTES);
    }
  };
  const onclick = () => ask().catch((error) => toast(messageOf(error)));
  const hasKeys = Boolean(league) && league !== "open";
  return hasKeys && !notes && !memberKey() && h("button", { class: "compact", onclick }, "Show my bot's notes");
}

/** A button for someone who is about to hand over their screen, or who has another key to give. */
export function forgetButton() {
  const held = [memberKey() && "my key", token() && "the token"].filter(Boolean);
  const onclick = () => {
    keepToken(null);
    reloadWith(null);
  };
  return held.length > 0 && h("button", { class: "compact", onclick }, `Forget ${held.join(" and ")}`);
}
