// A person's seat in a room.

import { load } from "../data/feed.js";
import { search } from "../data/requests.js";
import { replaceToken, token } from "../data/token.js";
import { server } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { fullLink, link, newRoomName } from "../lib/links.js";
import { PLAYERS, other } from "../lib/protocol.js";
import { Socket } from "../lib/socket.js";
import { analysisLink, gameOptions, shownResult } from "../room/describe.js";
import { RoomView } from "../room/room-view.js";
import { TurningPointCard } from "../study/turning-point.js";
import { ConfirmButton } from "../ui/confirm-button.js";
import { copy } from "../ui/copy.js";
import { icon, iconButton } from "../ui/icons.js";
import { failure, messageOf, retryButton, toast } from "../ui/notices.js";
import { actionName } from "../ui/speech.js";
import { endedGame, newGameLink } from "./ended.js";
import { invitation } from "./invitation.js";
import { castAtTable, retryLink } from "./retry.js";
import { giveUpSeat, saveSeat } from "./seat.js";
import { WinnerScreen } from "./winner.js";

/** @import { Cell, Player } from "../board/snapshot.js" */
/** @import { Analysis, Message, Refusal, State, Update } from "../lib/protocol.js" */
/** @import { Account } from "../room/account.js" */
/** @import { Seat } from "./seat.js" */

/** The longest that the server will hold a seat: enough for a reload, or to send a link from a phone. */
const HOLD_MS = 120_000;
/** A move that the server has not answered by now is said to be on its way. */
const SLOW_MOVE_MS = 400;
const HINT_MS = 400;

const KEYS = "Keyboard: the arrows move, Enter plays, and N finds the next legal cell.";

/** @type {(root: HTMLElement, seat: Seat) => void} */
export const sitDown = (root, seat) => void new Table(root, seat);

/** @type {(update: Update) => string} Tells a moment of one game from the same position in another. */
const momentOf = ({ game_id: id, position }) => `${id} ${position}`;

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
  /** @type {{move: {action: "move", x: number, y: number, turn: number}, at: number} | null} Not yet answered. */
  #sent = null;
  /** @type {{moment: string, cell: Cell | null} | null} It has no cell while it is being looked for. */
  #hint = null;
  #leavingLoses = false;
  #isOffline = false;
  #resign = new ConfirmButton([icon("flag"), "Resign"], () => this.#socket.send({ action: "resign" }));
  #leave = new ConfirmButton(["Leave"], () => {
    this.#giveUpSeat();
    location.assign(link({ view: "play" }));
  });
  #turningPoint = new TurningPointCard({ onLeave: () => this.#giveUpSeat() });
  #winner = new WinnerScreen({
    onRematch: () => this.#askForRematch(),
    onClose: () => this.#view.board.focus(),
    leave: newGameLink(() => this.#giveUpSeat(), "quiet"),
  });
  #view = new RoomView({
    onMove: (cell) => this.#move(cell),
    buttons: {
      takeback: h(
        "button",
        { onclick: () => this.#socket.send({ action: "takeback" }) },
        icon("undo"),
        "Take back",
      ),
      hint: h("button", { onclick: () => this.#askForHint() }, icon("hint"), "Hint"),
      resign: this.#resign.element,
      leave: this.#leave.element,
      rematch: h("button", { class: "primary", onclick: () => this.#askForRematch() }, "Rematch"),
      newGame: newGameLink(() => this.#giveUpSeat()),
    },
    tools: [
      iconButton("link", "Copy a link for spectators", () => copy(fullLink({ room: this.#seat.room }))),
    ],
    side: [this.#turningPoint.element, h("p", { class: "help muted small with-keyboard" }, KEYS)],
  });

  /**
   * @param {HTMLElement} root
   * @param {Seat} seat
   */
  constructor(root, seat) {
    this.#root = root;
    this.#seat = seat;
    this.#view.board.element.append(this.#winner.element);
    addEventListener("pagehide", () => {
      if (seat.resume && this.#leavingLoses) saveSeat({ ...seat, losesAt: Date.now() + HOLD_MS });
    });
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
        this.#isOffline = true;
        this.#draw();
      },
    });
  }

  /** @param {Message} message */
  #receive(message) {
    if (message.type === "setup") {
      this.#mine = this.#seat.hello.seat === "both" ? PLAYERS : [message.player_id];
      Object.assign(this.#seat, { resume: message.resume, name: message.name, losesAt: undefined });
      saveSeat(this.#seat);
    } else if (message.type === "state") {
      this.#takeState(message);
    } else if (message.type === "game_over") {
      this.#prompt = this.#sent = null;
    } else if (message.type === "update") {
      this.#latest = { update: message, at: performance.now() };
      this.#isOffline = false;
    } else if (message.type === "error") {
      this.#sent = null;
      toast(message.code === "late_move" ? "That move came too late." : message.message);
    }
    if (!this.#view.element.isConnected && message.type === "update") {
      fill(this.#root, this.#view.element);
      scrollTo(0, 0);
      this.#draw();
      this.#view.board.focus();
    }
    this.#draw();
  }

  /** @param {State} state */
  #takeState(state) {
    // The same turn again, with no refusal, means that the move was lost with the last connection.
    if (this.#sent?.move.turn === state.turn) return void this.#socket.send(this.#sent.move);
    this.#sent = null;
    this.#prompt = this.#mine.includes(state.current_turn) ? state : null;
  }

  /** @param {Refusal} refusal */
  async #refused({ code, message }) {
    const again = () => this.#socket.connect();
    if (code === "unauthorized" && !server.arena && (await replaceToken())) return again();
    /** @type {(title: string, text: string, way: HTMLElement) => void} */
    const explain = (title, text, way) => fill(this.#root, failure(title, text, way, newGameLink()));
    this.#sent = null;
    if (code === "closed") {
      const back = h("button", { class: "primary", onclick: again }, "Play here");
      return explain("Your seat has moved", "This game was opened in another tab.", back);
    }
    giveUpSeat(this.#seat);
    if (code === "bad_resume")
      fill(this.#root, h("div", { class: "page narrow", role: "alert" }, endedGame(this.#seat, again)));
    else explain(code === "busy" ? "The server is busy" : "You could not sit down", message, retryButton(again));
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
    if (!this.#prompt || !this.#canMove) return;
    this.#sent = { move: { action: "move", x, y, turn: this.#prompt.turn }, at: performance.now() };
    this.#prompt = null;
    this.#socket.send(this.#sent.move);
    setTimeout(() => this.#draw(), SLOW_MOVE_MS + 10);
    this.#draw();
  }

  async #askForHint() {
    const update = this.#latest?.update;
    if (!update || !this.#canMove) return;
    const { variant, position } = update;
    const moment = momentOf(update);
    if (this.#hint?.moment === moment && !this.#hint.cell) return;
    this.#hint = { moment, cell: null };
    try {
      /** @type {Analysis} */
      const { move } = await load(() => search("analysis", { variant, position, ms: HINT_MS }));
      // Only a hint that is shown marks the game as played with help.
      const isInTime = this.#latest && momentOf(this.#latest.update) === moment && this.#canMove;
      this.#hint = isInTime && this.#socket.send({ action: "hint" }) ? { moment, cell: move } : null;
      if (this.#hint && move) toast(`Try ${actionName(update, move)}.`);
      this.#draw();
    } catch (error) {
      this.#hint = null;
      toast(messageOf(error));
    }
  }

  #askForRematch() {
    const hello = this.#seat.rematchHello;
    if (hello) return this.#moveTo({ room: newRoomName("game"), hello });
    this.#socket.send({ action: "rematch" });
    this.#view.board.focus();
  }

  /** @param {Seat} seat */
  #moveTo(seat) {
    this.#giveUpSeat();
    saveSeat(seat);
    location.replace(link({ play: seat.room }));
  }

  /** @type {(update: Update, sides: Account["sides"]) => string} Where to finish the game if it is interrupted. */
  #playOnLink(update, sides) {
    const next = this.#seat.rematchHello?.starter ?? (gameOptions(update).starter === 1 ? 2 : 1);
    const rematch = PLAYERS.find((seat) => seat === next);
    return retryLink(update, { ...castAtTable(sides, this.#mine, update.current_turn), rematch });
  }

  #giveUpSeat() {
    Object.assign(this.#seat, { isInPlay: false, playOn: undefined });
    giveUpSeat(this.#seat);
    this.#socket.close();
  }

  /**
   * Keeps what other screens need to lead back here, and what can be saved if the seat is lost.
   * @type {(update: Update, account: Account) => void}
   */
  #noteProgress(update, { sides, leavingLoses, leaveQuestion }) {
    const isAlone = this.#mine.length === 2 || sides[other(this.#mine[0])].info?.kind === "builtin";
    const canPlayOn = isAlone && update.status === "playing" && update.moves.length > 0;
    const playOn = canPlayOn ? this.#playOnLink(update, sides) : undefined;
    const isInPlay = leaveQuestion !== null;
    this.#leavingLoses = leavingLoses;
    const replay = shownResult(update)?.stored ? analysisLink(update) : undefined;
    const seat = this.#seat;
    if (!seat.resume || (playOn === seat.playOn && isInPlay === seat.isInPlay && replay === seat.replay)) return;
    saveSeat(Object.assign(seat, { isInPlay, playOn, replay }));
  }

  #draw() {
    if (!this.#latest || !this.#mine.length) return;
    const { update, at } = this.#latest;
    const onlooker = {
      mine: this.#mine,
      invites: this.#seat.invites,
      isOffline: this.#isOffline,
      isSending: performance.now() - (this.#sent?.at ?? Infinity) > SLOW_MOVE_MS,
    };
    const hint =
      update.status === "playing" && this.#hint?.moment === momentOf(update) ? this.#hint.cell : null;
    const account = this.#view.show(update, at, onlooker, { canMove: this.#canMove, rings: { good: hint } });
    this.#winner.show(update, account);
    this.#leave.question = account.leaveQuestion;
    this.#resign.question = account.resignQuestion;
    this.#noteProgress(update, account);

    const seatBot = (/** @type {string} */ player) => this.#socket.send({ action: "seat_bot", player });
    this.#view.invite(update, account.invitation, () => invitation(this.#seat, account.invitation, seatBot));
    const result = account.buttons.includes("replay") ? shownResult(update) : null;
    this.#turningPoint.show(
      result?.winner
        ? {
            options: gameOptions(update),
            loser: other(result.winner),
            record: result,
            isMine: this.#mine.length === 1 && this.#mine[0] !== result.winner,
            cast: castAtTable(account.sides, this.#mine, other(result.winner)),
          }
        : null,
    );
  }
}
