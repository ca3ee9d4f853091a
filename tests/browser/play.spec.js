import { expect, test } from "./fixtures.js";
import {
  ULTIMATE,
  board,
  button,
  grid,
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

/** The starter takes the top three boards. */
const QUICK_WIN = "0,1 0,3 1,1 3,3 2,1 7,3 3,1 1,3 4,1 4,3 5,1 8,3 6,2 2,6 7,2 5,6 8,2";

test("two at one screen play a series of ultimate to the winner's screen @phone", async ({
  page,
  server,
}) => {
  await startGame(page, {
    "Two at this screen": true,
    "Your name": "Ada",
    "Their name": "Grace",
    "Their symbol": "🦊",
    Series: "First to 2 wins",
    "Loser starts": true,
  });
  await expect(seat(page, 2).getByRole("img", { name: "🦊" })).toBeVisible();
  await play([page], ULTIMATE, QUICK_WIN);
  await expect(speech(page)).toContainText("Ada plays 8,2, and the top right board is won by Ada. Ada wins.");
  await expect(seat(page, 1).getByRole("img", { name: "1 win" })).toBeVisible();

  await expect(status(page)).toContainText("Grace to move");
  await resign(page);
  await expect(result(page)).toContainText("Ada wins the series");
  await expect(result(page).getByRole("img", { name: "2 wins" })).toBeVisible();
  expect((await server.get("games")).games.map((game) => game.reason)).toEqual(["resign", "line"]);

  await button(result(page), "Rematch").click();
  await expect(result(page)).toBeHidden();
  await expect(seat(page, 1).locator(".seat-score")).toHaveText("0");
});

test("a friend joins by link for a series on a grid, and a rematch needs both @phone", async ({
  page,
  newTab,
}) => {
  await startGame(page, {
    "A friend, by link": true,
    Variant: "4×4",
    "Your name": "Ada",
    Series: "First to 1 win",
  });
  const address = await page.getByRole("region", { name: "Invitation" }).locator("code").textContent();
  const friend = await newTab();
  await friend.goto(address);
  await friend.getByLabel("Your name").fill("Grace");
  await friend.getByLabel("Your symbol").fill("x");
  await expect(friend.getByLabel("Your symbol")).toHaveJSProperty(
    "validationMessage",
    "The other player has this symbol.",
  );
  await friend.getByLabel("Your symbol").fill("g");
  await button(friend, "Sit down").click();

  await play([page, friend], grid(4), "0,0 0,1 1,0 1,1 2,0 2,1 3,3 3,1");
  await expect(result(page)).toContainText("Grace wins the series");
  await expect(result(friend)).toContainText("You win the series");
  await button(result(page), "Rematch").click();
  await expect(result(friend)).toContainText("Ada wants a rematch");
  await button(result(friend), "Rematch").click();
  await expect(status(page)).toContainText(/Your move|Grace to move/);
});

test("the countdown loses the game @phone", async ({ page }) => {
  await startGame(page, { "Your name": "Ada", Countdown: "3 s a move" });
  await expect(result(page)).toContainText("level:3 wins");
  await expect(result(page)).toContainText("You ran out of time");
});

test("illegal clicks cost nothing, and a reload returns to the seat @phone", async ({ page }) => {
  await startGame(page, { "Two at this screen": true, "Your name": "Ada", "Their name": "Grace" });
  await play([page], ULTIMATE, "4,4 3,3");
  for (let slips = 0; slips < 4; slips++) await press(page, ULTIMATE, [8, 8]);
  await expect(page.locator(".toast")).toHaveText("Play in the top left board.");

  await page.reload();
  await expect(status(page)).toContainText("Ada to move");
  await play([page], ULTIMATE, "2,2");
  await expect(status(page)).toContainText("Play in the bottom right board");
});

test("a whole game against a bot is played by keyboard alone, and spoken", async ({ page }) => {
  const { keyboard } = page;
  const tabTo = async (target) => {
    await target.waitFor();
    for (
      let tabs = 0;
      tabs < 30 && !(await target.evaluate((element) => element.matches(":focus")));
      tabs++
    ) {
      await keyboard.press("Tab");
    }
    await expect(target).toBeFocused();
  };
  await page.goto("/");
  await tabTo(link(page, "Play"));
  await keyboard.press("Enter");
  await tabTo(page.getByLabel("Your name"));
  await keyboard.type("Ada\n");

  await expect(board(page)).toBeFocused();
  await expect(status(page)).toContainText("Your move");
  await keyboard.press("ArrowUp");
  await expect(speech(page)).toContainText(/4,[34]: empty, playable, sends to the (top middle|centre) board/);
  await expect(async () => {
    await keyboard.press("n");
    await keyboard.press("Enter");
    expect(await status(page).textContent()).toMatch(/win|Draw/);
  }).toPass({ intervals: [20], timeout: 60_000 });
  await expect(speech(page)).toContainText(/level:3 plays \d,\d/);
  await expect(result(page).getByRole("heading")).toBeFocused();
  await keyboard.press("Tab");
  await keyboard.press("Enter");
  await expect(result(page)).toBeHidden();
  await expect(board(page)).toBeFocused();
});

test("a waiting agent is challenged from the form", async ({ page, server }) => {
  server.dummy({ name: "midnight", room: "lab", variant: "classic" });
  await page.goto("/?view=play");
  await page.getByLabel("An agent").check();
  await page.getByRole("link", { name: "midnight" }).click();
  await button(page, "Sit down").click();
  await expect(speech(page)).toContainText("midnight plays");
  await expect(status(page)).toContainText("Your move");
});

test("in ultimate-sender any cell of a board picks it", async ({ page }) => {
  await startGame(page, {
    "Two at this screen": true,
    Variant: "Ultimate, sender",
    "Your name": "Ada",
    "Their name": "Bo",
  });
  await play([page], ULTIMATE, "0,1 0,3 1,1 3,3 2,1 6,3");
  await expect(status(page)).toContainText("Bo picks a board");
  await press(page, ULTIMATE, [8, 8]);
  await expect(speech(page)).toContainText("Ada is sent to the bottom right board");
});

test("on a large grid a finger selects first, and a mouse plays at once @phone", async ({
  page,
  hasTouch,
}) => {
  await startGame(page, {
    "Two at this screen": true,
    Variant: "Another grid…",
    Width: "19",
    Height: "19",
    "In a row": "5",
  });
  await expect(status(page)).toContainText("to move");
  if (hasTouch) {
    await press(page, grid(19), [18, 17]);
    await expect(page.locator(".toast")).toHaveText("Tap 18,17 again to play it.");
  }
  await play([page], grid(19), "18,17");
  await expect(seat(page, 2)).toContainText("to move");
});

test("a duplicated tab takes the seat, and the first does not fight for it", async ({ page, newTab }) => {
  await startGame(page, {});
  await expect(status(page)).toContainText("Your move");
  const copy = await newTab();
  await copy.addInitScript(
    (kept) => Object.assign(sessionStorage, kept),
    await page.evaluate(() => ({ ...sessionStorage })),
  );
  await copy.goto(page.url());
  await expect(page.getByRole("alert")).toContainText("This game was opened in another tab");
  await expect(status(copy)).toContainText("Your move");
});

test("a seat lost to a restart is explained, and can be taken again", async ({
  page,
  server,
  expectedErrors,
}) => {
  expectedErrors.push(/WebSocket connection/);
  await startGame(page, {});
  await expect(status(page)).toContainText("Your move");
  await server.stop();
  await server.start();
  await button(page, "Sit down again").click();
  await expect(status(page)).toContainText("Your move");
});
