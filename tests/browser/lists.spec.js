// Lists of games, and the addresses of a file's.

import { cp } from "node:fs/promises";
import { join } from "node:path";

import { matches } from "../../frontend/js/games/filter.js";
import { findNames } from "../../frontend/js/games/name-search.js";
import { importRecords, onStore, saveRecords } from "./crowd.js";
import { expect, test } from "./fixtures.js";
import { button, link } from "./helpers.js";

const rows = (page) => page.locator("tbody tr");
const open = (page, file) => page.getByLabel("File of records").setInputFiles(file);

const GAME = { format: 1, variant: "classic", starter: 1, moves: [[1, 1]], reason: "resign", room: "lab" };
const RECORDS = [
  { ...GAME, id: "a", players: { 1: "ada", 2: "bot" }, winner: 1 },
  { ...GAME, id: "b", players: { 1: "bot2", 2: "ada" }, winner: 1, room: "hall" },
  {
    ...GAME,
    id: "c",
    players: { 1: "bot", 2: "ada" },
    winner: 1,
    league: "open",
    variant: "ultimate",
    versions: { 1: "1", 2: "2" },
  },
  { ...GAME, id: "d", players: { 1: "ada", 2: "bot2" }, winner: 2, moves: [], variant: "ultimate" },
  { ...GAME, id: "e", players: { 1: "bot", 2: "bot2" }, winner: null, reason: "aborted" },
];

test("the page's filter and the server's find the same games", async ({ server }) => {
  await importRecords(server, RECORDS);
  const ofPlayer = [{}, { result: "win" }, { result: "loss" }, { result: "draw" }, { version: "2" }];
  const players = [{}, ...["ada", "bot"].flatMap((player) => ofPlayer.map((more) => ({ player, ...more })))];
  const others = [
    {},
    { opponent: "bot" },
    { room: "HALL" },
    { league: "Open" },
    { variant: "classic" },
    { has_moves: true },
  ];
  for (const filter of players.flatMap((player) => others.map((other) => ({ ...player, ...other })))) {
    const { games } = await server.get(`games?${new URLSearchParams(filter)}`);
    const found = RECORDS.filter((record) => matches(record, filter));
    expect(
      found.map(({ id }) => id),
      JSON.stringify(filter),
    ).toEqual(games.map(({ id }) => id).sort());
  }
});

test("a file's filter takes whole names and outlasts a reload, and its replays lead back to it", async ({
  page,
  server,
}) => {
  await page.goto("/?view=games");
  await open(page, await saveRecords(server, RECORDS));
  await expect(rows(page)).toHaveCount(5);
  await expect(page.getByLabel("Result")).toBeDisabled();
  await page.getByLabel("Player").fill("ada");
  await page.getByLabel("Opponent").fill("bot");
  await expect(rows(page)).toHaveCount(2);
  await page.reload();
  await expect(rows(page)).toHaveCount(2);
  await rows(page).first().click();
  await link(page, "bot").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("records.jsonl");
  await expect(rows(page)).toHaveCount(3);
});

test("the address of a file's game shows no game of another file", async ({ page, server }) => {
  const sent = await saveRecords(server, RECORDS.slice(0, 2), "sent.jsonl");
  await page.goto("/?view=games");
  await open(page, sent);
  await rows(page).nth(1).click();
  await expect(link(page, "bot2")).toBeVisible();
  const address = page.url();

  // Another browser, in which one file has been opened too.
  await page.goto("/favicon.svg");
  await page.evaluate(() =>
    new Promise((onsuccess) => Object.assign(indexedDB.deleteDatabase("uttt"), { onsuccess })).then(() => {}),
  );
  await page.goto("/?view=games");
  await open(page, await saveRecords(server, RECORDS.slice(2)));
  await expect(rows(page)).toHaveCount(3);
  await page.goto(address);
  await expect(page.getByRole("heading", { name: "That file is not here" })).toBeVisible();
  await open(page, sent);
  await expect(link(page, "bot2")).toBeVisible();
});

test("a folder that is dropped on a replay opens, with each game once", async ({ page, server }) => {
  const runs = join(server.folder, "runs");
  for (const copy of ["run", "run copy"])
    await cp(await saveRecords(server, RECORDS), join(runs, copy, "games.jsonl"));
  await importRecords(server, RECORDS);
  await page.goto("/?game=a");
  await expect(link(page, "ada")).toBeVisible();
  const browser = await page.context().newCDPSession(page);
  const drag = { x: 500, y: 300, data: { items: [], files: [runs], dragOperationsMask: 1 } };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await browser.send("Input.dispatchDragEvent", { type, ...drag });
  await expect(page.getByText("5 games here, without 5 duplicates")).toBeVisible();
  await expect(rows(page)).toHaveCount(5);
});

test("every search of names takes each word, whatever the case and the accents", async ({ page, server }) => {
  const names = ["João", "Maria da Conceição Gonçalves", "Maria Guimarães", "Zoë O’Neil", "Łukasz Groß", "🦊 bot-7"];
  const players = (at) => ({ 1: names[at], 2: names[(at + 1) % names.length] });
  await importRecords(
    server,
    names.map((_, at) => ({ ...GAME, id: `g${at}`, players: players(at), winner: 1 })),
  );
  await onStore(server, "league", "create", "class");
  await onStore(server, "league", "enroll", "class", ...names.map((name) => `--name=${name}`));
  for (const [typed, ...places] of [
    ["joao", 0],
    ["conceicao", 1],
    [" GONÇALVES  maria", 1],
    ["Mária", 1, 2],
    ["zoe o'neil", 3],
    ["lukasz gross", 4],
    ["🦊", 5],
    ["BOT-7", 5],
    ["🦊 maria"],
    ["ada"],
  ]) {
    const search = new URLSearchParams({ search: typed });
    const standings = (await server.get(`leagues/class?${search}`)).players.map(({ name }) => name);
    const stored = (await server.get(`players?${search}`)).players;
    const wanted = places.map((place) => names[place]).sort();
    for (const found of [standings, stored, findNames(names, typed)]) expect(found.sort(), typed).toEqual(wanted);
  }
  server.dummy({ room: "lab", name: names[3] });
  await expect.poll(async () => (await server.get("rooms?search=oneil+zoe")).rooms).toMatchObject([{ room: "lab" }]);

  await page.goto("/?view=games&player=joao");
  await button(page, "João").click();
  await expect(rows(page)).toHaveCount(2);
});

test("a value in an address is followed, or else named", async ({ page, server }) => {
  await importRecords(server, RECORDS);
  await page.goto("/?view=games&player=ada&result=Lost&variant=Classic&empty=0");
  await expect(rows(page)).toHaveCount(1);
  await expect(page.getByLabel("Result")).toHaveValue("loss");
  await expect(page.getByLabel("Also games with no moves")).not.toBeChecked();
  await expect(page.getByText("was left out")).toBeHidden();
  for (const [known, ...unknown] of [
    ["view=games&player=ada", "result=<b>beaten", "variant=chess", "empty=maybe"],
    ["view=games", "result=win", "version=2"],
    ["view=leaderboard", "variant=chess"],
    ["view=play", "variant=chess", "opponent=level:12"],
    ["", "view=gmaes"],
  ]) {
    await page.goto(`/?${[known, ...unknown].join("&")}`);
    for (const text of unknown) await expect(page.getByRole("main").getByText(text)).toBeVisible();
  }
});
