// Picks the screen that the address names. Links load a new document, so no screen needs taking down.

import { loadServerInfo, server } from "./lib/api.js";
import { byId, fill } from "./lib/dom.js";
import { failure } from "./ui/notices.js";
import { themeButton } from "./ui/theme-button.js";
import { takeTokenFromAddress } from "./ui/token.js";

/** @typedef {(root: HTMLElement, query: URLSearchParams) => void | Promise<void>} Screen */

/** @type {(query: URLSearchParams) => [tab: string, module: Promise<{show: Screen}>]} */
function route(query) {
  if (query.get("game")) return ["games", import("./study/replay.js")];
  if (query.get("play")) return ["play", import("./play/join.js")];
  if (query.get("league") && query.get("bot")) return ["league", import("./league/bot.js")];
  switch (query.get("view") ?? (query.get("league") && "league")) {
    case "league":
      return ["league", import("./league/overview.js")];
    case "projector":
      return ["league", import("./league/projector.js")];
    case "play":
      return ["play", import("./play/new-game.js")];
    case "games":
      return ["games", import("./games/history.js")];
    case "analysis":
      return ["analysis", import("./study/analysis.js")];
    case "editor":
      return ["editor", import("./editor/editor.js")];
    case "leaderboard":
      return ["leaderboard", import("./games/leaderboard.js")];
    default:
      return ["watch", import("./watch/watch.js")];
  }
}

takeTokenFromAddress();
const root = byId("main");
const query = new URLSearchParams(location.search);
const [tab, module] = route(query);
const tabOf = (/** @type {string} */ screen) => document.querySelector(`[data-tab="${screen}"]`);
tabOf(tab)?.setAttribute("aria-current", "page");
byId("tools").append(themeButton());
try {
  const [screen] = await Promise.all([module, loadServerInfo()]);
  byId("arena").hidden = !server.arena;
  // An arena seats only its own bots, and keeps its own standings.
  for (const screen of server.arena ? ["play", "league", "leaderboard"] : []) tabOf(screen)?.remove();
  await screen.show(root, query);
} catch (error) {
  fill(root, failure("This cannot be shown", error));
}
