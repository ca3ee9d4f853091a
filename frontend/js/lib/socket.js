import { showTrouble } from "./banner.js";
import { socketUrl } from "./links.js";

/** @import { Message, Options, Refusal } from "./protocol.js" */

/**
 * @typedef {object} Client
 * @property {() => Options} hello Asked for at each connection.
 * @property {(message: Message) => void} receive
 * @property {(refusal: Refusal) => void} refused The server closed the connection, and trying again will not help.
 * @property {() => void} [dropped]
 */

const NORMAL_CLOSE = 1000;
/** With any other code the server holds a seat. */
const DROPPED_CLOSE = 4000;

/** After this much silence the server is pinged, and after as much again the link is taken to be dead. */
const SILENCE_MS = 2500;

const FINAL_CODES = [
  "bad_hello",
  "bad_resume",
  "room_full",
  "room_mismatch",
  "unauthorized",
  "bad_player",
  "busy",
];

/** A WebSocket that notices a dead link, and reconnects by itself. */
export class Socket {
  #client;
  /** @type {WebSocket | null} */
  #socket = null;
  #failures = 0;
  /** Runs until the next ping, or the next try to connect. */
  #timer = 0;

  /** @param {Client} client */
  constructor(client) {
    this.#client = client;
    // A page kept for the Back button must not go on holding a connection.
    addEventListener("pagehide", () => this.#socket?.close(DROPPED_CLOSE));
    this.connect();
  }

  /** Connects afresh, with a new hello. */
  connect() {
    this.#shut(NORMAL_CLOSE);
    const socket = (this.#socket = new WebSocket(socketUrl()));
    /** @type {Refusal | null} */
    let refusal = null;
    let admitted = false;
    this.#timer = setTimeout(() => this.#abandon(), 2 * SILENCE_MS);
    socket.onopen = () => this.send(this.#client.hello());
    socket.onmessage = ({ data }) => {
      /** @type {Message} */
      const message = JSON.parse(data);
      if (message.type === "error" && !admitted) return void (refusal = message);
      if (!admitted) showTrouble(this, null);
      admitted = true;
      this.#failures = 0;
      this.#pingAfterSilence();
      if (message.type !== "pong") this.#client.receive(message);
    };
    socket.onclose = ({ code, reason }) => {
      this.#shut();
      this.#client.dropped?.();
      if (refusal && FINAL_CODES.includes(refusal.code)) this.#giveUp(refusal);
      else if (admitted && code === NORMAL_CLOSE) this.#giveUp({ code: "closed", message: reason });
      else this.#tryAgain(refusal?.message);
    };
  }

  #pingAfterSilence() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.send({ action: "ping" });
      this.#timer = setTimeout(() => this.#abandon(), SILENCE_MS);
    }, SILENCE_MS);
  }

  /** A browser would wait for minutes before it closed a dead link itself. */
  #abandon() {
    this.#shut(DROPPED_CLOSE);
    this.#report();
    this.#client.dropped?.();
    this.#tryAgain();
  }

  /** @param {Refusal} refusal */
  #giveUp(refusal) {
    showTrouble(this, null);
    this.#client.refused(refusal);
  }

  #report(why = "The server is not answering.") {
    showTrouble(this, `${why} Trying again…`);
  }

  /** @param {string} [why] */
  #tryAgain(why) {
    // One drop is often mended before anyone could read about it.
    if (this.#failures > 0) this.#report(why);
    // The jitter keeps a whole class from coming back in the same instant.
    const delay = Math.min(2000, 200 * 2 ** this.#failures++) * (0.75 + Math.random() / 2);
    this.#timer = setTimeout(() => this.connect(), delay);
  }

  /**
   * Whether the message went out.
   * @param {Options} message
   */
  send(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(message));
    return true;
  }

  /** Leaves for good, which gives up any seat. */
  close() {
    this.#shut(NORMAL_CLOSE);
    showTrouble(this, null);
  }

  /** @param {number} [code] */
  #shut(code) {
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close(code);
    this.#socket = null;
  }
}
