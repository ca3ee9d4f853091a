import { showOffline } from "./api.js";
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
const FINAL_CODES = [
  "bad_hello",
  "bad_resume",
  "room_full",
  "room_mismatch",
  "unauthorized",
  "bad_player",
  "busy",
];

/** A WebSocket that reconnects by itself. */
export class Socket {
  #client;
  /** @type {WebSocket | null} */
  #socket = null;
  #failures = 0;
  #retry = 0;

  /** @param {Client} client */
  constructor(client) {
    this.#client = client;
    // A page kept for the Back button must not go on holding a connection.
    addEventListener("pagehide", () => this.#socket?.close(4000));
    this.connect();
  }

  /** Connects afresh, with a new hello. */
  connect() {
    this.close();
    const socket = (this.#socket = new WebSocket(socketUrl()));
    /** @type {Refusal | null} */
    let refusal = null;
    let admitted = false;
    socket.onopen = () => this.send(this.#client.hello());
    socket.onmessage = ({ data }) => {
      /** @type {Message} */
      const message = JSON.parse(data);
      if (message.type === "error" && !admitted) return void (refusal = message);
      if (!admitted) showOffline(false);
      admitted = true;
      this.#failures = 0;
      this.#client.receive(message);
    };
    socket.onclose = ({ code, reason }) => {
      this.#socket = null;
      this.#client.dropped?.();
      if (refusal && FINAL_CODES.includes(refusal.code)) this.#giveUp(refusal);
      else if (admitted && code === NORMAL_CLOSE) this.#giveUp({ code: "closed", message: reason });
      else this.#tryAgain(refusal?.message);
    };
  }

  /** @param {Refusal} refusal */
  #giveUp(refusal) {
    showOffline(false);
    this.#client.refused(refusal);
  }

  /** @param {string} [why] */
  #tryAgain(why) {
    // One drop is often mended before anyone could read about it.
    if (this.#failures > 0) showOffline(true, why);
    // The jitter keeps a whole class from coming back in the same instant.
    const delay = Math.min(2000, 200 * 2 ** this.#failures++) * (0.75 + Math.random() / 2);
    this.#retry = setTimeout(() => this.connect(), delay);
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
    clearTimeout(this.#retry);
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close(NORMAL_CLOSE);
    this.#socket = null;
  }
}
