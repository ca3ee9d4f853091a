// Keeps the live standings fresh, shows the game at each table, and replays the latest games.

import { GameBrowser } from "/js/arena/game-browser.js";
import { Board } from "/js/board/board.js";
import { byId, fill, h } from "/js/lib/dom.js";
import { link, socketUrl } from "/js/lib/links.js";

const REFRESH_MS = 1000;

/** Further tables get a link but no board, so that watching takes little from the games. */
const MAX_BOARDS = 8;

/** @type {Set<string>} */
const tables = new Set();
const browser = new GameBrowser();

/** @param {string} room */
function addTable(room) {
  tables.add(room);
  const caption = h("p", {}, `Watch ${room}`);
  const card = h("a", { class: "card stack small", href: link({ room }) }, caption);
  byId("tables").append(card);
  if (tables.size > MAX_BOARDS) return;

  const board = new Board(card);
  const socket = new WebSocket(socketUrl({ room }));
  socket.addEventListener("open", () => socket.send(JSON.stringify({ client: "frontend" })));
  socket.addEventListener("message", ({ data }) => {
    const update = JSON.parse(data);
    // Between two games the table is empty, and the last position is the better picture.
    if (update.type !== "update" || !update.players[1] || !update.players[2]) return;
    const [x, o] = [1, 2].map((seat) => h("bdi", { class: `side p${seat}` }, update.players[seat].name));
    fill(caption, x, " against ", o);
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
    const opened = [...old.querySelectorAll("details")].filter(({ open }) => open).map(({ dataset }) => dataset.player);
    for (const details of fresh.querySelectorAll("details")) details.open = opened.includes(details.dataset.player);
    if (fresh.isEqualNode(old)) return;
    // The box around a table stays, and with it the focus and the scrolling.
    const [oldTable, freshTable] = [old, fresh].map((section) => section.querySelector("table"));
    if (oldTable && freshTable) oldTable.replaceWith(freshTable);
    else old.replaceWith(fresh);
  });
}

/** After the first games, the list changes only when the reader asks, so that a replay is not cut off. */
async function loadLatestGames() {
  const latest = await (await fetch("/arena/games")).json();
  if (!latest.games.length) return;
  byId("replays").hidden = false;
  browser.show(latest);
}

function showEnded() {
  byId("ended").hidden = false;
  byId("reload").hidden = true;
  fill(byId("tables"));
}

async function refresh() {
  const [page, list] = await Promise.all([fetch("/arena"), fetch("/api/rooms")]);
  updateStandings(new DOMParser().parseFromString(await page.text(), "text/html"));
  for (const { room } of (await list.json()).rooms) if (/^table-/.test(room) && !tables.has(room)) addTable(room);
  if (byId("replays").hidden) await loadLatestGames();
  setTimeout(() => refresh().catch(showEnded), REFRESH_MS);
}

byId("replays").append(browser.element);
byId("reload").onclick = () => loadLatestGames().catch(showEnded);
refresh().catch(showEnded);
