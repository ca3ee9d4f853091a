import { appendFile, readFile } from "node:fs/promises";
import { join } from "node:path";

import { importRecords } from "./crowd.js";
import { expect, repository, test } from "./fixtures.js";
import { ULTIMATE, button, cells, grid, link, press, seat, speech, startGame, status } from "./helpers.js";

const slider = (page) => page.getByRole("slider", { name: "Move" });
const analysis = (page) => page.getByRole("region", { name: "Analysis" });
const rows = (page) => page.locator("tbody tr");
const upload = (page, buffer) =>
  page.getByLabel("File of records").setInputFiles({ name: "games.jsonl", mimeType: "text/plain", buffer });

test("a stored game is found, replayed, linked to and downloaded @phone", async ({ page, server }) => {
  await server.playSeries(["ada", "grace"], { room: "lab", games: 2 });
  await server.playSeries(["ada", "edsger"], { room: "hall", games: 53, variant: "classic" });
  const [record] = (await server.get("games?room=lab")).games;
  await page.goto("/?view=games");
  await expect(rows(page)).toHaveCount(50);
  await button(page, "Show more").click();
  await expect(rows(page)).toHaveCount(55);
  await page.getByLabel("Variant").selectOption("Ultimate");
  await expect(rows(page)).toHaveCount(2);
  await page.getByLabel("Room").fill("hall");
  await expect(page.getByText("No game matches")).toBeVisible();
  await page.goto("/?view=games&player=grace");
  await expect(rows(page)).toHaveCount(2);
  await rows(page).first().click();

  await expect(slider(page)).toHaveValue(`${record.moves.length}`);
  for (const key of ["Home", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"])
    await page.keyboard.press(key);
  await expect(speech(page).locator("p").last()).toHaveText(new RegExp(`Move 2: . plays ${record.moves[1]}`));
  await slider(page).fill("12");
  await expect(page).toHaveURL(`${server.url}/?game=${record.id}&move=12`);
  await page.reload();
  await expect(page.locator("[aria-current=step]")).toContainText(`12${record.moves[11]}`);
  await expect(analysis(page)).toContainText("Estimate");

  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Record").click()]);
  expect(JSON.parse(await readFile(await download.path(), "utf8"))).toEqual(record);
});

test("a blunder is marked, and another move can be tried in its place @phone", async ({ page }) => {
  // Against a corner only the centre draws, and O plays an edge.
  await page.goto("/?view=analysis&variant=classic&moves=0,0+1,0+1,1+2,2+0,1+2,1+0,2");
  await expect(analysis(page)).toContainText("X has won");
  await expect(page.getByRole("img", { name: "with 1 blunder" })).toBeVisible();
  await expect(page.getByRole("button", { name: "??" })).toContainText("21,0");
  await button(page, "Next blunder").click();
  await expect(analysis(page)).toContainText("It is a drawProven");
  await expect(page.getByRole("group", { name: "Best line" }).getByRole("button").first()).toHaveText("1,1");

  await press(page, grid(3), [2, 2]);
  await expect(analysis(page)).toContainText("X wins in 5 moves");
  await expect(page).toHaveURL(/&move=1&try=2,2$/);
  await page.reload();
  await expect(page.locator(".variation")).toHaveText("22,2");
  await button(page, "Back to the game").click();
  await button(page, "Next move (→)").click();
  await expect(page.locator("[aria-current=step]")).toContainText("21,0");
});

test("a position is painted, refused with a reason, mended and analysed @phone", async ({ page }) => {
  await page.goto("/?view=editor&variant=classic");
  const brush = page.getByRole("group", { name: "Paint" });
  await brush.getByRole("radio", { name: "X" }).check();
  for (const cell of [
    [0, 0],
    [1, 0],
  ])
    await press(page, grid(3), cell);
  await expect(page.locator(".note")).toContainText("X has 2 marks and O has 0");
  await expect(link(page.getByRole("main"), "Analyse")).toBeDisabled();

  await brush.getByRole("radio", { name: "O" }).check();
  for (const cell of [
    [0, 1],
    [1, 1],
  ])
    await press(page, grid(3), cell);
  await page.getByRole("group", { name: "To move" }).getByRole("radio", { name: "O", exact: true }).check();
  await expect(page.getByLabel("Notation", { exact: true })).toHaveValue("XX./OO./...;O");
  await link(page.getByRole("main"), "Analyse").click();
  await expect(analysis(page)).toContainText("O wins in 1 move");
});

test("a pasted position is played from, and a room is opened there for bots", async ({ page, server }) => {
  const position = `X......../${"........./".repeat(7)}.........;O;1`;
  await page.goto("/?view=editor");
  await page.getByLabel("Notation", { exact: true }).fill(position.toLowerCase());
  await expect(page.getByLabel("Forced board")).toHaveValue("1");
  await page.getByLabel("Forced board").selectOption("5");
  await expect(page).toHaveURL(/O%3B5$/);
  const editor = page.url();

  await link(page, "Play from here").click();
  await startGame(page, {}, null);
  await expect(seat(page, 2)).toContainText("to move");
  await expect(status(page)).toContainText("Your movePlay in the centre board");
  await press(page, ULTIMATE, [4, 4]);
  await expect(speech(page)).toContainText("level:3 plays");

  await page.goto(editor);
  await link(page, "Open a room for bots").click();
  const url = new URL(
    await page.locator(".copyable", { hasText: "URL for a bot that plays X" }).locator("code").textContent(),
  );
  await server.playSeries(["ada", "grace"], {
    ...Object.fromEntries(url.searchParams),
    seat: "",
    max_games: 1,
    pause_ms: "",
  });
  expect((await server.get("games?player=ada")).games[0].position).toBe(position.replace(/1$/, "5"));
});

test("a slow answer leaves selected notation alone", async ({ page }) => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route(/position\/check/, (route) => held.then(() => route.continue()));
  await page.goto("/?view=editor&variant=classic");
  const notation = page.getByLabel("Notation", { exact: true });
  await notation.selectText();
  release();
  await expect(page.getByText("X to move.")).toBeVisible();
  await page.keyboard.insertText("X../.../...");
  await expect(notation).toHaveValue("X../.../...");
});

test("files of records open however they were saved, and bad lines are named", async ({
  page,
  expectedErrors,
}) => {
  const text = await readFile(repository("testdata/record-format-1.jsonl"), "utf8");
  const records = text.trim().split("\n").map(JSON.parse);
  const forms = [
    Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n\r\n")}`),
    Buffer.from(`\ufeff${text}`, "utf16le"),
    Buffer.from(JSON.stringify(records, null, 2)),
    Buffer.from(records.map((record) => JSON.stringify(record, null, 2)).join("\r\n")),
  ];
  for (const form of forms) {
    await page.goto("/?view=games");
    await upload(page, form);
    await expect(rows(page)).toHaveCount(records.length);
    await expect(page.locator(".note")).toBeHidden();
  }
  await rows(page).nth(2).click();
  await expect(page.locator(".note")).toContainText(records[2].fault);
  await page.goBack();

  const impossible = JSON.stringify({
    ...records[0],
    moves: [
      [4, 4],
      [4, 4],
    ],
  });
  const bad = `${impossible}\n{"moves":\n{"moves":[]}\n`;
  await upload(page, Buffer.from(bad + text));
  await expect(page.locator(".note p")).toHaveText([
    /^line 1: move 2/,
    /^line 2: this is not a whole record/,
    /^line 3: .* missing field/,
  ]);
  await expect(rows(page)).toHaveCount(records.length);
  expectedErrors.push(/status of 400/);
  await upload(page, Buffer.from(bad));
  await expect(page.locator(".toast")).toContainText(/line 1: move 2/);
});

test("a run's folder and a terminal log open, and a database says how to open it", async ({
  page,
  server,
}) => {
  const out = join(server.folder, "run");
  await server.uttt("match", "random", "first", "--games", "4", "--move-ms", "60000", "--out", out).ended;
  await page.goto("/?view=games");
  await page.getByLabel("Folder of a run").setInputFiles(out);
  await expect(rows(page)).toHaveCount(4);
  await page.getByLabel("File of records").setInputFiles(join(server.folder, "games.db"));
  await expect(page.locator(".toast")).toContainText("is a database. To browse its games, start uttt serve");
  await upload(page, Buffer.from("# variant: classic\r\nX:1,1\r\nO:0,2\r\n"));
  await expect(page.locator("[aria-current=step]")).toContainText("20,2");
});

test("a folder of runs opens whether it is picked or dropped", async ({ page, server }) => {
  const runs = join(server.folder, "runs");
  for (const shard of [1, 2]) {
    const flags = [
      "--games",
      "4",
      "--move-ms",
      "60000",
      "--shard",
      `${shard}/2`,
      "--out",
      join(runs, `${shard}`),
    ];
    await server.uttt("match", "random", "first", ...flags).ended;
  }
  await appendFile(join(runs, "2/games.jsonl"), "no record\n");
  await page.goto("/?view=games");
  await page.getByLabel("Folder of a run").setInputFiles(runs);
  await expect(rows(page)).toHaveCount(4);
  await expect(page.locator(".note")).toContainText("runs/2/games.jsonl: line 3: this is not a game record");

  await page.goto("/?view=games");
  await expect(button(page, "Open a file")).toBeVisible();
  const browser = await page.context().newCDPSession(page);
  const drag = { x: 300, y: 300, data: { items: [], files: [runs], dragOperationsMask: 1 } };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await browser.send("Input.dispatchDragEvent", { type, ...drag });
  await expect(rows(page)).toHaveCount(4);
});

test("the page marks the blunders that uttt review lists", async ({ page, server }) => {
  // A short game that is quick to review, with a blunder by each side.
  const moves = cells(
    "3,2 1,7 3,5 0,6 1,1 3,3 2,0 6,0 1,0 4,0 5,0 8,1 7,4 4,3 3,0 0,1 2,5 7,6 " +
      "4,2 3,7 1,5 3,8 0,8 2,8 6,8 8,4 8,3 6,1 2,3 7,2 5,6 6,2 3,4 0,4 1,4 5,3",
  );
  const players = { 1: "ada", 2: "grace" };
  await importRecords(server, [
    { format: 1, id: "g", variant: "ultimate", players, starter: 1, moves, winner: 2, reason: "line" },
  ]);
  const listed = [];
  for (const player of ["ada", "grace"]) {
    const review = server.uttt("review", join(server.folder, "games.db"), "--player", player, "--json");
    await review.ended;
    const blunders = JSON.parse(review.stdoutText).mistakes.filter(({ blunder }) => blunder);
    expect(blunders.length).toBeGreaterThan(0);
    listed.push(...blunders.map(({ ply }) => ply + 1));
  }
  await page.goto("/?game=g");
  // The server searches at a low priority, so with every core busy this takes minutes instead of seconds.
  test.slow();
  await expect(page.locator(".legend")).toHaveText("provenestimated", { timeout: 240_000 });
  const marked = await page.locator(".moves button:has(abbr[title=Blunder]) .ply").allTextContents();
  expect(marked.map(Number)).toEqual(listed.sort((a, b) => a - b));
});

test("names read the same in every encoding that the commands take", async ({ page }) => {
  const [line] = (await readFile(repository("testdata/record-format-1.jsonl"), "utf8")).split("\n");
  const accented = JSON.stringify({ ...JSON.parse(line), players: { 1: "João", 2: "Hélène" } });
  // The first accent comes long after the start.
  const text = `${" ".repeat(100_001)}\n${line}\n${accented}\n`;
  const forms = {
    "UTF-8": Buffer.from(text),
    "UTF-8, cut in a letter": Buffer.from(`${text}{"id":"é`).subarray(0, -1),
    "UTF-16LE with a mark": Buffer.from(`\ufeff${text}`, "utf16le"),
    "UTF-16BE with a mark": Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  };
  for (const [encoding, form] of Object.entries(forms)) {
    await page.goto("/?view=games");
    await upload(page, form);
    await expect(rows(page).nth(1), encoding).toContainText(/João.*Hélène/);
  }
  await upload(page, Buffer.from(text, "latin1"));
  await expect(page.locator(".note")).toContainText("line 3: this is not UTF-8 text");
  await expect(rows(page)).toHaveCount(1);
});

test("the leaderboard shows each player's record and interval @phone", async ({ page, server }) => {
  await server.playSeries(["ada", "grace"], { room: "lab", games: 20, variant: "classic" });
  const [top] = (await server.get("leaderboard?variant=classic")).players;
  await page.goto("/?view=leaderboard");
  await expect(page.getByText("No rated games of Ultimate yet")).toBeVisible();
  await page.getByLabel("Variant").selectOption("3×3");
  const counts = [top.wins, top.draws, top.losses].map(String);
  const rating = new RegExp(`^\\+?${Math.round(top.rating)}.* to \\+${Math.round(top.rating_high)}$`);
  await expect(rows(page).first().locator("td")).toHaveText(["1", top.name, rating, "", ...counts]);
});
