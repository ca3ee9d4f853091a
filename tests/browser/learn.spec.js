// The lesson, the rules, help in a game, where it was lost, and the puzzles.

import { expect, test } from "./fixtures.js";
import {
  ULTIMATE,
  button,
  difference,
  expectAccessible,
  grid,
  inkIn,
  link,
  move,
  play,
  press,
  resign,
  seat,
  speech,
  startGame,
  status,
} from "./helpers.js";

const lesson = (page) => page.getByRole("region", { name: "Lesson" });
const lostAt = (page) => page.getByRole("region", { name: "Where it was lost" });

test("a first visit offers the lesson, which is played to its end @phone", async ({ page }) => {
  await page.goto("/");
  await link(page, "Learn it in two minutes").click();
  const steps = [
    ["play any cell", [5, 3], "O must play in the top right board"],
    ["Send O to the bottom left", [6, 2], "Every move also picks"],
    ["Win the centre board", [5, 5], "The board is yours"],
    ["any open board", [2, 0], "A free move is worth a lot"],
    ["take the third", [8, 8], "You win"],
  ];
  for (const [task, cell, praise] of steps) {
    await expect(lesson(page)).toContainText(task);
    await move(page, ULTIMATE, cell);
    await expect(lesson(page)).toContainText(praise);
    if (praise !== "You win") await button(page, "Next").press("Enter");
  }
  await link(page, "Play a game").click();
  await expect(page.getByLabel("Strength")).toHaveValue("level:2");
  await expect(link(page, "Learn it in two minutes")).toBeHidden();
});

test("a wrong move in the lesson is explained, and can be tried again by keyboard", async ({ page }) => {
  await page.goto("/?view=learn&step=2");
  await expect(lesson(page)).toContainText("Send O");
  await press(page, ULTIMATE, [7, 1]);
  await expect(lesson(page)).toContainText("That sends O to the centre board");
  await expect(async () => {
    await page.keyboard.press("n");
    expect(await speech(page).locator("p").last().textContent()).toMatch(/^6,2: empty, playable/);
  }).toPass({ intervals: [50] });
  await page.keyboard.press("Enter");
  await expect(button(page, "Next")).toBeFocused();
});

test("every variant has its rules one press away", async ({ page, server }) => {
  const expected = {
    ultimate: "play in any open board",
    "ultimate-count": "whoever has more boards wins",
    "ultimate-sender": "you pick the open board",
    "odds-evens": "writing 7 makes 1 vanish",
    classic: "Three in a row",
  };
  for (const { variant } of (await server.get("variants")).variants) {
    await page.goto(`/?room=${variant.replaceAll(":", "-")}&variant=${variant}`);
    await button(page, "Rules").click();
    await expect(page.getByRole("dialog")).toContainText(expected[variant] ?? /[45] in a row wins/);
  }
  await expectAccessible(page);
});

test("a first tap shows where a move sends the opponent @phone", async ({ page, hasTouch }) => {
  test.skip(!hasTouch);
  await startGame(page, { "Two at this screen": true });
  await expect(status(page)).toContainText("to move");
  const before = await inkIn(page, ULTIMATE, [8, 8]);
  await press(page, ULTIMATE, [2, 5]);
  await expect(page.locator(".toast")).toHaveText(
    "It sends them to the bottom right board. Tap 2,5 again to play it.",
  );
  expect(difference(before, await inkIn(page, ULTIMATE, [8, 8]))).toBeGreaterThan(5);
  await press(page, ULTIMATE, [4, 4]);
  await press(page, ULTIMATE, [4, 4]);
  await expect(speech(page)).toContainText("Player 1 plays 4,4");
});

test("a takeback and a hint mark a game against a built-in player @phone", async ({ page, server }) => {
  await startGame(page, { "Your name": "Ada" }, "/?view=play&variant=classic&position=XX./OO./...;X");
  await button(page, "Hint").click();
  await expect(page.locator(".toast")).toHaveText("Try 2,0.");
  await expect(page.getByRole("heading", { level: 1 })).toContainText("with help");
  await press(page, grid(3), [2, 1]);
  await expect(speech(page)).toContainText("level:3 plays");
  await button(page, "Take back").click();
  await expect(status(page)).toContainText("Your moveMove 1");
  await press(page, grid(3), [2, 0]);
  await expect(status(page)).toContainText("You win");
  await expect
    .poll(async () => (await server.get("games")).games)
    .toMatchObject([{ assisted: true, rated: false, moves: [[2, 0]] }]);
  await page.goto("/?view=games");
  await expect(page.locator("tbody")).toContainText("with help, unrated");
});

test("where it was lost names the loser's move, after the game and in its replay @phone", async ({
  page,
  server,
}) => {
  await startGame(page, {
    "Two at this screen": true,
    Variant: "3×3",
    "Your name": "Ada",
    "Their name": "Sam",
  });
  // Ada lets a win go at move 3, and Sam the draw at move 6.
  await play([page], grid(3), "1,1 1,0 1,2 0,0 2,0 2,2 0,2");
  const words = "Move 6: Sam played 2,2, but 0,2 would have held the draw.";
  await expect(lostAt(page)).toContainText(words);
  await expectAccessible(page);

  await page.goto(`/?game=${(await server.get("games")).games[0].id}`);
  await expect(lostAt(page)).toContainText(words);
  await button(page, "Show it").click();
  await expect(page.getByRole("slider", { name: "Move" })).toHaveValue("5");
  await link(page, "Try again from here").click();
  // This browser's player is Ada, who was not to move there.
  await expect(page.getByLabel("They", { exact: true })).toBeChecked();
  await startGame(page, { "A built-in bot": true, You: true }, null);
  await expect(status(page)).toContainText("Your move");
  await expect(seat(page, 2)).toContainText("to move");
  await resign(page);
  await expect(lostAt(page)).toContainText("No move lost this game.");
});

test("a puzzle refutes a wrong try, plays the best defence, and is remembered @phone", async ({
  page,
  server,
}) => {
  const { id } = (await server.get("puzzles")).puzzles.find((puzzle) => puzzle.win_in === 3);
  const { start, states } = await server.get(`puzzles/${id}`);
  await page.goto(`/?puzzle=${id}`);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(/^[XO] wins in 3 moves$/);
  const wrong = start.valid_actions.find((cell) => `${cell}` !== `${states[0].last_move}`);
  await move(page, ULTIMATE, wrong);
  await expect(status(page)).toContainText(
    new RegExp(`${wrong} does not win[XO] answers \\d,\\d and (wins|holds)`),
  );
  await button(page, "Try again").click();

  for (const step of [0, 2, 4]) {
    await expect(status(page)).toContainText(
      step ? `The best defence is ${states[step - 1].last_move}` : "Find",
    );
    await move(page, ULTIMATE, states[step].last_move);
  }
  await expect(status(page)).toContainText("Solved");
  await link(page, "Puzzles").click();
  await expect(page.getByRole("link", { name: "Win in 3" })).toContainText("1 of 150");
  await expect(page).toHaveURL(new RegExp(`puzzle=(?!${id})`));
});

test("a puzzle whose move was shown counts only once it is tried again", async ({ page }) => {
  await page.goto("/?view=puzzles");
  await button(page, "Show the move").click();
  const [, x, y] = /Play (\d),(\d)/.exec(await status(page).textContent());
  await press(page, ULTIMATE, [+x, +y]);
  await expect(status(page)).toContainText("That is the solution");
  await expect(page.getByRole("link", { name: "Win in 1" })).toContainText("0 of 150");
  await button(page, "Try again").click();
  await press(page, ULTIMATE, [+x, +y]);
  await expect(page.getByRole("link", { name: "Win in 1" })).toContainText("1 of 150");
});
