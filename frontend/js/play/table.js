// A person's seat in a room.

import { server } from "../lib/api.js";
import { fill, h, refill } from "../lib/dom.js";
import { fullLink, link } from "../lib/links.js";
import { PLAYERS, other } from "../lib/protocol.js";
import { Socket } from "../lib/socket.js";
import { variantRules } from "../lib/variants.js";
import { RoomView } from "../room/room-view.js";
import { namesOf } from "../room/status.js";
import { copy } from "../ui/copy.js";
import { icon, iconButton } from "../ui/icons.js";
import { failure, retryButton, toast } from "../ui/notices.js";
import { replaceToken, token } from "../ui/token.js";
import { invitation } from "./invitation.js";
import { forgetSeat, saveSeat } from "./seat.js";
import { WinnerScreen } from "./winner.js";

/** @import { Cell, Player } from "../board/snapshot.js" */
/** @import { Message, Refusal, State, Update } from "../lib/protocol.js" */
/** @import { Seat } from "./seat.js" */

/** The longest that the server will hold a seat: enough for a reload, or to send a link from a phone. */
const HOLD_MS = 120_000;
const CONFIRM_MS = 4000;

/** @type {(root: HTMLElement, seat: Seat) => void} */
export const sitDown = (root, seat) => void new Table(root, seat);

/** @type {(onclick?: () => void, style?: string) => HTMLElement} */
export const newGameLink = (onclick, style = "") =>
  h("a", { class: `button ${style}`, href: link({ view: "play" }), onclick }, "New game");

class Table {
  #root;
  #seat;
  #socket;
  /** @type {readonly Player[]} */
  #mine = [];
  /** @type {{update: Update, at: number} | null} */
  #latest = null;
  /** @type {State | null} The prompt not yet answered. */
  #prompt = null;
  #sureUntil = 0;
  #resign = h("button", { onclick: () => this.#askToResign() });
  #rematch = h("button", { class: "primary", onclick: () => this.#askForRematch() }, "Rematch");
  #newGame = newGameLink(() => this.#leave());
  #help = h("div", { class: "help muted small stack" });
  #winner = new WinnerScreen(
    () => this.#askForRematch(),
    newGameLink(() => this.#leave(), "quiet"),
  );
  #view = new RoomView({
    onMove: (cell) => this.#move(cell),
    tools: iconButton("link", "Copy a link for spectators", () => copy(fullLink({ room: this.#seat.room }))),
    actions: h("div", { class: "row slot actions" }, this.#resign, this.#rematch, this.#newGame),
    side: [this.#help],
  });

  /**
   * @param {HTMLElement} root
   * @param {Seat} seat
   */
  constructor(root, seat) {
    this.#root = root;
    this.#seat = seat;
    this.#view.board.element.append(this.#winner.element);
    this.#socket = new Socket({
      hello: () => {
        const { room, hello, resume } = this.#seat;
        return {
          client: "human",
          protocol: 2,
          room,
          hold_ms: HOLD_MS,
          token: token(),
          ...(resume ? { resume } : hello),
        };
      },
      receive: (message) => this.#receive(message),
      refused: (refusal) => this.#refused(refusal),
      dropped: () => {
        this.#prompt = null;
        this.#draw();
        this.#view.freeze();
      },
    });
  }

  /** @param {Message} message */
  #receive(message) {
    if (message.type === "setup") {
      this.#mine = this.#seat.hello.seat === "both" ? PLAYERS : [message.player_id];
      this.#seat.resume = message.resume;
      saveSeat(this.#seat);
    } else if (message.type === "state") {
      this.#prompt = this.#mine.includes(message.current_turn) ? message : null;
    } else if (message.type === "game_over") {
      this.#prompt = null;
    } else if (message.type === "update") {
      this.#latest = { update: message, at: performance.now() };
    } else if (message.type === "error") {
      toast(message.code === "late_move" ? "That move came too late." : message.message);
    }
    if (this.#latest && !this.#view.element.isConnected && message.type === "update") {
      fill(this.#root, this.#view.element);
      scrollTo(0, 0);
      this.#draw();
      this.#view.board.focus();
    }
    this.#draw();
  }

  /** @param {Refusal} refusal */
  async #refused({ code, message }) {
    const again = () => this.#socket.connect();
    if (code === "unauthorized" && !server.arena && (await replaceToken())) return again();
    /** @type {(title: string, text: string, way: HTMLElement) => void} */
    const explain = (title, text, way) => fill(this.#root, failure(title, text, way, newGameLink()));
    if (code === "closed") {
      const back = h("button", { class: "primary", onclick: again }, "Play here");
      return explain("Your seat has moved", "This game was opened in another tab.", back);
    }
    forgetSeat(this.#seat);
    delete this.#seat.resume;
    if (code === "bad_resume") {
      const back = h("button", { class: "primary", onclick: again }, "Sit down again");
      explain("That game has ended", "Your seat was empty for too long, or the server has restarted.", back);
    } else {
      explain(code === "busy" ? "The server is busy" : "You could not sit down", message, retryButton(again));
    }
  }

  /** Prompts and updates arrive apart, and a move must be for the position that is on the screen. */
  get #canMove() {
    const prompt = this.#prompt;
    const update = this.#latest?.update;
    if (!prompt || update?.status !== "playing") return false;
    const key = (/** @type {State | Update} */ { game_id, current_turn, phase, board }) =>
      [game_id, current_turn, phase, board].join();
    return key(prompt) === key(update);
  }

  /** @param {Cell} cell */
  #move([x, y]) {
    if (this.#canMove && this.#socket.send({ action: "move", x, y, turn: this.#prompt?.turn }))
      this.#prompt = null;
    this.#draw();
  }

  #askToResign() {
    const sure = performance.now() < this.#sureUntil;
    this.#sureUntil = sure ? 0 : performance.now() + CONFIRM_MS;
    if (sure) this.#socket.send({ action: "resign" });
    else setTimeout(() => this.#draw(), CONFIRM_MS + 50);
    this.#draw();
  }

  #askForRematch() {
    this.#socket.send({ action: "rematch" });
    this.#view.board.focus();
  }

  #leave() {
    forgetSeat(this.#seat);
    this.#socket.close();
  }

  #draw() {
    if (!this.#latest || !this.#mine.length) return;
    const { update, at } = this.#latest;
    const { status, players, variant } = update;
    const me = this.#mine[0];
    const them = other(this.#mine[0]);
    this.#view.show(update, at, this.#mine, this.#canMove);

    const asked = Boolean(players[me]?.rematch);
    const name = namesOf(update)[them];
    const note = asked ? `Waiting for ${name}…` : players[them]?.rematch ? `${name} wants a rematch.` : "";
    this.#winner.show(update, { asked, note });
    this.#rematch.hidden = status !== "series_over";
    this.#rematch.ariaDisabled = String(asked);
    this.#newGame.hidden = status === "playing";
    this.#resign.hidden = status !== "playing";
    const sure = performance.now() < this.#sureUntil;
    refill(this.#resign, sure, () => [icon("flag"), sure ? "Really resign?" : "Resign"]);
    this.#resign.classList.toggle("danger", sure);
    const seatBot = (/** @type {string} */ player) => this.#socket.send({ action: "seat_bot", player });
    this.#view.invite(update, status === "waiting" ? () => invitation(this.#seat, seatBot) : null);
    refill(this.#help, variant, () => [
      h("p", {}, variantRules(variant)),
      h(
        "p",
        { class: "with-keyboard" },
        "Keyboard: the arrows move, Enter plays, and N finds the next legal cell.",
      ),
    ]);
  }
}
