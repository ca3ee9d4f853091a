// Picks the screen that the address names. Links load a new document, so no screen needs taking down.

import { ApiError, loadServerInfo, server } from "./lib/api.js";
import { byId, fill } from "./lib/dom.js";
import { ignoreDoubleClicks } from "./ui/double-click.js";
import { failure } from "./ui/notices.js";
import { themeButton } from "./ui/theme-button.js";
import { takeTokenFromAddress } from "./ui/token.js";

/** @typedef {(root: HTMLElement, query: URLSearchParams) => void | Promise<void>} Screen */

/** @type {(query: URLSearchParams) => [tab: string, module: Promise<{show: Screen}>]} */
function route(query) {
  if (query.get("game")) return ["games", import("./study/replay.js")];
  if (query.get("play")) return ["play", import("./play/join.js")];
  if (query.get("puzzle")) return ["puzzles", import("./learn/puzzles.js")];
  if (query.get("league") && query.get("bot")) return ["league", import("./league/bot.js")];
  switch (query.get("view") ?? (query.get("league") && "league")) {
    case "league":
      return ["league", import("./league/overview.js")];
    case "projector":
      return ["league", import("./league/projector.js")];
    case "play":
      return ["play", import("./play/new-game.js")];
    case "learn":
      return ["learn", import("./learn/lesson.js")];
    case "puzzles":
      return ["puzzles", import("./learn/puzzles.js")];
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
ignoreDoubleClicks();
const root = byId("main");
const query = new URLSearchParams(location.search);
const [tab, module] = route(query);
const tabOf = (/** @type {string} */ screen) => document.querySelector(`[data-tab="${screen}"]`);
tabOf(tab)?.setAttribute("aria-current", "page");
byId("tools").append(themeButton());

/** Has `retry.js` load the page again once the server answers. */
const retry = () => dispatchEvent(new Event("loadfailed"));

try {
  // A module that could not be fetched gives a TypeError.
  const fetched = module.catch((error) => (error instanceof TypeError ? null : Promise.reject(error)));
  const [screen] = await Promise.all([fetched, loadServerInfo()]);
  byId("arena").hidden = !server.arena;
  // An arena seats only its own bots, and keeps its own standings.
  const notInArena = ["play", "league", "leaderboard"];
  for (const screen of server.arena ? notInArena : []) tabOf(screen)?.remove();
  if (server.arena && tab === "play") location.replace("/arena");
  else if (screen) await screen.show(root, query);
  else retry();
} catch (error) {
  if (error instanceof ApiError && error.code === "offline") retry();
  else fill(root, failure("This cannot be shown", error));
}
