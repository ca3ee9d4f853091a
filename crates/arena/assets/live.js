// Keeps the live standings fresh, shows the game at each table, and replays the latest games.

import { GameBrowser, onReplayLink } from "/js/arena/game-browser.js";
import { Board } from "/js/board/board.js";
import { Feed } from "/js/data/feed.js";
import { QUICK, api } from "/js/lib/api.js";
import { byId, fill, h } from "/js/lib/dom.js";
import { link, socketUrl } from "/js/lib/links.js";

/** @typedef {{page: string, ended: boolean, count: number, games: import("/js/arena/unpack.js").PackedGames}} News */

/** How long the arena holds each answer, unless the run ends. Its server then goes, so a hidden tab listens too. */
const WAIT_MS = { shown: 1000, hidden: 8000 };
const TABLES_MS = 1000;

/** Further tables get a link but no board, so that watching takes little from the games. */
const MAX_BOARDS = 8;

/** @type {Map<string, WebSocket | null>} The tables that are shown, each with the source of its board. */
const tables = new Map();
const browser = new GameBrowser();

/** The next refresh adds them again. */
function clearTables() {
  for (const socket of tables.values()) {
    if (socket) socket.onclose = null;
    socket?.close();
  }
  tables.clear();
  fill(byId("tables"));
}

/** @param {string} room */
function addTable(room) {
  tables.set(room, null);
  const caption = h("p", {}, `Watch ${room}`);
  const card = h("a", { class: "card stack small", href: link({ room }) }, caption);
  byId("tables").append(card);
  if (tables.size > MAX_BOARDS) return;

  const board = new Board(card);
  const socket = new WebSocket(socketUrl({ room }));
  tables.set(room, socket);
  socket.onclose = clearTables;
  socket.addEventListener("open", () => socket.send(JSON.stringify({ client: "frontend" })));
  socket.addEventListener("message", ({ data }) => {
    const update = JSON.parse(data);
    // Between two games the table is empty, and the last position is the better picture.
    if (update.type !== "update" || !update.players[1] || !update.players[2]) return;
    const [x, o] = [1, 2].map((seat) =>
      h("bdi", { class: `p${seat}` }, update.players[seat].name),
    );
    fill(caption, x, h("span", { class: "visually-hidden" }, " against "), o);
    board.show(update);
  });
}

/**
 * Puts in the sections that the arena has drawn anew, and leaves what the reader has opened or scrolled.
 * @param {Document} page
 */
function updateStandings(page) {
  const fetched = (/** @type {string} */ id) => /** @type {HTMLElement} */ (page.getElementById(id));
  byId("progress").replaceWith(fetched("progress"));
  if (!fetched("ended").hidden) byId("ended").replaceWith(fetched("ended"));
  const sections = [...byId("sections").children];
  [...fetched("sections").children].forEach((fresh, index) => {
    const old = sections[index];
    const opened = [...old.querySelectorAll("details")]
      .filter(({ open }) => open)
      .map(({ dataset }) => dataset.player);
    for (const details of fresh.querySelectorAll("details"))
      details.open = opened.includes(details.dataset.player);
    if (fresh.isEqualNode(old)) return;
    // The box around a table stays, and with it the focus and the scrolling.
    const [oldTable, freshTable] = [old, fresh].map((section) => section.querySelector("table"));
    if (oldTable && freshTable) oldTable.replaceWith(freshTable);
    else old.replaceWith(fresh);
  });
}

/** @param {{rooms: {room: string}[]}} page */
function showTables({ rooms }) {
  const names = rooms.map(({ room }) => room).sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  for (const room of names) if (/^table-/.test(room) && !tables.has(room)) addTable(room);
}

/** The `count` of the last news. */
let known = 0;

/** @param {News} news */
function showNews({ page, ended, count, games }) {
  // Another run has taken this address.
  if (count < known) return location.reload();
  updateStandings(new DOMParser().parseFromString(page, "text/html"));
  known = count;
  byId("replays").hidden = count === 0;
  if (games.games.length) browser.add(games);
  byId("partial").hidden = browser.count >= count;
  if (!ended) return;
  tableFeed.stop();
  clearTables();
  document.removeEventListener("visibilitychange", onVisibilityChange);
}

/** @param {string} trouble */
function showSilence(trouble) {
  byId("silent").hidden = !trouble;
  if (trouble) clearTables();
}

// The news says when the arena is silent.
const tableFeed = new Feed(showTables, { everyMs: TABLES_MS, onStatus: () => {}, onFailure: () => {} });
const newsFeed = new Feed(showNews, {
  everyMs: 0,
  staysAwake: true,
  isFinal: ({ ended }) => ended,
  onStatus: (trouble, status) => (trouble || status !== "loading") && showSilence(trouble),
  onFailure: (error) => showSilence(String(error)),
});

/** The first answer comes at once. */
function followNews() {
  let isFirst = true;
  void newsFeed.follow(() => {
    const wait = isFirst ? 0 : WAIT_MS[document.hidden ? "hidden" : "shown"];
    isFirst = false;
    return api("/arena/news", { after: known, wait_ms: wait }, { timeoutMs: wait + QUICK.timeoutMs });
  });
}

const onVisibilityChange = () => (document.hidden ? clearTables() : followNews());

byId("replays").append(browser.element);
onReplayLink((id) => browser.open(id));
document.addEventListener("visibilitychange", onVisibilityChange);
followNews();
void tableFeed.follow(() => api("rooms", {}, QUICK));
