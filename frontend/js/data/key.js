// A league member's key is kept for this tab alone.

import { tabStore } from "../lib/storage.js";

/** @type {() => string | undefined} */
export const memberKey = () => tabStore.get("key") ?? undefined;

/** @param {string | null} key */
export const setMemberKey = (key) => tabStore.set("key", key);

/** @type {(secret: string) => boolean} Tells a key from a token. */
export const isKey = (secret) => /^uttt_\w{20}/i.test(secret);
