// What a member's key and the staff's token each allow, and for how long the page keeps them.

import { importRecords, onStore } from "./crowd.js";
import { expect, test } from "./fixtures.js";
import { button, cells, link } from "./helpers.js";

test.use({ serverFlags: ["--token", "staff"] });

const LOST = {
  format: 1,
  id: "lost",
  league: "class",
  variant: "classic",
  players: { 1: "bob", 2: "ada" },
  versions: { 1: "1", 2: "1" },
  starter: 1,
  moves: cells("1,1 1,0 0,0 2,0 2,2"),
  winner: 1,
  reason: "line",
};

/** Makes a private league, and gives the key of its member ada. */
async function enrollAda(server) {
  await onStore(server, "league", "create", "class", "--variant", "classic");
  return /ada,(\S+)/.exec(await onStore(server, "league", "enroll", "class", "--name", "ada", "--name", "bob"))[1];
}

async function give(page, secret) {
  await page.getByRole("textbox", { name: "Key or token" }).fill(secret);
  await button(page, "Continue").click();
}

test("the engine's routes take the key of a member, and no other", async ({ server }) => {
  const key = await enrollAda(server);
  const statuses = (secret, headers) =>
    Promise.all(
      ["analysis?ms=1", "review?ms=1", "turning-point?loser=2"].map(async (route) => {
        const url = `${server.url}/api/${route}&variant=classic&moves=1,1`;
        return (await fetch(url, { headers: { Authorization: `Bearer ${secret}`, ...headers } })).status;
      }),
    );
  expect(await statuses(key)).toEqual([200, 200, 200]);
  expect(await server.get(`analysis?variant=classic&key=${key}`)).toHaveProperty("moves");
  expect(await statuses(key.slice(0, -1) + (key.endsWith("a") ? "b" : "a"))).toEqual([401, 401, 401]);
  expect(await statuses(key, { Origin: "null" })).toEqual([401, 401, 401]);
  await onStore(server, "league", "remove", "class", "ada");
  await expect.poll(() => statuses(key)).toEqual([401, 401, 401]);
});

test("a member's key analyses a replay and a free board, but does not play", async ({
  page,
  newTab,
  server,
  expectedErrors,
}) => {
  expectedErrors.push(/status of 401/);
  const key = await enrollAda(server);
  await importRecords(server, [LOST]);
  await page.goto("/?game=lost");
  await give(page, key);
  await expect(page.getByRole("img", { name: "with 1 blunder" })).toBeVisible();
  await expect(page.getByRole("region", { name: "Where it was lost" })).toContainText(
    /Move 2: ada played 1,0.*Playing needs the server's token/,
  );
  await link(page, "Try again from here").click();
  await page.locator("form button.primary").click();
  await expect(page.getByRole("dialog")).toContainText("Your key lets you watch and analyse, but not play");

  const other = await newTab();
  await other.goto("/?view=analysis&variant=classic");
  await other.getByRole("switch", { name: "Engine" }).check();
  await give(other, key);
  await expect(other.locator(".best-line button").first()).toBeVisible();
  expect(await other.evaluate(() => JSON.stringify(localStorage))).not.toContain(key);
});

test("a token that opens a private league stays in its tab, and any token can be forgotten", async ({
  page,
  newTab,
  server,
  expectedErrors,
}) => {
  expectedErrors.push(/status of 401/);
  await enrollAda(server);
  const expectAsked = (tab) => expect(tab.getByRole("dialog")).toContainText("This league is private");
  await page.goto("/?league=class");
  await give(page, "staff");
  await expect(page.getByRole("link", { name: "ada" })).toBeVisible();
  await page.reload();
  await expect(page.getByRole("link", { name: "ada" })).toBeVisible();
  const other = await newTab();
  await other.goto("/?league=class");
  await expectAsked(other);
  await button(page, "Forget the token").click();
  await expectAsked(page);

  await page.evaluate(() => localStorage.setItem("uttt:token", '"staff"'));
  await page.reload();
  await button(page, "Forget the token").click();
  await expectAsked(page);
  expect(await page.evaluate(() => JSON.stringify([localStorage, sessionStorage]))).not.toContain("staff");
});
