// The arena's report and live standings, which replay games with the page's viewer.

import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { NAMES } from "./crowd.js";
import { expectToFit } from "./fit.js";
import { expect, test } from "./fixtures.js";
import { ULTIMATE, button, expectAccessible, inkIn, setHidden, strongest } from "./helpers.js";

const slider = (page) => page.getByRole("slider", { name: "Move" });
const games = (page) => page.getByRole("listbox", { name: "Game" });
const currentMove = (page) => page.locator("[aria-current=step]");

test("a report replays its games from one file @phone", async ({ page, server }) => {
  const out = join(server.folder, "run");
  const players = ["<i>ada=random", "bob=first", "eve=next"];
  await server.uttt("tournament", ...players, "--games", "4", "--move-ms", "60000", "--out", out).ended;
  const lines = (await readFile(join(out, "games.jsonl"), "utf8")).trim().split("\n");
  const [first, second] = lines.map((line) => JSON.parse(line).moves);
  const url = pathToFileURL(join(out, "report.html")).href;
  server.otherUrls.push(url);
  await page.goto(url);
  await expect(games(page).getByRole("option")).toHaveCount(12);
  await expect(slider(page)).toHaveValue(`${first.length}`);
  await expectAccessible(page);

  await button(page, "Start (Home)").click();
  expect(strongest(await inkIn(page, ULTIMATE, first[0]))).toBeLessThan(40);
  for (const key of ["ArrowRight", "ArrowRight", "ArrowLeft"]) await page.keyboard.press(key);
  await expect(currentMove(page)).toHaveText(`1${first[0]}`);
  await expect(page.getByText(`Move 1 of ${first.length}: X at ${first[0]}, from the opening`)).toBeVisible();
  expect(strongest(await inkIn(page, ULTIMATE, first[0]))).toBeGreaterThan(40);

  await slider(page).fill(`${first.length - 3}`);
  await button(page, "Autoplay").click();
  await expect(slider(page)).toHaveValue(`${first.length}`);
  await expect(button(page, "Autoplay")).toHaveAttribute("aria-pressed", "false");

  await games(page).press("ArrowDown");
  await games(page).press("ArrowLeft");
  await expect(currentMove(page)).toHaveText(`${second.length - 1}${second.at(-2)}`);
  await page.getByLabel("Player", { exact: true }).selectOption("<i>ada");
  await expect(games(page).getByRole("option")).toHaveCount(8);
  await page.getByLabel("Only faults").check();
  await expect(slider(page)).toBeHidden();
});

/** Starts a match that stays open for as long as its remote player is away, and gives the addresses of both. */
async function hostMatch(server, ...flags) {
  const arena = server.uttt(
    "match",
    `${NAMES[0]}=remote`,
    `${NAMES[1]}=first`,
    "--move-ms",
    "60000",
    "--listen",
    "127.0.0.1:0",
    ...flags,
  );
  await expect.poll(() => arena.output).toMatch(/ws:\S+ /);
  const [url] = /http:\S+(?=\/arena)/.exec(arena.output);
  server.otherUrls.push(url);
  return { arena, url, socket: /ws:\S+/.exec(arena.output)[0] };
}

test("the live list grows under a replay, and is whole after Ctrl-C", async ({
  page,
  server,
  expectedErrors,
}) => {
  expectedErrors.push(/ERR_|WebSocket/);
  const { arena, url, socket } = await hostMatch(server, "--games", "1000");
  await page.goto(`${url}/arena`);
  await expect(page.getByText("0 of 1000 games")).toBeVisible();
  await expect(games(page)).toBeHidden();

  server.agent(socket, 20);
  await button(page, "Start (Home)").click();
  await button(page, "Next move (→)").click();
  const listed = await games(page).getByRole("option").count();
  await expect(games(page).getByRole("option").nth(listed)).toBeAttached();
  await expect(page.locator(".tables bdi").first()).toBeVisible();
  await expectToFit(page, "arena");

  arena.kill("SIGINT");
  await arena.ended;
  await expect(page.getByText("The run was stopped")).toBeVisible();
  const played = await page.locator("progress").evaluate(({ value }) => value);
  expect(arena.output).toContain(`${played} games`);
  await expect(games(page).getByRole("option")).toHaveCount(played);
  await expect(page.getByText(/^Move 1 of \d+: X at/)).toBeVisible();
  await expect(page.getByText("The arena is not answering")).toBeHidden();
  await expectAccessible(page);
});

test("a hidden tab hears of a run's end, and can replay an early fault", async ({
  page,
  server,
  expectedErrors,
}) => {
  expectedErrors.push(/ERR_|WebSocket/);
  const { arena, url, socket } = await hostMatch(server, "--games", "220", "--variant", "classic");
  await page.goto(`${url}/arena`);
  await page.waitForResponse(/arena\/news/);
  await setHidden(page, true);
  await page.waitForRequest(/wait_ms=8000/);
  const leaver = server.agent(socket, 60_000);
  await expect
    .poll(async () => (await (await fetch(`${url}/api/rooms`)).json()).rooms[0]?.status)
    .toBe("playing");
  leaver.kill("SIGINT");
  await leaver.ended;
  server.agent(socket, 0);
  await arena.ended;

  await setHidden(page, false);
  await expect(page.getByText("220 of 220 games")).toBeVisible();
  await page.locator("summary").click();
  await page.getByRole("link", { name: "Replay" }).click();
  await expect(page.locator(".outcome")).toContainText(`${NAMES[0]} left`);
});

test("the live standings outlast a dead link, and end with the final ones", async ({
  page,
  server,
  expectedErrors,
}) => {
  expectedErrors.push(/ERR_|WebSocket/);
  const out = join(server.folder, "run");
  const { arena, url, socket } = await hostMatch(server, "--games", "6", "--out", out);
  await page.goto(url);
  await expect(page.getByText("0 of 6 games")).toBeVisible();

  await page.waitForResponse(/api\/rooms/);
  const silence = page.getByText("The arena is not answering");
  arena.kill("SIGSTOP");
  await expect(silence).toBeVisible();
  arena.kill("SIGCONT");
  await expect(silence).toBeHidden();

  server.agent(socket, 0);
  await arena.ended;
  await expect(page.getByText("6 of 6 games")).toBeVisible();
  await expect(page.locator("#ended")).toContainText(
    `final standings. The report, with every game, is ${out}`,
  );
  await expect(page.locator("#ended")).toBeVisible();
  await expect(games(page).getByRole("option")).toHaveCount(6);
  await expect(silence).toBeHidden();
});

test("a report names a fault in words, and links it to its replay", async ({ page, server }) => {
  const game = { format: 1, variant: "classic", players: { 1: "ada", 2: "bob" }, starter: 1, rated: true };
  const records = [
    { ...game, id: "a", moves: [[1, 1]], winner: 1, reason: "resign" },
    { ...game, id: "b", moves: [], winner: 2, reason: "illegal_moves", fault: "it sent 9,9" },
  ];
  const file = join(server.folder, "games.jsonl");
  await writeFile(file, records.map((record) => JSON.stringify(record)).join("\n"));
  await server.uttt("report", file, "--out", join(server.folder, "run")).ended;
  const url = pathToFileURL(join(server.folder, "run", "report.html")).href;
  server.otherUrls.push(url);
  await page.goto(url);
  await expect(games(page)).toContainText("(illegal moves)");
  await expect(page.getByLabel("Result")).toBeDisabled();
  await page.getByLabel("Player", { exact: true }).selectOption("ada");
  await page.getByLabel("Result").selectOption("Drawn");
  await page.locator("summary").click();
  await page.getByRole("link", { name: "Replay" }).click();
  await expect(page.locator(".outcome")).toContainText(
    "ada: it sent 9,9 Game b. bob wins. ada made illegal moves.",
  );
});
