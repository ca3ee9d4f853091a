// The list of games: the stored ones, newest first, or those of the file that the address names.

import { read } from "../data/requests.js";
import { server } from "../lib/api.js";
import { fill, h, setTitle } from "../lib/dom.js";
import { link } from "../lib/links.js";
import { emptyState } from "../ui/notices.js";
import { keptFile } from "./file-cache.js";
import { FileScreen } from "./file-screen.js";
import { GameList } from "./game-list.js";
import { noStore } from "./no-store.js";
import { openFileButtons } from "./open-file.js";

/** The server counts no further. */
const MAX_COUNTED = 10_000;

/** @type {import("./game-list.js").Library} */
const STORE = {
  address: { view: "games" },
  players: async (search) => (await read("players", { search })).players,
  async page(filter, before) {
    const page = await read("games", { ...filter, count: !before, before });
    return { ...page, isCountCut: page.total === MAX_COUNTED };
  },
  linkTo: ({ id }) => link({ game: id }),
  whenEmpty() {
    const play = h("a", { class: "button primary", href: link({ view: "play" }) }, "Play a game");
    return emptyState("No games yet", "Every game played on this server is kept here.", play);
  },
};

const ELSEWHERE =
  "This address is of a file that was opened in another browser, or long ago. Open the same file here. " +
  "To send someone a game without its file, use the Link button of its replay.";

/** @type {import("../main.js").Screen} */
export async function show(root, query) {
  setTitle("Games");
  const buttons = openFileButtons(root);
  const key = query.get("file");
  if (key) {
    const file = await keptFile(key);
    if (file) return new FileScreen(root, file, buttons).showAddress();
    const stored = h("a", { class: "button", href: link({ view: "games" }) }, "The server's games");
    return fill(
      root,
      h("div", { class: "page narrow" }, emptyState("That file is not here", ELSEWHERE, buttons, stored)),
    );
  }
  const list = server.store && new GameList(STORE, query);
  const head = h("div", { class: "row spread" }, h("h1", {}, "Games"), buttons);
  fill(root, h("div", { class: "page wide stack" }, head, list ? list.element : noStore()));
  if (list) await list.search();
}
