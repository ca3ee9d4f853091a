// Every screen, with a real class on it, on a laptop, a lecture hall's screen and a phone.

import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { LEAGUE, NAMES, seatCrowd } from "./crowd.js";
import { SIZES, expectToFit, layoutFaults } from "./fit.js";
import { expect, test } from "./fixtures.js";
import { ULTIMATE, button, move, press, resign, result, startGame, status } from "./helpers.js";

const BOARD = "canvas[tabindex]";
const REPLAY = [BOARD, ".moves", ".stepper", ".remarks", ".turning-point"];
const STATUS = [BOARD, "[aria-label=Status]"];

/** Expects the two longest names to take one line each. */
async function expectWholeNames(page) {
  for (const size of [SIZES.hall, SIZES.laptop]) {
    await page.setViewportSize(size);
    const names = page.locator("td bdi").filter({ hasText: new RegExp(NAMES.slice(0, 2).join("|")) });
    const lines = await names.evaluateAll((all) => all.map((name) => name.getClientRects().length));
    expect(lines).toEqual([1, 1]);
  }
}

/** Turns the projector's two pages, and expects each name to be in the window, on one line. */
async function expectEveryNameWhole(page) {
  const shown = [];
  for (let turns = 0; turns < 2; turns++) {
    await page.keyboard.press("PageDown");
    await expect(page.getByText(/^\d+ to \d+ of 30$/)).toBeInViewport({ ratio: 1 });
    const whole = (all) =>
      all.filter((name) => name.getClientRects().length === 1).map((name) => name.textContent);
    shown.push(...(await page.locator("td bdi").evaluateAll(whole)));
  }
  expect(shown.sort()).toEqual(NAMES.toSorted());
}

test("the check finds text that is cut, broken or written over, and a covered control", async ({ page }) => {
  await page.setContent(`<p style="width: 3em; overflow: hidden; text-overflow: ellipsis">Christopher</p>
    <p style="width: 3em; overflow-wrap: anywhere">Santos-Silva Oluwadamilola</p>
    <select style="width: 4em"><option>Ultimate, sender</option></select>
    <p>Under</p><p style="margin-top: -2.1em">Over</p>
    <p style="position: relative"><button>Hint</button><i style="position: absolute; inset: 0"></i></p>`);
  expect((await page.evaluate(layoutFaults)).sort()).toEqual([
    "a word is broken: Santos-Silva Oluwadamilola",
    "covered: Hint",
    "cut off in its field: Ultimate, sender",
    "cut off: Christopher",
    'lies on "Under": Over',
  ]);
});

test("a league's screens, the lists, the replays and a report fit a class", async ({ page, server }) => {
  test.slow();
  const { key, file } = await seatCrowd(server);
  const out = join(server.folder, "report");
  const report = server.uttt("report", file, "--out", out).ended;
  await page.addInitScript((key) => sessionStorage.setItem("uttt:key", JSON.stringify(key)), key);
  const visit = async (name, query, ready, together) => {
    await page.goto(`/?${query}`);
    await page.locator(ready).first().waitFor();
    await expectToFit(page, name, together);
  };

  await visit("standings", "view=league", "tbody tr");
  await expectWholeNames(page);
  await visit("bot", `league=${LEAGUE}&bot=${NAMES[0]}`, ".explorer tbody tr", [".figures tbody tr"]);
  await page.goto(`/?view=analysis&league=${LEAGUE}&player=${NAMES[0]}`);
  await page.getByText("Games that came here").click();
  await page.locator(".games-through a").first().waitFor();
  await expectToFit(page, "explorer");
  await visit("projector", "view=projector", "h2 .side");
  await button(page, "Stay on this page").click();
  for (const size of [SIZES.hall, SIZES.laptop]) {
    await page.setViewportSize(size);
    await expectEveryNameWhole(page);
    await page.keyboard.press("f");
    await expect(page.getByRole("banner")).toBeHidden();
    await expectEveryNameWhole(page);
    await page.evaluate(() => document.exitFullscreen());
  }
  await visit("ratings", "view=leaderboard", "tbody tr");
  await expectWholeNames(page);
  await visit("games", `view=games&league=${LEAGUE}&player=${NAMES[0]}`, "tbody tr");

  await page.goto("/?game=noted");
  await button(page, "Show it").click();
  // The widest moves are the marked ones, which come last.
  await expect(page.locator(".moves abbr").nth(3)).toBeAttached();
  await expectToFit(page, "replay", REPLAY);
  await page.goto("/?view=games");
  await page.getByLabel("File of records").setInputFiles(file);
  await page.getByText("92 games here").waitFor();
  await expectToFit(page, "file");
  await page.locator("tbody a").first().click();
  await page.locator(".turning-point [role=status] p:not(.muted)").waitFor();
  await expectToFit(page, "crash", REPLAY);

  await report;
  const url = pathToFileURL(join(out, "report.html")).href;
  server.otherUrls.push(url);
  await page.goto(url);
  await page.locator("summary").click();
  await expectToFit(page, "report");
  await page.setViewportSize(SIZES.phone);
  for (const name of ["Score", "Elo"]) {
    await page.locator("#standings").evaluate((card) => card.scrollIntoView());
    await expect(page.locator("#standings").getByRole("columnheader", { name })).toBeInViewport({ ratio: 1 });
  }
  await expectToFit(page, "report-replay", [BOARD, ".moves", ".remarks", ".outcome"], ".replayed");
});

test("the screens for playing, watching and learning fit long names", async ({ page, server }) => {
  test.slow();
  for (const name of NAMES.slice(0, 2))
    server.dummy(
      { name, room: "friday-afternoon-lab-group-b", bank_ms: 600_000, move_ms: 120_000, first_to: 7 },
      60_000,
    );
  server.dummy({ name: NAMES[4], room: "lab" });
  for (const [name, query, ready, together] of [
    ["home", "", "text=Watch one"],
    ["watch", "room=friday-afternoon-lab-group-b", ".rooms a", [BOARD, ".scoreboard"]],
    ["join", "play=lab", "form"],
    ["lesson", "view=learn&step=4", "text=any open board", [BOARD, ".lesson-words"]],
    ["puzzle", "view=puzzles", ".puzzle-lengths a", STATUS],
    ["editor", "view=editor", ".note"],
    [
      "analysis",
      "view=analysis&variant=ultimate-sender&moves=0,1+0,3+1,1+3,3+2,1+6,3+7,7&move=6",
      ".best-line button",
      [BOARD, ".moves"],
    ],
    ["form", "view=play", "form"],
  ]) {
    await page.goto(`/?${query}`);
    await page.locator(ready).first().waitFor();
    await expectToFit(page, name, together);
  }

  await startGame(
    page,
    {
      "Your name": NAMES[0],
      Series: "First to 1 win",
      "Game clock": "30 min each",
      Increment: "10 s a move",
    },
    null,
  );
  await expect(status(page)).toContainText("Your move");
  await expectToFit(page, "play", STATUS);
  await resign(page);
  await expect(result(page)).toBeVisible();
  await expectToFit(page, "result");
});

test("on a phone a tap's prompt, the lesson's Next and a picked room's board are all in sight @phone", async ({
  page,
  server,
  hasTouch,
}) => {
  test.skip(!hasTouch);
  await page.setViewportSize(SIZES.phone);
  await page.goto("/?view=learn");
  await expect(page.getByText("play any cell")).toBeVisible();
  await press(page, ULTIMATE, [4, 8]);
  await expect(page.locator(".toast")).toContainText("Tap 4,8 again");
  expect(await page.evaluate(layoutFaults)).toEqual([]);
  await move(page, ULTIMATE, [5, 3]);
  await expect(button(page, "Next")).toBeInViewport({ ratio: 1 });
  expect(await page.evaluate(() => scrollY)).toBe(0);

  server.dummy({ name: "ada", room: "lab" });
  await page.goto("/");
  await page.getByRole("link", { name: "ada" }).click();
  await expect(page.getByRole("heading", { name: "lab" })).toBeInViewport();
});

test("a version's label is clear of a level's, wherever that lies", async ({ page }) => {
  await page.goto("/?view=league");
  await page.getByText("Nobody is in this league yet").waitFor();
  await page.evaluate(async (path) => {
    const { ratingChart } = await import(path);
    const point = { at: "2026-10-01", version: "9a0cca87", games: 30, rating: 0, rating_low: -90, rating_high: 90 };
    const charts = [149, 130].map((rating) => ratingChart([point], [{ name: "level:2", rating }]));
    document.querySelector("main .page").replaceChildren(...charts);
  }, "/js/league/rating-chart.js");
  await expect(page.locator(".rating-chart text")).toHaveCount(4);
  await expectToFit(page, "chart");
});

test("the engine's marks leave the current move in a phone's strip", async ({ page }) => {
  await page.setViewportSize(SIZES.phone);
  await page.addInitScript(() => localStorage.setItem("uttt:engine", "false"));
  await page.goto("/?view=analysis&variant=classic&moves=1,1+1,0+1,2+0,1+0,0+2,0+2,2");
  await page.getByRole("switch", { name: "Engine" }).check();
  await expect(page.getByRole("img", { name: "blunder" })).toBeAttached();
  await expect(page.locator(".moves abbr").first()).toBeAttached();
  await expect(page.locator(".legend .progress")).toHaveCount(0);
  const [strip, current] = await Promise.all([".moves", ".moves [aria-current]"].map((it) => page.locator(it).boundingBox()));
  expect(current.x + current.width).toBeLessThan(strip.x + strip.width + 1);
});
