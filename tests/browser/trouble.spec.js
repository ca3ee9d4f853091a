// Hostile text, and servers that are guarded, busy or without a store.

import { expect, test } from "./fixtures.js";
import { button, seat, startGame, status } from "./helpers.js";

const HOSTILE = ["<img src=x onerror=alert(1)>", "=1+1"];

test("hostile names stay text on every screen", async ({ page, server }) => {
  await server.playSeries(HOSTILE, { room: "past", games: 1 });
  const [{ id }] = (await server.get("games")).games;
  server.dummy({ name: HOSTILE[0], room: "lab" });
  for (const query of ["room=lab", "play=lab", "view=games", `game=${id}`, "view=leaderboard"]) {
    await page.goto(`/?${query}`);
    await expect(page.getByRole("main")).toContainText(HOSTILE[0]);
    await expect(page.locator("main img")).toHaveCount(0);
  }
  await expect(page.getByRole("main")).toContainText(HOSTILE[1]);
});

test.describe(() => {
  const token = "open-sesame";
  test.use({ serverFlags: ["--token", token] });

  async function answer(page, text) {
    await page.getByRole("dialog").getByLabel("Token").fill(text);
    await button(page, "Continue").click();
  }

  test("the token is asked for once, and stays out of addresses and links", async ({ page }) => {
    const addresses = [];
    page.on("request", (request) => addresses.push(request.url()));
    page.on("websocket", (socket) => addresses.push(socket.url()));
    await page.goto("/");
    await expect(page.getByText("in place of TOKEN")).toBeVisible();
    await startGame(page, { "A friend, by link": true });
    await answer(page, "wrong");
    await expect(page.getByRole("dialog")).toContainText("That token was refused");
    await answer(page, token);
    await expect(status(page)).toContainText("Waiting for an opponent");
    expect(await page.content()).not.toContain(token);

    await page.goto("/?view=analysis&variant=classic");
    await expect(page.getByText("It is a draw")).toBeVisible();
    expect(addresses.join()).not.toContain(token);
  });

  test("a spectator needs it only to seat a bot", async ({ page, server }) => {
    server.dummy({ token }, 100);
    await page.goto("/");
    await button(page, "Give it an opponent").click();
    await answer(page, "wrong");
    await expect(page.getByRole("dialog")).toContainText("That token was refused");
    await answer(page, token);
    await expect(seat(page, 2)).toContainText("level:3");
  });
});

test.describe(() => {
  const token = "+a+b/c=";
  test.use({ serverFlags: ["--token", token] });

  test("a token with + in it works as pasted into the address", async ({ page }) => {
    await page.goto(`/?view=play&token=${token}`);
    await expect(page).toHaveURL(/\?view=play$/);
    await startGame(page, {}, null);
    await expect(seat(page, 2)).toContainText("level:3");
  });

  test("a token with + in it works as pasted into the dialog", async ({ page }) => {
    await startGame(page, {});
    await page.getByRole("dialog").getByLabel("Token").fill(token);
    await button(page, "Continue").click();
    await expect(seat(page, 2)).toContainText("level:3");
    await page.goto("/?view=analysis&variant=classic");
    await expect(page.getByText("It is a draw")).toBeVisible();
  });
});

test("names with combining marks are taken whole", async ({ page, server }) => {
  const name = "कि".repeat(40);
  await server.playSeries(["ada", "grace"], { room: name, games: 1, variant: "classic" });
  await page.goto("/?view=games&room=elsewhere");
  await expect(page.getByText("No game matches")).toBeVisible();
  await page.getByLabel("Room").fill(name);
  await expect(page.locator("tbody tr")).toHaveCount(1);

  server.dummy({ name: "ada", room: "कक्षा" });
  await page.goto("/?play=कक्षा");
  await page.getByLabel("Your name").fill("a".repeat(41));
  await expect(page.getByRole("alert").filter({ hasText: "40 characters" })).toBeVisible();
  await startGame(page, { "Your name": name }, null);
  await expect(seat(page, 2)).toContainText(name);
});

test("the variants on offer are the server's", async ({ page, server }) => {
  const { variants } = await server.get("variants");
  const titles = variants.map(({ variant, title }) => title ?? variant).join("; ");
  expect(titles).toBe(
    "Ultimate; Ultimate, count; Ultimate, sender; 3×3; grid:4; grid:5; grid:5:4; grid:15:5; Odds and evens",
  );
  const later = { variant: "later", title: "A later game", rules: "Nobody knows yet." };
  await page.route(/api\/variants/, (route) => route.fulfill({ json: { variants: [later, variants[6]] } }));
  await page.goto("/?view=play");
  const options = page.getByLabel("Variant").locator("option");
  await expect(options).toHaveText([later.title, "5×5, 4 in a row", "Another grid…"]);
  await expect(page.getByText(later.rules)).toBeVisible();
});

test("analysis waits out a busy server", async ({ page, expectedErrors }) => {
  expectedErrors.push(/status of 503/);
  await page.route(/api\/analysis/, (route) =>
    route.fulfill({ status: 503, json: { code: "busy", message: "" } }),
  );
  await page.goto("/?view=analysis&variant=classic");
  await expect(page.getByText("The server is busy. Trying again")).toBeVisible();
  await page.unrouteAll();
  await expect(page.getByText("It is a draw")).toBeVisible();
});

test("an arena's server, which has no store, says so and links to its standings", async ({ page }) => {
  await page.route(/api\/server/, (route) =>
    route.fulfill({ json: { token_required: false, store: false, arena: true } }),
  );
  for (const view of ["games", "leaderboard"]) {
    await page.goto(`/?view=${view}`);
    await expect(page.getByText("This server keeps no games")).toBeVisible();
  }
  await expect(page.getByRole("link", { name: "Arena" })).toHaveAttribute("href", "/arena");
});

test("a link to no game, or to an illegal one, is explained", async ({ page, expectedErrors }) => {
  expectedErrors.push(/status of 40[04]/);
  await page.goto("/?game=nothing");
  await expect(page.getByRole("alert")).toContainText("This game cannot be shown");
  await page.goto("/?view=analysis&moves=4,4+4,4");
  await expect(page.getByRole("alert")).toContainText("taken");
});
