import { importRecords, onStore } from "./crowd.js";
import { SIZES, layoutFaults } from "./fit.js";
import { expect, test } from "./fixtures.js";
import { setHidden } from "./helpers.js";

const HOSTILE = "<img src=x onerror=alert(1)>";

test("a league shows who is online, each bot's story, and a replay of its fault @phone", async ({
  page,
  server,
}) => {
  await server.dummy({ league: "open", name: HOSTILE, version: "first", max_games: 50 }).ended;
  const leaver = server.dummy({ league: "open", name: HOSTILE, version: "second" }, 400);
  await expect.poll(async () => (await server.get("leagues/open/live")).games.length).toBe(1);
  expect((await server.get("rooms")).rooms).toMatchObject([{ league: "open" }]);
  await page.goto("/?view=league");
  const row = page.getByRole("row", { name: HOSTILE });
  await expect(row.getByRole("img", { name: "Online" })).toBeVisible();
  await expect(page.locator(".copyable code").first()).toContainText("/?league=open&name=NAME");

  leaver.kill("SIGINT");
  await expect(row.getByRole("img", { name: "Offline" })).toBeVisible({ timeout: 10_000 });
  await expect(row).toContainText("version first · trying second");
  await row.getByRole("link").click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText(HOSTILE);
  await expect(page.locator(".rating-chart text.version")).toHaveText(["version first"]);
  await expect(page.getByRole("heading", { name: "Head to head, as version first" })).toBeVisible();
  await expect(page.getByRole("row", { name: "provisional" })).toContainText(/second provisional.*20\d\d.*–/);
  const fault = page.getByRole("listitem").filter({ hasText: "its connection closed during the game" });
  await expect(fault).toContainText("It may have crashed");
  await fault.getByRole("link", { name: "Replay" }).click();
  await expect(page).toHaveURL(/\?game=/);
  await expect(page.getByRole("main")).toContainText("left");
  await expect(page.locator("main img")).toHaveCount(0);
});

test("a league with members asks for a key, and once it has ended is final", async ({ page, server }) => {
  const league = (...args) => server.uttt("league", ...args, ...server.flags).ended;
  await league("create", "class", "--ends", "2999-01-01");
  await league("enroll", "class", "--name", "ada");
  await page.goto("/?view=league");
  await expect(page.getByRole("row", { name: "ada" })).toContainText("has not played");
  await expect(page.locator(".copyable code").nth(1)).toContainText("--key KEY");
  await league("reschedule", "class", "--ends", "2020-01-01");
  await expect(page.getByRole("heading", { name: "Final standings of class" })).toBeVisible({
    timeout: 10_000,
  });
  await expect(page.getByRole("heading", { name: "Join" })).toBeHidden();
});

test.describe("with a token", () => {
  test.use({ serverFlags: ["--token", "staff"] });

  test("a private league asks once for a key or the token, on the projector too", async ({
    page,
    server,
    newTab,
    expectedErrors,
  }) => {
    const league = (...args) => server.uttt("league", ...args, ...server.flags.slice(0, 2));
    await league("create", "class", "--variant", "classic", "--move-ms", "60000").ended;
    const enrolled = league("enroll", "class", "--name", "ada");
    await enrolled.ended;
    const [, key] = /ada,(\S+)/.exec(enrolled.stdoutText);
    server.dummy({ key }, 1500);
    expectedErrors.push(/status of 401/);
    const give = async (tab, secret) => {
      await tab.getByRole("textbox", { name: "Key or token" }).fill(secret);
      await tab.getByRole("button", { name: "Continue" }).click();
    };

    await page.goto("/?view=league");
    await give(page, key);
    await page.getByRole("link", { name: "ada" }).click();
    await expect(page.getByRole("heading", { level: 1 })).toContainText("ada");

    const hall = await newTab();
    await hall.goto("/?view=projector&league=class");
    await give(hall, "guess");
    await expect(hall.getByText("was refused")).toBeVisible();
    await give(hall, "staff");
    await expect(hall.getByText(/^(Live|A recent game)$/)).toBeVisible({ timeout: 20_000 });
    await expect(hall.getByRole("heading", { level: 2 })).toContainText("ada");
  });
});

test("long standings are turned and searched a page at a time", async ({ page, server }) => {
  const league = (...args) => server.uttt("league", ...args, ...server.flags).ended;
  await league("create", "ai-2027");
  const names = Array.from({ length: 103 }, (_, number) => `--name=bot-${100 + number}`);
  const [key] = /uttt_\w+/.exec(await onStore(server, "league", "enroll", "ai-2027", ...names));
  await page.addInitScript((key) => sessionStorage.setItem("uttt:key", JSON.stringify(key)), key);
  await page.goto("/?view=league");
  await page.getByRole("button", { name: "Next" }).click();
  await expect(page.getByRole("link", { name: "bot-" })).toHaveText([/bot-200/, /bot-201/, /bot-202/]);
  await page.getByLabel("Find a bot").fill("BOT-142");
  await expect(page.getByRole("link", { name: "bot-" })).toHaveText([/bot-142/]);

  await page.getByLabel("Find a bot").fill("");
  await page.setViewportSize(SIZES.phone);
  expect(await page.evaluate(layoutFaults)).toEqual([]);
});

test("the projector shows a slow game live, and replays one that was too fast to see", async ({
  page,
  server,
}) => {
  await server.dummy({ league: "open", name: "ada", max_games: 2 }).ended;
  await page.goto("/?view=projector&league=open");
  await expect(page.getByText("A recent game")).toBeVisible();
  await expect(page.getByRole("heading", { level: 2 })).toContainText("ada");

  server.dummy({ league: "open", name: "grace" }, 400);
  await expect.poll(async () => (await server.get("leagues/open/live")).games.length).toBe(1);
  await page.reload();
  await expect(page.getByText("Live", { exact: true })).toBeVisible({ timeout: 10_000 });
  await expect(page.getByRole("heading", { level: 2 })).toContainText("grace");
});

test("a bot's page names its league and its end, and a version's score leads to that version's games", async ({
  page,
  server,
  expectedErrors,
}) => {
  await onStore(server, "league", "create", "class", "--variant", "classic");
  await onStore(server, "league", "enroll", "class", "--name", "ada", "--name", "bob");
  const game = {
    format: 1,
    variant: "classic",
    starter: 1,
    moves: [[1, 1]],
    winner: 1,
    reason: "resign",
    rated: true,
  };
  const terms = { league: "class", players: { 1: "ada", 2: "bob" }, started_at: "2019-01-01T00:00:00Z" };
  const versions = ["old", "old", "new"].map((version, at) => ({
    id: `g${at}`,
    versions: { 1: version, 2: "1" },
  }));
  await importRecords(
    server,
    versions.map((rest) => ({ ...game, ...terms, ...rest })),
  );
  await onStore(server, "league", "reschedule", "class", "--ends", "2020-01-01");

  // With no league running, the one that ended is of more interest than the empty one.
  await page.goto("/?view=league");
  await page.getByRole("link", { name: "ada" }).click();
  await expect(page.getByRole("main")).toContainText(/League class.*ended.*This league has ended/);
  await expect(page.getByRole("row", { name: "old" }).getByRole("cell")).toHaveText([
    /provisional/,
    "–",
    "",
    "2",
    "0",
    "0",
    "0",
  ]);
  await page.getByRole("link", { name: "100%" }).click();
  await expect(page.locator("tbody tr")).toHaveCount(1);
  await page.locator("tbody a").click();
  await expect(page.getByRole("main")).toContainText(/adaversion new.*bobversion 1.*League class/);

  expectedErrors.push(/status of 404/);
  await page.goto("/?league=clas&bot=ada");
  await expect(page.getByRole("alert")).toContainText("No league is called clas.");
  await page.getByRole("link", { name: "class" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText("ada");
});

test("the leaderboard shows groups that never met apart, and points to the league", async ({
  page,
  server,
}) => {
  await server.playSeries(["ada", "grace"], { room: "one", games: 2 });
  await server.playSeries(["bob", "eve"], { room: "two", games: 2 });
  await page.goto("/?view=leaderboard");
  await expect(page.getByRole("heading", { level: 2 })).toHaveText(["Group 1", "Group 2"]);
  await page.getByRole("main").getByRole("link", { name: "league", exact: true }).click();
  await expect(page.getByRole("heading", { name: "League open" })).toBeVisible();
});

test("a bot whose connection dropped may have crashed, say its page and its replay", async ({ page, server }) => {
  await onStore(server, "league", "create", "class", "--variant", "classic");
  await onStore(server, "league", "enroll", "class", "--name", "ada", "--name", "bob");
  const fault = "its connection dropped, and it was not back before its time ran out";
  const game = { format: 1, id: "g", variant: "classic", starter: 1, moves: [[1, 1]], winner: 1, rated: true };
  const terms = { league: "class", players: { 1: "bob", 2: "ada" }, versions: { 1: "1", 2: "1" } };
  await importRecords(server, [{ ...game, ...terms, started_at: "2019-01-01T00:00:00Z", reason: "disconnect", fault }]);
  await page.goto("/?league=class&bot=ada");
  await expect(page.getByRole("listitem")).toContainText(`${fault}. It may have crashed`);
  await page.getByRole("link", { name: "Replay" }).click();
  await expect(page.getByRole("region", { name: "Where it was lost" })).toContainText(`${fault}. It may have crashed`);
});

test("the open page of a bot that is renamed leads to the standings", async ({ page, server, expectedErrors }) => {
  expectedErrors.push(/status of 404/);
  await onStore(server, "league", "create", "class");
  await onStore(server, "league", "enroll", "class", "--name", "ada");
  await page.goto("/?league=class&bot=ada");
  await expect(page.getByText("It has not played yet")).toBeVisible();
  await onStore(server, "league", "rename", "class", "ada", "grace");
  // A tab that is shown again asks at once.
  await setHidden(page, false);
  await expect(page.getByRole("alert").getByText("It may have been renamed")).toBeVisible();
  await expect(page.getByText("It has not played yet")).toBeHidden();
  await page.getByRole("main").getByRole("link", { name: "Standings" }).click();
  await expect(page.getByRole("link", { name: "grace" })).toBeVisible();
});
