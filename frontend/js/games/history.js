// The stored games, newest first.

import { api, latestOnly, server } from "../lib/api.js";
import { fill, h, setTitle } from "../lib/dom.js";
import { link, setAddress } from "../lib/links.js";
import { field } from "../ui/fields.js";
import { emptyState, messageOf, retryButton, toast } from "../ui/notices.js";
import { VariantPicker } from "../ui/variant-picker.js";
import { GameTable } from "./game-table.js";
import { noStore } from "./no-store.js";
import { openFileButtons } from "./open-file.js";

/** @import { Options } from "../lib/protocol.js" */

const TYPING_MS = 300;

/** @type {import("../main.js").Screen} */
export async function show(root, query) {
  setTitle("Games");
  const [player, opponent, league, room] = ["player", "opponent", "league", "room"].map((name) =>
    h("input", {
      type: "search",
      value: query.get(name),
      placeholder: "Any",
      autocomplete: "off",
    }),
  );
  const variant = new VariantPicker(query.get("variant"), { any: true });
  const results = h("div");
  const begin = latestOnly();

  const search = async () => {
    if (!variant.check()) return;
    const typed = Object.entries({ player, opponent, league, room }).map(([key, input]) => [key, input.value.trim()]);
    const filters = { ...Object.fromEntries(typed), variant: variant.value };
    const isLatest = begin();
    setAddress({ view: "games", ...filters });
    const found = await listGames(filters).catch((error) =>
      emptyState("The games cannot be listed", messageOf(error), retryButton(search)),
    );
    if (isLatest()) fill(results, found);
  };
  let typing = 0;
  const oninput = () => {
    clearTimeout(typing);
    typing = setTimeout(search, TYPING_MS);
  };
  const filters = h(
    "div",
    { class: "filters", role: "search", oninput },
    field("Player", player),
    field("Opponent", opponent),
    field("League", league),
    field("Room", room),
    variant.element,
  );
  const head = h("div", { class: "row spread" }, h("h1", {}, "Games"), openFileButtons(root));
  fill(root, h("div", { class: "page stack" }, head, server.store ? [filters, results] : noStore()));
  if (server.store) await search();
}

/** @param {Options} filters */
async function listGames(filters) {
  const table = new GameTable(({ id }) => ({ href: link({ game: id }) }));
  /** @type {(before?: string) => Promise<number>} */
  const addPage = async (before) => {
    const { games, next } = await api("games", { ...filters, before });
    table.add(games, next === null ? null : () => addPage(next).catch((error) => toast(messageOf(error))));
    return games.length;
  };
  if (await addPage()) return table.element;
  if (Object.values(filters).some(Boolean))
    return emptyState("No game matches", "A player, a league or a room must be named in full.");
  const play = h("a", { class: "button primary", href: link({ view: "play" }) }, "Play a game");
  return emptyState("No games yet", "Every game played on this server is kept here.", play);
}
