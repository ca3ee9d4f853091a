// Who is who in a retry and a rematch, and what one click or a short absence may cost.

import { expect, test } from "./fixtures.js";
import {
  board,
  button,
  difference,
  grid,
  inkIn,
  link,
  play,
  press,
  resign,
  result,
  seat,
  speech,
  startGame,
  status,
} from "./helpers.js";

const TWO = { "Two at this screen": true, Variant: "3×3", "Your name": "Ada", "Their name": "Sam" };

async function expectSeat(page, player, name, symbol) {
  await expect(seat(page, player).locator(".seat-name")).toHaveText(name);
  await expect(seat(page, player).getByRole("img", { name: symbol, exact: true })).toBeVisible();
}

test("two at one screen keep their names, symbols and sides in a retry, and in its rematch", async ({
  page,
}) => {
  await startGame(page, { ...TWO, "Their symbol": "🦊", Series: "First to 1 win" });
  await play([page], grid(3), "1,1 1,0 0,0 2,0 2,2");
  await link(page, "Try again from here").click();
  await expect(page.getByLabel("Series")).toHaveValue("one");
  await page.goBack();
  await expect(page.getByRole("main")).toContainText("That game has ended");
  await page.goForward();
  await startGame(page, {}, null);
  for (const isRematch of [false, true]) {
    if (isRematch) await resign(page).then(() => button(status(page), "Rematch").click());
    await expect(status(page)).toContainText("Sam to move");
    await expectSeat(page, 1, "Ada", "X");
    await expectSeat(page, 2, "Sam", "🦊");
  }
  await page.goto("/?view=play");
  await expect(page.getByLabel("Your name")).toHaveValue("Ada");
  await expect(page.getByLabel("Series")).toHaveValue("1");
});

test("Back from a retry leads to the replay of the game that was left", async ({ page }) => {
  await startGame(page, TWO);
  await play([page], grid(3), "1,1 1,0 0,0 2,0 2,2");
  await link(page, "Try again from here").dblclick();
  await expect(page.getByRole("heading", { name: "New game" })).toBeVisible();
  await page.goBack();
  await expect(page.getByRole("main")).toContainText("That game has ended");
  await link(page, "Replay").click();
  await expect(page.getByRole("main")).toContainText("Ada wins with a line");
});

test("whoever plays O against a level is O in the record, and in a retry from it", async ({
  page,
  server,
}) => {
  await startGame(page, { Variant: "3×3", Strength: "best", "Your name": "Ada", "Your symbol": "O" });
  // Ada takes the worst move each time.
  const moves = [];
  for (let number = 1; ; number += 2) {
    await expect(status(page)).toContainText(new RegExp(`Your moveMove ${number}|best wins`));
    if ((await status(page).textContent()).includes("best wins")) break;
    if (moves.length) moves.push(/.*best plays (\d,\d)/.exec(await speech(page).textContent())[1]);
    const analysis = await server.get(`analysis?variant=classic&moves=${moves.join("+")}`);
    const [{ move }] = analysis.moves.toSorted((a, b) => a.value - b.value || `${a.move}`.localeCompare(b.move));
    await press(page, grid(3), move);
    moves.push(move);
  }
  await expect
    .poll(async () => (await server.get("games")).games[0])
    .toMatchObject({ players: { 2: "Ada" }, starter: 2 });
  await page.goto(`/?game=${(await server.get("games")).games[0].id}`);
  await link(page, "Try again from here").click();
  await startGame(page, {}, null);
  await expect(status(page)).toContainText("Your move");
  await expectSeat(page, 1, "best", "X");
  await expectSeat(page, 2, "Ada", "O");
});

test("the loser starts a rematch, and nobody shares a name", async ({ page }) => {
  await startGame(page, { ...TWO, "Your name": "Player 2", "Their name": "", "Loser starts": true });
  await play([page], grid(3), "1,1");
  await button(page, "Resign").click();
  await button(page, "Really resign for Guest?").click();
  await button(status(page), "Rematch").click();
  await expect(status(page)).toContainText("Guest to move");
});

test("a hint that fails is no help, and one that is given stays in its game", async ({
  page,
  expectedErrors,
}) => {
  expectedErrors.push(/status of 500/);
  await page.route(
    /api\/analysis/,
    (route) => route.fulfill({ status: 500, json: { code: "internal", message: "It broke." } }),
    { times: 1 },
  );
  await startGame(page, {}, "/?view=play&variant=classic&position=XX./OO./...;X");
  await expect(status(page)).toContainText("Your move");
  const bare = await inkIn(page, grid(3), [2, 0]);
  await button(page, "Hint").click();
  await expect(page.locator(".toast")).toHaveText("It broke.");
  await resign(page);
  await expect(result(page)).toBeVisible();
  await expect(page.getByRole("heading", { level: 1 })).not.toContainText("with help");

  await button(result(page), "Rematch").click();
  await button(page, "Hint").click();
  await expect.poll(async () => difference(bare, await inkIn(page, grid(3), [2, 0]))).toBeGreaterThan(15);
  await resign(page);
  await button(status(page), "Rematch").click();
  await expect(status(page)).toContainText("Your move");
  await page.mouse.move(0, 0);
  expect(difference(bare, await inkIn(page, grid(3), [2, 0]))).toBe(0);
});

test("leaving asks first in a series, in its pause too, and after a move", async ({ page }) => {
  await startGame(page, { ...TWO, Series: "Best of five" });
  await play([page], grid(3), "1,1");
  await button(page, "Leave").click();
  await expect(button(page, "End the game?")).toBeVisible();
  await resign(page);
  await expect(status(page)).toContainText("The next game starts");
  await expect(link(page, "New game")).toBeHidden();
  await button(page, "Leave").click();
  await button(page, "End the series?").click();
  await expect(page.getByRole("heading", { name: "New game" })).toBeVisible();
});

test("another screen warns of a game that can be lost, and leads back to it", async ({ page }) => {
  await startGame(page, { Variant: "3×3", "Game clock": "30 min each" });
  await expect(status(page)).toContainText("Your move");
  await press(page, grid(3), [1, 1]);
  await expect(status(page)).toContainText("Move 3");
  await link(page, "Learn").click();
  await expect(page.locator(".toast")).toContainText(/is lost unless you are back within [12]:\d\d/);
  await link(page, "Play").click();
  await expect(status(page)).toContainText("Move 3");
});

test("a game whose seat was lost says so after a reload too, and is played on", async ({
  page,
  server,
  expectedErrors,
}) => {
  expectedErrors.push(/WebSocket connection/);
  await startGame(page, { Variant: "3×3", "Your name": "Ada" });
  await expect(status(page)).toContainText("Your move");
  await press(page, grid(3), [1, 1]);
  await expect(status(page)).toContainText("Move 3");
  await server.stop();
  await server.start();
  await expect(page.getByText("That game has ended")).toBeVisible();
  await page.reload();
  await link(page, "Play on from its last position").click();
  await page.getByLabel("Your name").press("Enter");
  await expect(board(page)).toBeFocused();
  // A game that is started by keyboard has its cursor at once.
  await expect(speech(page)).toContainText(/\d,\d: empty, playable/);
  await page.keyboard.press("b");
  await expect(speech(page)).toContainText(/X has 1,1\. O has \d,\d\./);
  await expectSeat(page, 1, "Ada", "X");

  await resign(page);
  await button(status(page), "Rematch").click();
  // The board was empty, and the other player has begun.
  await expect(status(page)).toContainText("Your moveMove 2");
  await expectSeat(page, 1, "Ada", "X");
  await resign(page);
  await expect.poll(async () => (await server.get("games")).games[0]).toMatchObject({ starter: 2, moves: [{}] });
  expect((await server.get("games")).games[0].position ?? null).toBeNull();
});
