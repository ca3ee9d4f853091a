// Why a game was lost: a fault, a move that the loser chose, or a start that was lost already.

import { join } from "node:path";
import { writeFile } from "node:fs/promises";

import { importRecords } from "./crowd.js";
import { expect, test } from "./fixtures.js";
import { button, cells, grid, inkIn, strongest } from "./helpers.js";

const lostAt = (page) => page.getByRole("region", { name: "Where it was lost" });
const GAME = {
  format: 1,
  variant: "classic",
  players: { 1: "ada", 2: "bob" },
  starter: 1,
  winner: 1,
  reason: "line",
};

test("a given opening is marked and blamed, and the move that hastened the end is shown with its note", async ({
  page,
  server,
}) => {
  const notes = [null, null, "ada's", "I see no threat", null];
  await importRecords(server, [
    { ...GAME, id: "g", moves: cells("1,1 1,0 0,0 2,0 2,2"), opening_plies: 2, notes },
  ]);
  await page.goto("/?game=g");
  await expect(lostAt(page)).toContainText(
    "It was lost by the opening: 2 moves that bob did not choose. Move 4: bob played 2,0, but 2,2 would have held out longer.",
  );
  await expect(page.locator(".moves .opening .ply")).toHaveText(["1", "2"]);
  await expect(page.locator(".legend")).toHaveText("provenestimated");
  await expect(page.locator(".moves button:has(abbr)")).toHaveText(["42,0?"]);

  await button(page, "Show it").click();
  await expect(page.getByRole("group", { name: "Notes and output" })).toHaveText(
    "Note on move 4I see no threat",
  );
  const inks = [];
  for (const cell of cells("2,0 2,2 0,2")) inks.push(strongest(await inkIn(page, grid(3), cell)) > 40);
  expect(inks).toEqual([true, true, false]);
});

test("a game that was lost from its first move says so, and a pick is named as a board", async ({ page }) => {
  await page.goto("/?view=analysis&variant=odds-evens&moves=1,0+0,0+1,1+0,2+1,2");
  await expect(lostAt(page)).toContainText(
    /It was lost from the start.*Move 4: O played 0,2, but 1,2 would have held out/,
  );
  await page.goto("/?view=analysis&variant=ultimate-sender&moves=0,1+0,3+1,1+3,3+2,1+6,3+7,7&move=6");
  await expect(page.locator(".moves button").last()).toContainText("→ bottom right");
  await expect(page.getByRole("group", { name: "Best line" }).getByRole("button").first()).toHaveText(
    /^→ [a-z ]+$/,
  );
});

test("a crash is the cause, under its exception, and no move is blamed for it", async ({ page, server }) => {
  const out = join(server.folder, "run");
  const bot = join(server.folder, "bot.js");
  await writeFile(bot, `process.stdin.once("data", () => [].at(0).move);`);
  const flags = [
    "--games",
    "2",
    "--opening-plies",
    "0",
    "--move-ms",
    "60000",
    "--first-move-ms",
    "60000",
    "--out",
    out,
  ];
  await server.uttt("match", `ada=stdio:${process.execPath} ${bot}`, "first", ...flags).ended;
  await page.goto("/?view=games");
  await page.getByLabel("Folder of a run").setInputFiles(out);
  await page.locator("tbody a").first().click();
  await expect(lostAt(page)).toContainText(
    /ada: crashed with TypeError: Cannot read properties.*No move is to blame/,
  );

  // Bob's edge had lost, but ada has since let the win go.
  await importRecords(server, [{ ...GAME, id: "g", moves: cells("1,1 1,0 1,2"), reason: "timeout" }]);
  await page.goto("/?game=g");
  await expect(lostAt(page)).toContainText("bob ran out of time. No move is to blame.");
});
