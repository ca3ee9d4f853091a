// The script of report.html, which holds its games.

import { byId } from "#js/lib/dom.js";
import { GameBrowser, onReplayLink } from "#js/arena/game-browser.js";

const browser = new GameBrowser();
byId("replays").append(browser.element);
browser.add(JSON.parse(byId("games").textContent ?? ""));
onReplayLink((id) => browser.open(id));
