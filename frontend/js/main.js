// Picks the screen that the address names. Links load a new document, so no screen needs taking down.

import { load } from "./data/feed.js";
import { takeTokenFromAddress } from "./data/token.js";
import { onDrop } from "./games/picks.js";
import { QUICK, api, server } from "./lib/api.js";
import { byId, fill, h } from "./lib/dom.js";
import { remindOfGame } from "./play/reminder.js";
import { ignoreDoubleClicks } from "./ui/double-click.js";
import { fitTabsToServer, markScreen } from "./ui/masthead.js";
import { noteModality } from "./ui/modality.js";
import { failure } from "./ui/notices.js";
import { themeButton } from "./ui/theme-button.js";

/** @typedef {(root: HTMLElement, query: URLSearchParams) => void | Promise<void>} Screen */

/** @type {Screen} */
function showUnknownView(root, query) {
  const home = h("a", { class: "button primary", href: "/" }, "Watch the main room");
  fill(root, failure("There is no such screen", `This page does not know view=${query.get("view")}`, home));
}

/** @type {(query: URLSearchParams) => [view: string, module: Promise<{show: Screen}>]} */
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
    case "watch":
    case "":
    case null:
      return ["watch", import("./watch/watch.js")];
    default:
      return ["watch", Promise.resolve({ show: showUnknownView })];
  }
}

takeTokenFromAddress();
ignoreDoubleClicks();
noteModality();
// A page that the Back button brings out of the browser's cache has lost its connections.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
const root = byId("main");
const query = new URLSearchParams(location.search);
const [view, module] = route(query);
markScreen(view);
byId("tools").append(themeButton());
if (!query.get("play")) remindOfGame(view);
onDrop(async (source) => (await import("./games/open-file.js")).openSource(root, source));

try {
  // A module that could not be fetched gives a TypeError.
  const fetched = module.catch((error) => (error instanceof TypeError ? null : Promise.reject(error)));
  const about = load(() => Promise.all(["server", "variants"].map((path) => api(path, {}, QUICK))));
  const [screen, answers] = await Promise.all([fetched, about]);
  Object.assign(server, ...answers);
  fitTabsToServer();
  if (server.arena && view === "play") location.replace("/arena");
  else if (screen) await screen.show(root, query);
  // `retry.js` loads the page again once the server answers.
  else dispatchEvent(new Event("loadfailed"));
} catch (error) {
  fill(root, failure("This cannot be shown", error));
}
