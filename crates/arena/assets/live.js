// Keeps the live standings fresh, and shows the game at each table.

import { Board } from "../../../frontend/js/board/board.js";

const REFRESH_MS = 1000;

/** Further tables get a link but no board, so that watching takes little from the games. */
const MAX_BOARDS = 8;

const part = (/** @type {Document} */ page, /** @type {string} */ id) =>
  /** @type {HTMLElement} */ (page.getElementById(id));

/** @type {Set<string>} */
const tables = new Set();

/** @type {(parent: HTMLElement, tag: string, className: string) => HTMLElement} */
const add = (parent, tag, className) => parent.appendChild(Object.assign(document.createElement(tag), { className }));

/** @param {string} room */
function addTable(room) {
  tables.add(room);
  const query = new URLSearchParams({ room });
  const card = add(part(document, "tables"), "a", "card stack small");
  card.setAttribute("href", `/?${query}`);
  const caption = add(card, "p", "");
  caption.textContent = `Watch ${room}`;
  if (tables.size > MAX_BOARDS) return;

  const board = new Board(card);
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}/?${query}`);
  socket.addEventListener("open", () => socket.send(JSON.stringify({ client: "frontend" })));
  socket.addEventListener("message", ({ data }) => {
    const update = JSON.parse(data);
    // Between two games the table is empty, and the last position is the better picture.
    if (update.type !== "update" || !update.players[1] || !update.players[2]) return;
    caption.replaceChildren();
    add(caption, "bdi", "side p1").textContent = update.players[1].name;
    caption.append(" against ");
    add(caption, "bdi", "side p2").textContent = update.players[2].name;
    board.show(update);
  });
}

/**
 * Puts in the sections that the arena has drawn anew, and leaves what the reader has opened or scrolled.
 * @param {Document} page
 */
function takeStandings(page) {
  part(document, "progress").replaceWith(part(page, "progress"));
  const sections = [...part(document, "sections").children];
  [...part(page, "sections").children].forEach((fresh, index) => {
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

async function refresh() {
  try {
    const [page, list] = await Promise.all([fetch("/arena"), fetch("/api/rooms")]);
    takeStandings(new DOMParser().parseFromString(await page.text(), "text/html"));
    for (const { room } of (await list.json()).rooms) if (/^table-/.test(room) && !tables.has(room)) addTable(room);
    setTimeout(refresh, REFRESH_MS);
  } catch {
    part(document, "ended").hidden = false;
    part(document, "tables").replaceChildren();
  }
}

refresh();
