// The opening explorer, beside the analysis board and on a bot's page.

import { importRecords, onStore } from "./crowd.js";
import { expect, test } from "./fixtures.js";
import { button, cells, expectAccessible, link } from "./helpers.js";

const ODD_NAME = "<i>Zoë</i>";

const game = (id, [first, second], moves, winner, league) => ({
  ...{ format: 1, id, variant: "ultimate", starter: 1, winner, reason: "resign", rated: true, league },
  players: { 1: first, 2: second },
  versions: league && { 1: "1", 2: "1" },
  moves: cells(moves),
});

async function storeGames(server) {
  await onStore(server, "league", "create", "class", "--public");
  await onStore(server, "league", "enroll", "class", "--name=ada", "--name=bob");
  await importRecords(server, [
    game("a", ["ada", "bob"], "4,4 3,3 0,0", 1, "class"),
    game("b", ["ada", "bob"], "4,4 5,5 8,8", 1, "class"),
    game("c", ["bob", "ada"], "4,4 4,3 4,1", 1, "class"),
    game("d", [ODD_NAME, "ada"], "8,8 7,7", 1),
  ]);
}

const rows = (page) => page.locator(".explorer:not([aria-busy]) tbody tr");
const row = (page, move) => page.locator(".explorer").getByRole("button", { name: move });

test("the analysis board shows each move's games, for all, a league or a player, and leads to them", async ({
  page,
  server,
}) => {
  await storeGames(server);
  await page.goto("/?view=analysis");
  await expect(rows(page)).toHaveText([/^4,43100%[+−]\d+$/, /^0,01100%/]);
  await expectAccessible(page);
  await row(page, "4,4").click();
  await expect(rows(page)).toHaveText([/^3,320%−\d+$/, /^4,310%/]);

  // A player's results stay its own, whoever is to move.
  await page.getByLabel("Player", { exact: true }).fill("ADA");
  await expect(rows(page)).toHaveText([/^3,32100%\+\d+$/]);
  await page.getByLabel("That player's side").selectOption("second");
  await expect(rows(page)).toHaveText([/^4,310%/]);
  await expect(page).toHaveURL(/player=ada&side=second/);
  await page.reload();
  await expect(rows(page)).toHaveText([/^4,310%/]);

  await page.keyboard.press("Home");
  await expect(rows(page)).toHaveCount(2);
  await page.getByText("Games that came here").click();
  await expect(page.locator(".games-through a")).toHaveText([`${ODD_NAME} v ada`, "bob v ada"]);
  await page.getByLabel("League", { exact: true }).selectOption("class");
  await expect(page.locator(".games-through a")).toHaveText(["bob v ada"]);
  await page.getByLabel("Result of those games").selectOption("win");
  await expect(page.locator(".games-through li")).toHaveText(["There are none."]);
  await page.getByLabel("Result of those games").selectOption("loss");
  await link(page, "bob v ada").click();
  await expect(page).toHaveURL(/game=c/);

  await page.getByText("Openings", { exact: true }).click();
  await expect(rows(page)).toHaveCount(2);
});

test("a bot's page walks through its openings on either side", async ({ page, server }) => {
  await storeGames(server);
  await page.goto("/?league=class&bot=ada");
  await expect(rows(page)).toHaveText([/^4,42100%/]);
  await rows(page).locator(".result-bar").click();
  await expect(rows(page)).toHaveText([/^3,32100%/]);
  await page.getByLabel("Moving second").check();
  await expect(rows(page)).toHaveText([/^4,310%/]);
  await expectAccessible(page);
  await button(page, "Take back").click();
  await expect(rows(page)).toHaveText([/^4,410%/]);
  await link(page, "Analyse").click();
  await expect(page.locator(".explorer-card tbody tr")).toHaveText([/^4,410%/]);
  await page.goBack();
  await expect(page.getByLabel("Moving second")).toBeChecked();
});

test("an address's choices are taken in any letter case, and an unknown league is named", async ({
  page,
  server,
  expectedErrors,
}) => {
  expectedErrors.push(/404/);
  await storeGames(server);
  await page.goto("/?view=analysis&league=CLASS&player=ADA&side=Second");
  await expect(rows(page)).toHaveText([/^4,410%/]);
  await page.goto("/?view=analysis&league=nope");
  await expect(page.locator(".toast")).toContainText("nope");
  await expect(rows(page)).toHaveCount(2);
});
