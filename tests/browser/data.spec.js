// Data that arrives late, fails, needs a token or comes to an end.

import { Tour } from "../../frontend/js/watch/tour.js";
import { expect, test } from "./fixtures.js";
import { ULTIMATE, button, link, press, setHidden, status } from "./helpers.js";

const LOST_GAME = "/?view=analysis&variant=classic&moves=1,1+1,0+0,0+2,0+2,2";
const lostAt = (page) => page.getByRole("region", { name: "Where it was lost" });
const failOnce = (page, route, status) =>
  page.route(route, (request) => request.fulfill({ status, body: "<h1>Bad gateway</h1>" }), { times: 1 });

test("one bad answer of a proxy is asked for again, on every kind of screen", async ({
  page,
  server,
  expectedErrors,
}) => {
  expectedErrors.push(/status of 50[23]/);
  for (const route of [/api\/position/, /api\/turning-point/]) await failOnce(page, route, 502);
  await page.goto(LOST_GAME);
  await expect(lostAt(page)).toContainText("Move 2: O played 1,0");

  const { id } = (await server.get("puzzles")).puzzles.find((puzzle) => puzzle.win_in === 3);
  const { start, states } = await server.get(`puzzles/${id}`);
  await failOnce(page, /api\/analysis/, 503);
  await page.goto(`/?puzzle=${id}`);
  await expect(status(page)).toContainText("Find the winning move");
  await press(
    page,
    ULTIMATE,
    start.valid_actions.find((cell) => `${cell}` !== `${states[0].last_move}`),
  );
  await expect(status(page)).toContainText(/[XO] answers \d,\d/);
});

test("standings say when they are stale, and rest in a hidden tab", async ({ browser, server }) => {
  // A clock is a whole window's, so this test has its own.
  const page = await browser.newPage();
  await page.clock.install();
  await page.goto(`${server.url}/?league=open`);
  await expect(page.getByText("Nobody is in this league yet")).toBeVisible();
  let asked = 0;
  await page.route(/api\/leagues\/open/, (route) => (asked++, route.fulfill({ status: 502, body: "" })));
  await page.clock.fastForward(3000);
  await expect(page.getByRole("alert")).toContainText("The server is not answering. Trying again");

  await setHidden(page, true);
  // A request that was under way is counted by the time that a later one is answered.
  const settle = () => page.evaluate(() => fetch("/api/server").then(() => {}));
  await settle();
  const before = asked;
  await page.clock.runFor(60_000);
  await settle();
  expect(asked).toBe(before);
  await page.unrouteAll();
  await setHidden(page, false);
  await expect(page.getByRole("alert")).toBeHidden();
  await page.close();
});

test.describe(() => {
  test.use({ serverFlags: ["--token", "right"] });

  test("a mistyped token is asked for again, once for all that waits on it", async ({
    page,
    expectedErrors,
  }) => {
    expectedErrors.push(/status of 401/);
    await page.goto(LOST_GAME);
    await page.getByRole("switch", { name: "Engine" }).check();
    for (const token of ["wrong", "right"]) {
      await page.getByRole("dialog").getByLabel("Key or token").fill(token);
      await button(page, "Continue").click();
      if (token === "wrong") await expect(page.getByRole("dialog")).toContainText("was refused");
    }
    await expect(lostAt(page)).toContainText("Move 2: O played 1,0");
    await expect(page.getByRole("img", { name: "with 1 blunder" })).toBeVisible();
  });
});

test("the first screen leads to a game in another room, and a search does not stop Page Down", async ({
  page,
  server,
}) => {
  for (const [room, name] of [
    ["a", "ada"],
    ["a", "bob"],
    ["b", "eve"],
  ])
    server.dummy({ room, name }, 60_000);
  await page.goto("/");
  await expect(page.getByRole("heading", { name: "Games are on in other rooms" })).toBeVisible();
  await link(page, "Watch one").click();
  await page.getByLabel("Search the rooms").fill("ada");
  await expect(page.locator(".rooms a")).toHaveCount(1);
  await button(page, "Full screen (F)").click();
  await expect(page.getByRole("banner")).toBeHidden();
  await page.keyboard.press("PageDown");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("b");
  await page.evaluate(() => document.exitFullscreen());
});

test("a league is one stop of the tour, and only its rooms that last are shown", () => {
  const pair = (number) => ({ room: `pair-${number}`, league: "class" });
  const named = [{ room: "lab" }, { room: "table-2" }];
  const tour = new Tour();
  tour.take([...named, pair(1), pair(2), pair(3)], 0);
  expect(tour.neighbour("lab", 1)).toBe("table-2");
  tour.take([...named, pair(2), pair(3), pair(4)], 2000);
  const visited = ["lab"];
  while (visited.length < 4) visited.push(tour.neighbour(visited.at(-1), 1));
  expect(visited).toEqual(["lab", "pair-2", "table-2", "lab"]);

  expect(tour.successor("pair-2")).toBeUndefined();
  tour.take([...named, pair(4), pair(5)], 4000);
  expect([tour.successor("pair-2"), tour.successor("gone")]).toEqual(["pair-4", undefined]);
});
