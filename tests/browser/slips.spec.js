// One slip must cost no game and no work, and the screen must not mislead.

import { expect, repository, test } from "./fixtures.js";
import { button, grid, link, press, resign, result, seat, startGame, status } from "./helpers.js";

const notation = (page) => page.getByLabel("Notation", { exact: true });
const currentMove = (page) => page.locator("[aria-current=step]");

test("a double click is one click", async ({ page, server }) => {
  await startGame(page, { Variant: "3×3", "Two at this screen": true });
  await button(page, "Resign").dblclick();
  await expect(button(page, "Really resign for Player 1?")).toBeVisible();
  await expect(button(page, "Resign")).toBeVisible();
  expect((await server.get("games")).games).toEqual([]);

  await resign(page);
  const { x, y, width, height } = await button(result(page), "Rematch").boundingBox();
  await page.mouse.click(x + width / 2, y + height / 2);
  await expect(status(page)).toContainText("Move 1");
  // The second half of a double click, which now lands on the board.
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await press(page, grid(3), [0, 0]);
  await expect(status(page)).toContainText("Move 2");
  await expect(page.getByRole("log").locator("p").last()).toContainText("plays 0,0");

  server.dummy({ name: "ada", room: "lab" }, 100);
  const sent = [];
  page.on("websocket", (socket) => socket.on("framesent", ({ payload }) => sent.push(payload)));
  await page.goto("/?room=lab");
  await button(page, "Give it an opponent").dblclick();
  await expect(seat(page, 2)).toContainText("level:3");
  expect(sent.filter((text) => text.includes("seat_bot"))).toHaveLength(1);
});

test("a variation outlasts stepping back, and a return to the game", async ({ page }) => {
  await page.goto("/?view=analysis&variant=classic&moves=0,0+1,0+1,1&move=1&try=2,2+2,0");
  await expect(currentMove(page)).toHaveText("32,0");
  for (const key of ["Home", "End"]) await page.keyboard.press(key);
  await expect(currentMove(page)).toHaveText("32,0");
  await button(page, "Back to the game").click();
  await page.keyboard.press("End");
  await expect(currentMove(page)).toHaveText("31,1");
  await page.locator(".variation button").first().click();
  await expect(page).toHaveURL(/&move=1&try=2,2$/);
});

test("the editor paints the side to move, and undoes a Clear", async ({ page }) => {
  await page.goto("/?view=editor&variant=classic&position=X../.O./...;O");
  await expect(page.locator(".note")).toContainText(
    "O to move. Whether a game could lead here is not checked.",
  );
  await press(page, grid(3), [2, 2]);
  await expect(notation(page)).toHaveValue("X../.O./..O;X");
  await button(page, "Clear").click();
  await expect(notation(page)).toHaveValue(".../.../...;X");
  await button(page, "Undo").click();
  await expect(notation(page)).toHaveValue("X../.O./..O;X");
  await page.keyboard.press("Control+z");
  await expect(notation(page)).toHaveValue("X../.O./...;O");
  await expect(button(page, "Undo")).toBeDisabled();
});

test("the editor keeps a position in another variant for as long as it is legal", async ({ page }) => {
  const position = `X......../${"........./".repeat(7)}.........;O;1`;
  await page.goto(`/?view=editor&position=${position}`);
  await page.getByLabel("Variant").selectOption("Ultimate, count");
  await expect(page).toHaveURL(/ultimate-count/);
  await expect(notation(page)).toHaveValue(position);
  await page.getByLabel("Variant").selectOption("3×3");
  await expect(notation(page)).toHaveValue(".../.../...;X");
});

test("a reload keeps a game that was opened from a file, and the file", async ({ page }) => {
  await page.goto("/?view=games");
  await page.getByLabel("File of records").setInputFiles(repository("testdata/record-format-1.jsonl"));
  await expect(page.getByRole("heading", { name: "record-format-1.jsonl" })).toBeVisible();
  const count = await page.locator("tbody tr").count();
  await page.locator("tbody tr").first().click();
  await page.getByRole("slider", { name: "Move" }).fill("1");
  await expect(page).toHaveURL(/open=1&move=1$/);
  await page.reload();
  await expect(page.getByRole("slider", { name: "Move" })).toHaveValue("1");
  await page.goBack();
  await expect(page.locator("tbody tr")).toHaveCount(count);
});

test("from a position, the symbol in the form is the side that is played", async ({ page }) => {
  await page.goto("/?view=play&variant=classic&position=X../.../...;O");
  await expect(page.getByLabel("Your symbol")).toHaveValue("O");
  await page.getByLabel("Your symbol").fill("X");
  await expect(page.getByLabel("They", { exact: true })).toBeChecked();
  await startGame(page, { "Your name": "Ada" }, null);
  await expect(seat(page, 1)).toContainText("Ada");
  await expect(seat(page, 1).getByRole("img", { name: "X" })).toBeVisible();
});

test("a bot chooses its side in a room with a position", async ({ page, server }) => {
  await page.goto("/?view=editor&variant=classic&position=X../.../...;O");
  await link(page, "Open a room for bots").click();
  const url = await page.locator(".copyable", { hasText: "plays O" }).locator("code").textContent();
  server.agent(`${url}&name=ada`, 0);
  await expect(seat(page, 2)).toContainText("ada");
});

test("Next blunder takes the loser's, the costliest first @phone", async ({ page }) => {
  // O lets a draw go at move 2, X the win at move 3, and O the draw again at move 6.
  await page.goto("/?view=analysis&variant=classic&moves=1,1+1,0+1,2+0,0+2,0+2,2+0,2");
  await expect(page.getByRole("img", { name: "with 3 blunders" })).toBeVisible();
  const seen = [];
  for (let presses = 0; presses < 3; presses++) {
    await button(page, "Next blunder").click();
    seen.push(await page.getByRole("slider", { name: "Move" }).inputValue());
    await expect(page.getByRole("application")).toBeInViewport({ ratio: 1 });
  }
  expect(seen).toEqual(["1", "5", "1"]);
});
