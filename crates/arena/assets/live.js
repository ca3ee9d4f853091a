// Keeps the live standings fresh, shows the game at each table, and replays the latest games.

import { GameBrowser, onReplayLink } from "/js/arena/game-browser.js";
import { Board } from "/js/board/board.js";
import { quickly, sleep } from "/js/lib/api.js";
import { byId, fill, h } from "/js/lib/dom.js";
import { link, socketUrl } from "/js/lib/links.js";

const REFRESH_MS = 1000;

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
      h("bdi", { class: `side p${seat}`, title: update.players[seat].name }, update.players[seat].name),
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

/** After the first games, the list changes only when the reader asks, so that a replay is not cut off. */
async function loadLatestGames() {
  const latest = await (await fetch("/arena/games", quickly())).json();
  if (!latest.games.length) return;
  byId("replays").hidden = false;
  browser.show(latest);
}

async function refresh() {
  const [page, list] = await Promise.all(["/arena", "/api/rooms"].map((path) => fetch(path, quickly())));
  updateStandings(new DOMParser().parseFromString(await page.text(), "text/html"));
  /** @type {{rooms: {room: string}[]}} */
  const { rooms } = await list.json();
  const names = rooms.map(({ room }) => room).sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  for (const room of names) if (/^table-/.test(room) && !tables.has(room)) addTable(room);
  if (byId("replays").hidden) await loadLatestGames();
}

/** @param {boolean} isAnswering */
function showLink(isAnswering) {
  const isComplete = byId("progress").dataset.complete === "true";
  byId("ended").hidden = !isComplete;
  byId("silent").hidden = isAnswering || isComplete;
  byId("reload").hidden = !isAnswering || isComplete;
  if (!isAnswering || isComplete) clearTables();
  return isComplete;
}

byId("replays").append(browser.element);
byId("reload").onclick = () => loadLatestGames().catch(() => showLink(false));
onReplayLink(async (id) => {
  if (!browser.open(id)) await loadLatestGames().catch(() => {});
  byId("too-old").hidden = browser.open(id);
});
const tryRefresh = () =>
  refresh().then(
    () => true,
    () => false,
  );
while (!showLink(await tryRefresh())) await sleep(REFRESH_MS);
