// Finding a room or a game among many, and reaching things on a phone.

import { writeFile } from "node:fs/promises";
import { join } from "node:path";

import { expect, test } from "./fixtures.js";
import { board, button, link, resign, result, startGame, status } from "./helpers.js";

const rooms = (page) => page.getByRole("region", { name: "Live rooms" }).getByRole("link");
const rows = (page) => page.locator("tbody tr");

/** Connects silent agents from the page, each given as its room and its name. */
const connect = (page, agents) =>
  page.evaluate((agents) => {
    for (const [room, name] of agents) {
      const agent = new WebSocket(`ws://${location.host}/?room=${room}&name=${name}`);
      agent.onopen = () => agent.send('{"client":"agent"}');
    }
  }, agents);

test("rooms are in natural order, can be searched, and stay fresh under the focus", async ({
  page,
  newTab,
}) => {
  const agents = await newTab();
  await agents.goto("/?view=editor");
  await connect(
    agents,
    Array.from({ length: 22 }, (_, index) => [`table-${index + 1}`, `bot${index + 1}`]),
  );
  await page.goto("/");
  await expect(rooms(page)).toHaveCount(20);
  await button(page, "More rooms").click();
  await page.reload();
  await expect(rooms(page)).toHaveCount(22);
  await expect(rooms(page).nth(5)).toContainText("table-6");

  await rooms(page).nth(5).focus();
  await connect(agents, [["table-6", "W".repeat(40)]]);
  await expect(rooms(page).nth(5)).toContainText("bot6 v WWW");
  await expect(rooms(page).nth(5)).toBeFocused();
  await page.getByLabel("Search the rooms").fill("BOT21");
  await expect(rooms(page)).toHaveText([/table-21/]);
});

test("a long name hides no opponent, and full screen goes on to the next room", async ({ page }) => {
  await page.goto("/?room=a");
  await connect(page, [["a", "W".repeat(40)]]);
  await expect(status(page)).toContainText("is ready");
  await connect(page, [
    ["a", "grace"],
    ["b", "edsger"],
  ]);
  await expect(rooms(page)).toHaveCount(2);
  await rooms(page).last().focus();
  await expect(rooms(page).getByText("grace")).toBeInViewport({ ratio: 1 });
  await button(page, "Full screen (F)").click();
  await button(page, "Next room (Page Down)").click();
  await expect(status(page)).toContainText("edsger is ready");
  await page.keyboard.press("PageDown");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("a");
  expect(await page.evaluate(() => Boolean(document.fullscreenElement))).toBe(true);
  await page.evaluate(() => document.exitFullscreen());
});

test("games are filtered by any spelling and by result, counted, and marked if unrated", async ({
  page,
  server,
}) => {
  const game = { format: 1, variant: "classic", starter: 1, moves: [[1, 1]], reason: "resign", rated: true };
  const records = [
    { ...game, id: "a", players: { 1: "Émile", 2: "bob" }, winner: 1 },
    { ...game, id: "b", players: { 1: "eve", 2: "Émile" }, winner: 1, rated: false },
    { ...game, id: "c", players: { 1: "bob", 2: "eve" }, winner: 2 },
    { ...game, id: "d", players: { 1: "Émile", 2: "bob" }, winner: 2, moves: [], reason: "disconnect" },
  ];
  const file = join(server.folder, "games.jsonl");
  await writeFile(file, records.map((record) => JSON.stringify(record)).join("\n"));
  await server.uttt("import", file, ...server.flags).ended;
  await page.goto("/?view=games");
  await expect(page.getByText("3 games")).toBeVisible();
  await page.getByLabel("Also games with no moves").check();
  await expect(page.getByText("4 games")).toBeVisible();

  for (const source of ["the server", "the file"]) {
    await page.getByLabel("Player").fill("éMILE");
    await expect(rows(page), source).toHaveCount(3);
    await page.getByLabel("Result").selectOption("Lost");
    await expect(rows(page), source).toHaveCount(2);
    await page.getByLabel("Opponent").fill("EVE");
    await expect(rows(page), source).toHaveText([/eve.*Émile.*unrated/]);
    if (source === "the file") break;
    await page.getByLabel("File of records").setInputFiles(file);
    await expect(rows(page)).toHaveCount(4);
  }
});

test("every tab, the way to play and a refusal's reason are on the first screen @phone", async ({ page }) => {
  await page.goto("/?room=lab");
  for (const name of ["Play", "Learn", "Watch", "Study", "League", "Play a game"])
    await expect(link(page, name)).toBeInViewport({ ratio: 1 });
  await page.evaluate(() => {
    const agent = new WebSocket(`ws://${location.host}/?room=lab&name=clumsy&opponent=random`);
    agent.onopen = () =>
      ['{"client":"agent"}', '{"action":"move","x":9,"y":9}'].forEach((text) => agent.send(text));
  });
  await expect(page.locator(".note p")).toBeInViewport({ ratio: 1 });
  await link(page, "League").click();
  await link(page, "Ratings").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Ratings");
});

test("closing the result keeps the focus on the board", async ({ page }) => {
  await startGame(page, {});
  await resign(page);
  await expect(result(page)).toContainText("You resigned");
  await button(page, "See the board").click();
  await expect(board(page)).toBeFocused();
  await expect(button(page, "Rematch")).toBeVisible();
});
