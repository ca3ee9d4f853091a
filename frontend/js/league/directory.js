// Which leagues this reader may see, and which of them a screen is about.

import { memberKey } from "../data/key.js";
import { askForPass } from "../data/pass.js";
import { get } from "../data/requests.js";
import { noStore } from "../games/no-store.js";
import { hasCode, server } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { link } from "../lib/links.js";
import { tabStore } from "../lib/storage.js";
import { emptyState } from "../ui/notices.js";
import { leaguePath } from "./model.js";

/** @import { Settings } from "./model.js" */

/** @typedef {{leagues: Settings[], hidden: number}} Directory */

/**
 * One who sees only `open`, and has named no league, is asked once for a key to another.
 * @type {(isNamed: boolean) => Promise<Directory>}
 */
async function listLeagues(isNamed) {
  for (let wasWrong = false; ; wasWrong = true) {
    const list = await get("leagues");
    if (!list.hidden || list.leagues.length > 1 || isNamed || tabStore.get("keyless")) return list;
    if (!(await askForPass(wasWrong))) tabStore.set("keyless", true);
  }
}

/**
 * A running league with members; or else the reader's own; or else the one that ended last, unless bots are playing
 * in `open`.
 * @param {Settings[]} leagues
 */
async function likeliest(leagues) {
  const endOf = (/** @type {Settings} */ { ends }) => (ends ? Date.parse(ends) : Infinity);
  const keyed = leagues.filter(({ name }) => name !== "open");
  const running = keyed.find((league) => endOf(league) > Date.now());
  const own = memberKey() ? keyed.find((league) => !league.public) : undefined;
  const [latest] = keyed.toSorted((a, b) => endOf(b) - endOf(a));
  const chosen = running ?? own ?? (latest && !(await get(leaguePath("open"), { limit: 1 })).online ? latest : null);
  return chosen?.name ?? "open";
}

/**
 * The league that the address names, or the likeliest. If there is no such league, that is said in `root`.
 * @type {(root: HTMLElement, query: URLSearchParams) => Promise<(Directory & {name: string}) | null>}
 */
export async function findLeague(root, query) {
  if (!server.store) {
    fill(root, h("div", { class: "page" }, noStore()));
    return null;
  }
  const typed = query.get("league");
  const missing = (/** @type {unknown} */ error) => (hasCode(error, "not_found") ? null : Promise.reject(error));
  // If it is private, this asks for the key that the list needs too.
  const named = typed ? await get(leaguePath(typed), { limit: 1 }).catch(missing) : null;
  const directory = await listLeagues(Boolean(typed));
  if (named || !typed) return { ...directory, name: named?.name ?? (await likeliest(directory.leagues)) };
  const others = directory.leagues.map(({ name }) =>
    h("a", { class: "button", href: link({ ...Object.fromEntries(query), league: name }) }, name),
  );
  const more = directory.hidden ? " A private one is listed once you have given its key." : "";
  const why = [`No league is called `, h("bdi", {}, typed), `. Check the spelling, or choose one of these.${more}`];
  fill(root, h("div", { class: "page narrow", role: "alert" }, emptyState("There is no such league", why, ...others)));
  return null;
}
