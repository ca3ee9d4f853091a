// The spectator's screen.

import { server } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { PLAYERS } from "../lib/protocol.js";
import { Socket } from "../lib/socket.js";
import { RoomView } from "../room/room-view.js";
import { analysisLink } from "../room/status.js";
import { fullScreenButton } from "../ui/full-screen.js";
import { failure, toast } from "../ui/notices.js";
import { ensureToken, replaceToken, token } from "../ui/token.js";
import { invitation } from "./invitation.js";
import { RoomList } from "./rooms.js";

/** @import { Message, Options, Refusal, Update } from "../lib/protocol.js" */

const DEMO_PLAYERS = ["level:5", "level:6"];

/** @type {import("../main.js").Screen} */
export async function show(root, query) {
  const room = query.get("room");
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
  #rooms = new RoomList();

  #analyse = h("a", { class: "button", target: "_blank" }, "Analyse");
  #unseat = h("button", { onclick: () => this.#act({ action: "unseat_bot" }) }, "Unseat the built-in");
  #view = new RoomView({
    tools: fullScreenButton(),
    actions: h("div", { class: "row slot chrome actions" }, this.#analyse, this.#unseat),
    side: [this.#rooms.element],
  });
  /** @type {{update: Update, at: number} | null} */
  #undrawn = null;
  /** @type {Options[]} What to send once the next connection is up. */
  #queued = [];
  /** @type {Options[]} What was last asked for, to ask again with a better token. */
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
        this.#tokenSent = token();
        return { client: "frontend", ...this.#settings, token: this.#tokenSent };
      },
      receive: (message) => this.#receive(message),
      refused: (refusal) => this.#refused(refusal),
      dropped: () => this.#view.freeze(),
    });
  }

  /** @param {Message} message */
  #receive(message) {
    if (message.type === "error") {
      if (message.code === "unauthorized") this.#refused(message);
      else toast(message.message);
    }
    if (message.type !== "update") return;
    if (this.#fresh) {
      this.#fresh = false;
      if (this.#demo && !message.players[1] && !message.players[2]) {
        this.#queued = DEMO_PLAYERS.map((player) => ({ action: "seat_bot", player }));
      }
      for (const action of this.#queued.splice(0)) this.#socket.send(action);
    }
    // Instant bots send thousands of updates a second; only the latest in each frame is drawn.
    if (!this.#undrawn) requestAnimationFrame(() => this.#draw());
    this.#undrawn = { update: message, at: performance.now() };
  }

  /** @param {Refusal} refusal */
  async #refused({ code, message }) {
    if (code === "unauthorized") {
      this.#socket.close();
      if (await replaceToken()) this.#queued = this.#asked;
      else this.#demo = false;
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
    if (!this.#undrawn) return;
    const { update, at } = this.#undrawn;
    this.#undrawn = null;
    if (!this.#view.element.isConnected) fill(this.#root, this.#view.element);
    this.#view.show(update, at);
    this.#rooms.follow(update.room);

    const kinds = PLAYERS.flatMap((player) => update.players[player]?.kind ?? []);
    this.#analyse.hidden = !update.game_id;
    this.#analyse.href = analysisLink(update);
    // An opponent that the agent asked for itself cannot be unseated.
    const isGuest = kinds.includes("builtin") && !update.settings.opponent && !server.arena;
    this.#unseat.hidden = !(isGuest && kinds.includes("agent"));
    const hasRoom = update.status === "waiting" && !server.arena;
    this.#view.invite(
      update,
      hasRoom ? () => invitation(update, (player) => this.#act({ action: "seat_bot", player })) : null,
    );
  }
}
