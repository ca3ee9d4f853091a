// Banks of time, as players, viewers and replays show them.

import { expect, test } from "./fixtures.js";
import { ULTIMATE, play, seat, startGame, status } from "./helpers.js";

const bank = (page, player) => seat(page, player).getByRole("timer", { name: "Time for the game" });
const moveClock = (page, player) => seat(page, player).locator(".clock");

test("a bank runs down on its side's turn, and gains the increment @phone", async ({ page, newTab }) => {
  await page.goto("/?view=play");
  await expect(page.getByLabel("Increment")).toBeDisabled();
  await startGame(page, { "Two at this screen": true, "Game clock": "5 min each", Increment: "30 s a move" });
  await expect(page.getByRole("heading", { level: 1 })).toContainText("5 min each + 30 s");
  const viewer = await newTab();
  await viewer.goto(`/?room=${new URL(page.url()).searchParams.get("play")}`);
  for (const tab of [viewer, page]) {
    await tab.bringToFront();
    await expect(bank(tab, 1)).toHaveText(/^4:\d\d$/);
    await expect(bank(tab, 2)).toHaveText("5:00");
    await expect(moveClock(tab, 1)).toBeEmpty();
  }

  await play([page], ULTIMATE, "4,4");
  await expect(bank(page, 1)).toHaveText(/^5:[0-2]\d$/);
  const stopped = await bank(page, 1).textContent();
  await expect(bank(page, 2)).toHaveText(/^4:([0-4]\d|5[0-7])$/);
  await expect(bank(page, 1)).toHaveText(stopped);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(page.viewportSize().width);
});

test("a limit on the move shows beside the bank", async ({ page }) => {
  await startGame(page, { Countdown: "2 min a move", "Game clock": "10 min each" });
  await expect(moveClock(page, 1)).toHaveText(/^1:\d\d$/);
  await expect(bank(page, 1)).toHaveText(/^9:\d\d$/);
});

test("a game with no bank shows none", async ({ page }) => {
  await startGame(page, { Countdown: "2 min a move" });
  await expect(status(page)).toContainText("Your move");
  await expect(bank(page, 1)).toBeHidden();
});

test("a replay names its time control", async ({ page, server }) => {
  const control = { bank_ms: 180_000, increment_ms: 2000, move_ms: 30_000 };
  await server.playSeries(["ada", "grace"], { room: "lab", games: 1, variant: "classic", ...control });
  const [{ id }] = (await server.get("games")).games;
  await page.goto(`/?game=${id}`);
  await expect(page.getByText("3×3 · 3 min each + 2 s · 30 s a move · lab")).toBeVisible();
});
