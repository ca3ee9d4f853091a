// The choices in an address. One that cannot be followed is named, since the screen would otherwise seem to follow it.

import { h } from "../lib/dom.js";
import { warning } from "./notices.js";

export class AddressReader {
  /** Says what was left out, and takes no room if nothing was. */
  notice = h("div", { class: "stack slot", role: "alert" });
  #query;

  /** @param {URLSearchParams} query */
  constructor(query) {
    this.#query = query;
  }

  /**
   * What the value of `key` means, or null if it has none or an unknown one.
   * @template T
   * @param {string} key
   * @param {(text: string) => T | undefined} meaningOf It is given the value in lower case.
   * @returns {T | null}
   */
  choice(key, meaningOf) {
    const text = this.#query.get(key)?.trim().toLowerCase();
    const meaning = text ? meaningOf(text) : null;
    if (meaning === undefined) this.leaveOut(key, "this page does not know that value");
    return meaning ?? null;
  }

  /** @type {(key: string, why: string) => void} */
  leaveOut(key, why) {
    const given = this.#query.get(key);
    if (given) this.notice.append(warning(h("bdi", {}, `${key}=${given}`), ` in the address was left out: ${why}.`));
  }
}
