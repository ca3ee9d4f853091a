// How to get a bot into a room: by command, or from the server's own players.

import { server } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { socketUrl } from "../lib/links.js";
import { copyable } from "../ui/copy.js";
import { BUILT_IN_PLAYERS, select } from "../ui/fields.js";

/** @import { Options } from "../lib/protocol.js" */

/** Where the page is when the agents' default address, ws://localhost:8765, reaches the same server. */
const DEFAULT_ORIGIN = /^http:\/\/(localhost|127\.0\.0\.1|\[::1\]):(8080|8765)$/;

/** @type {(url: string, command: string) => string} */
export const withServerVariable = (url, command) =>
  navigator.userAgent.includes("Windows")
    ? `$env:UTTT_SERVER="${url}"; ${command}`
    : `UTTT_SERVER="${url}" ${command}`;

/** @param {Options} options The room and its settings, if any. */
export function attachCommands(options) {
  const urlWith = (/** @type {Options} */ more) =>
    socketUrl({ ...options, ...more, token: server.token_required ? "TOKEN" : null });
  const url = urlWith({});
  const isDefault = DEFAULT_ORIGIN.test(location.origin) && url === socketUrl();
  const python = "python agents/dummy_agent.py";
  const flag = isDefault ? "" : ` --server "${url}"`;
  const commands = [
    copyable("A new bot", `uttt new my_bot; python my_bot.py${flag}`),
    copyable("Rust", `cargo run -p agents --bin dummy${flag && ` --${flag}`}`),
    copyable("Python", isDefault ? python : withServerVariable(url, python)),
  ];
  // A position makes a long URL, which is shown without the commands.
  const ways = options.position
    ? [
        ...["X", "O"].map((side, index) =>
          copyable(`URL for a bot that plays ${side}`, urlWith({ seat: index + 1 })),
        ),
        h("p", { class: "muted small" }, "Agents take it from ", h("code", {}, "UTTT_SERVER"), "."),
      ]
    : commands;
  return [
    ...ways,
    server.token_required && h("p", { class: "muted small" }, "Put the server's token in place of TOKEN."),
  ];
}

/** @type {(label: string, onSeat: (player: string) => void, style?: string) => HTMLElement} */
export function seatBotControl(label, onSeat, style) {
  const player = select(BUILT_IN_PLAYERS, "level:3");
  player.ariaLabel = "Built-in player";
  return h(
    "div",
    { class: "row seat-bot" },
    player,
    h("button", { class: style, onclick: () => onSeat(player.value) }, label),
  );
}
