// The spectator's screen.

import { memberKey } from "../data/key.js";
import { askForPass } from "../data/pass.js";
import { lessonOffer } from "../learn/offer.js";
import { server } from "../lib/api.js";
import { fill, h, isShortcut } from "../lib/dom.js";
import { link } from "../lib/links.js";
import { Socket } from "../lib/socket.js";
import { RoomView } from "../room/room-view.js";
import { fullScreenButton } from "../ui/full-screen.js";
import { iconButton } from "../ui/icons.js";
import { failure, toast } from "../ui/notices.js";
import { ensureToken, forgetToken, replaceToken, token } from "../data/token.js";
import { invitation } from "./invitation.js";
import { RoomList } from "./rooms.js";

/** @import { Message, Options, Refusal, Update } from "../lib/protocol.js" */

const DEMO_PLAYERS = ["level:5", "level:6"];

/** @type {Record<string, 1 | -1 | undefined>} A presenter's remote has these keys too. */
const ROOM_KEYS = { PageDown: 1, PageUp: -1 };

/** @type {import("../main.js").Screen} */
export async function show(root, query) {
  // An arena plays at tables, which its standings show side by side.
  const room = query.get("room");
  if (server.arena && !room) return location.replace("/arena");
  const settings = room ? { room, variant: query.get("variant"), position: query.get("position") } : {};
  const setsUp = Boolean(room) && ["demo", "variant", "position"].some((option) => query.has(option));
  const demo = setsUp && (await ensureToken()) && query.has("demo");
  new Spectator(root, settings, demo);
}

class Spectator {
  #root;
  #settings;
  #demo;
  #socket;
  #rooms = new RoomList(
    (room) => {
      if (room !== this.#settings.room) history.pushState(null, "", link({ room }));
      this.#watch(room);
      // On a phone the list is far below the board.
      if (this.#view.board.element.getBoundingClientRect().top < 0) scrollTo(0, 0);
    },
    () => this.#draw(),
  );
  #view = new RoomView({
    top: lessonOffer(),
    buttons: {
      unseat: h("button", { onclick: () => this.#act({ action: "unseat_bot" }) }, "Unseat the built-in"),
    },
    tools: [
      h(
        "span",
        { class: "full-screen-only", "data-repeats": true },
        iconButton("next", "Next room (Page Down)", () => this.#rooms.pickNeighbour(1)),
      ),
      fullScreenButton(),
    ],
    side: [this.#rooms.element],
  });
  /** @type {{update: Update, at: number} | null} */
  #latest = null;
  #isDrawDue = false;
  #isOffline = false;
  /** @type {Options[]} What to send once the next connection is up. */
  #queued = [];
  /** @type {Options[]} What was last sent on this connection, to send again with a token if it is refused. */
  #asked = [];
  #fresh = true;
  /** @type {string | undefined} */
  #tokenSent;

  /**
   * @param {HTMLElement} root
   * @param {Options} settings The room that the address names, and what it asks of that room.
   * @param {boolean} demo Whether to fill the room, if it is empty, with built-in players.
   */
  constructor(root, settings, demo) {
    this.#root = root;
    this.#settings = settings;
    this.#demo = demo;

    this.#socket = new Socket({
      hello: () => {
        this.#fresh = true;
        this.#asked = [];
        this.#tokenSent = token();
        return { client: "frontend", ...this.#settings, token: this.#tokenSent, key: memberKey() };
      },
      receive: (message) => this.#receive(message),
      refused: (refusal) => this.#refused(refusal),
      dropped: () => {
        this.#isOffline = true;
        this.#draw();
      },
    });
    addEventListener("popstate", () => this.#watch(new URLSearchParams(location.search).get("room")));
    addEventListener("keydown", (event) => {
      const step = document.fullscreenElement && isShortcut(event) && ROOM_KEYS[event.key];
      if (!step) return;
      event.preventDefault();
      this.#rooms.pickNeighbour(step);
    });
  }

  /**
   * Changes room without loading the page again, which would end full screen.
   * @param {string | null} room
   */
  #watch(room) {
    if (room === (this.#settings.room ?? null)) return;
    this.#settings = room ? { room } : {};
    this.#demo = false;
    this.#queued = [];
    this.#socket.connect();
  }

  /** @param {Message} message */
  #receive(message) {
    if (message.type === "error") {
      if (message.code !== "unauthorized") return toast(message.message);
      this.#queued = this.#asked;
      this.#refused(message);
    }
    if (message.type !== "update") return;
    if (this.#fresh) {
      this.#fresh = false;
      if (this.#demo && !message.players[1] && !message.players[2]) {
        this.#queued = DEMO_PLAYERS.map((player) => ({ action: "seat_bot", player }));
      }
      this.#asked = this.#queued.splice(0);
      for (const action of this.#asked) this.#socket.send(action);
    }
    this.#latest = { update: message, at: performance.now() };
    this.#isOffline = false;
    // Instant bots send thousands of updates a second; only the latest in each frame is drawn.
    if (!this.#isDrawDue) requestAnimationFrame(() => this.#draw());
    this.#isDrawDue = true;
  }

  /** @param {Refusal} refusal */
  async #refused({ code, message }) {
    const isPrivate = code === "unauthorized" && !this.#tokenSent && !this.#queued.length && !this.#demo;
    if (isPrivate && (await askForPass(Boolean(memberKey())))) return this.#socket.connect();
    if (code === "unauthorized" && !isPrivate) {
      this.#socket.close();
      // Watching needs no token, so one that has gone stale is dropped without a word.
      const isNeeded = this.#queued.length > 0 || (this.#demo && !this.#latest);
      if (!isNeeded) forgetToken();
      if (!isNeeded || !(await replaceToken())) {
        this.#queued = [];
        this.#demo = false;
      }
    } else if (code === "room_mismatch") {
      toast(message);
      this.#settings = { room: this.#settings.room };
    } else if (code !== "closed") {
      const home = h("a", { class: "button primary", href: "/" }, "Watch the main room");
      return fill(this.#root, failure("This room cannot be watched", message, home));
    }
    this.#socket.connect();
  }

  /** @param {Options} action */
  async #act(action) {
    if (!(await ensureToken())) return;
    this.#asked = [action];
    if (this.#tokenSent === token() && this.#socket.send(action)) return;
    // A token counts only in a hello.
    this.#queued = [action];
    this.#socket.connect();
  }

  #draw() {
    this.#isDrawDue = false;
    if (!this.#latest) return;
    const { update, at } = this.#latest;
    if (!this.#view.element.isConnected && !this.#isOffline) fill(this.#root, this.#view.element);
    const account = this.#view.show(update, at, {
      mine: [],
      isOffline: this.#isOffline,
      isArena: server.arena,
    });
    this.#rooms.watch(update.room);
    const elsewhere = this.#rooms.tour.elsewhere(update.room);
    const seatBot = (/** @type {string} */ player) => this.#act({ action: "seat_bot", player });
    const build = () => invitation(update, !this.#settings.room, elsewhere, seatBot);
    this.#view.invite(update, account.invitation, build, !update.players[1] && !update.players[2] && elsewhere);
  }
}
