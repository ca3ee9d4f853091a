// The main flows in Firefox and WebKit, through WebDriver. scripts/test-browsers runs this.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";

import { By, Key, WebDriver, until } from "selenium-webdriver";
import { Executor, HttpClient } from "selenium-webdriver/http/index.js";

import { Geometry } from "../../frontend/js/board/geometry.js";
import { LEAGUE, NAMES, seatCrowd } from "./crowd.js";
import { SIZES, layoutFaults } from "./fit.js";
import { Server, repository } from "./fixtures.js";
import { ULTIMATE, cells, grid } from "./helpers.js";

const TIMEOUT_MS = 20_000;
const WINDOW = { width: 1280, height: 900 };

const BROWSERS = {
  firefox: { driver: "geckodriver", capabilities: { "moz:firefoxOptions": { args: ["-headless"] } } },
  webkit: { driver: "WebKitWebDriver", capabilities: {} },
};

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

for (const [name, { driver: program, capabilities }] of Object.entries(BROWSERS)) {
  describe(name, () => {
    let folder, server, driver, browser;

    before(async () => {
      folder = await mkdtemp(join(tmpdir(), "uttt-page-"));
      server = new Server(folder, []);
      await server.start();
      const port = await freePort();
      const url = `http://127.0.0.1:${port}`;
      driver = spawn(program, [`--port=${port}`], { stdio: "ignore" });
      await once(driver, "spawn");
      for (let tries = 0; tries < 100 && !(await fetch(`${url}/status`).catch(() => null)); tries++)
        await sleep(100);
      browser = WebDriver.createSession(new Executor(new HttpClient(url)), capabilities);
      await browser.manage().window().setRect(WINDOW);
    });

    after(async () => {
      await browser?.quit().catch(() => {});
      driver?.kill();
      await server.close();
      await rm(folder, { recursive: true });
    });

    const open = (path) => browser.get(server.url + path);
    const find = (locator) => browser.wait(until.elementLocated(locator), TIMEOUT_MS);
    const text = () => browser.executeScript("return document.body?.innerText");
    const see = (pattern) =>
      browser.wait(async () => pattern.test(await text()), TIMEOUT_MS, `No ${pattern}`);
    const click = async (label) => {
      const path = `//*[self::button or self::a or self::label][normalize-space()="${label}"][not(ancestor-or-self::*[@hidden])]`;
      await (await find(By.xpath(path))).click();
    };

    async function press(shape, cell) {
      const box = await browser.executeScript(
        "return document.querySelector('canvas').getBoundingClientRect().toJSON()",
      );
      const [x, y] = new Geometry(box.width, shape).centre(cell);
      await browser
        .actions()
        .move({ x: Math.round(box.x + x), y: Math.round(box.y + y), duration: 0 })
        .click()
        .perform();
    }

    /** Expects the board to be drawn in several colours, and keeps a picture of the screen. */
    async function expectBoard(picture) {
      const colours = `const canvas = document.querySelector("canvas");
        const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        return new Set(new Uint32Array(data.buffer).filter((pixel) => pixel >>> 24 === 255)).size;`;
      await browser.wait(
        async () => (await browser.executeScript(colours)) > 10,
        TIMEOUT_MS,
        "The board is blank",
      );
      await keepPicture(picture);
    }

    async function keepPicture(picture) {
      await mkdir(repository("target/browser-pictures"), { recursive: true });
      await writeFile(
        repository(`target/browser-pictures/${name}-${picture}.png`),
        await browser.takeScreenshot(),
        "base64",
      );
    }

    test("two bots are watched in both themes, and one leaves", async () => {
      await open("/");
      await see(/Waiting for players/);
      const bot = server.dummy({ name: "student", opponent: "level:1" }, 100);
      await see(/Move ([5-9]|\d\d)/);
      await expectBoard("watch");
      const ground = () => browser.executeScript("return getComputedStyle(document.body).backgroundColor");
      const first = await ground();
      await (await find(By.css("#tools button"))).click();
      assert.deepEqual([first, await ground()].sort(), ["rgb(17, 20, 27)", "rgb(241, 238, 230)"]);
      bot.kill("SIGINT");
      await see(/student left/);
      await expectBoard("left");
    });

    test("the lesson is played", async () => {
      await open("/?view=learn");
      for (const [index, cell] of cells("5,3 6,2 5,5 2,0 8,8").entries()) {
        await see(new RegExp(`Step ${index + 1} of`));
        await press(ULTIMATE, cell);
        if (index < 4) await click("Next");
      }
      await see(/You win/);
      await expectBoard("lesson");
    });

    test("a game is set up, played by mouse and keyboard, reloaded and reviewed", async () => {
      await open("/?view=play&variant=classic");
      await click("Two at this screen");
      await (await find(By.css("input[dir=auto]"))).sendKeys("Best");
      await see(/is reserved/);
      await (await find(By.css("input[dir=auto]"))).sendKeys("ie", Key.ENTER);
      for (const [index, cell] of cells("0,0 0,1 1,0 1,1").entries()) {
        await see(new RegExp(`Move ${index + 1}\\b`));
        await press(grid(3), cell);
      }
      await see(/Move 5/);
      await browser.navigate().refresh();
      await see(/Move 5/);
      await (await find(By.css("canvas"))).sendKeys("n", "n");
      await browser.wait(async () => {
        await browser.actions().sendKeys("n").perform();
        return /^2,0/.test(
          await browser.executeScript("return document.querySelector('#announcer').lastChild.textContent"),
        );
      }, TIMEOUT_MS);
      await browser.actions().sendKeys(Key.ENTER).perform();
      await see(/Bestie wins[^]*Player 2 played 0,1/);
      await see(/See the board/);
      await expectBoard("result");
      await click("Try again from here");
      await click("Start");
      await see(/Player 2 to move/);

      await open(`/?game=${(await server.get("games")).games[0].id}&move=1`);
      await see(/It is a draw/);
      await click("Rules");
      await see(/Three in a row wins/);
      await expectBoard("replay");
    });

    test("a puzzle is solved", async () => {
      const { id } = (await server.get("puzzles")).puzzles.find((puzzle) => puzzle.win_in === 2);
      const { states } = await server.get(`puzzles/${id}`);
      await open(`/?puzzle=${id}`);
      await see(/Find the winning move/);
      await press(ULTIMATE, states[0].last_move);
      await see(/The best defence/);
      await press(ULTIMATE, states[2].last_move);
      await see(/1 of 150/);
      await expectBoard("puzzle");
    });

    test("a dead link is noticed, and mended", async () => {
      await open("/?room=lab");
      await see(/Waiting for players/);
      server.signal("SIGSTOP");
      await see(/No connection/).finally(() => server.signal("SIGCONT"));
      await see(/Waiting for players/);
    });

    test("a class fits its standings, the projector and a replay", async () => {
      await seatCrowd(server);
      const screens = {
        standings: [`/?league=${LEAGUE}`, /30 bots/],
        bot: [`/?league=${LEAGUE}&bot=${NAMES[0]}`, /provisional/],
        projector: [`/?league=${LEAGUE}&view=projector`, /A recent game/],
        games: [`/?view=games&league=${LEAGUE}`, /\d+ games/],
        crash: ["/?game=crashed", /No move is to blame/],
        lost: ["/?game=noted", /Show it/],
      };
      for (const size of [SIZES.hall, SIZES.laptop]) {
        await browser.manage().window().setRect(size);
        for (const [screen, [path, words]] of Object.entries(screens)) {
          await open(path);
          await see(words);
          assert.deepEqual(await browser.executeScript(layoutFaults), [], `${screen} at ${size.width}`);
          await keepPicture(`${screen}-${size.width}`);
        }
      }
      await browser.manage().window().setRect(WINDOW);
    });

    test("a run's live page lists its games to the end", async () => {
      const arena = server.uttt(
        "match",
        "far=remote",
        "first",
        "--games",
        "4",
        "--move-ms",
        "60000",
        "--listen",
        "127.0.0.1:0",
      );
      await browser.wait(() => /ws:\S+ /.test(arena.output), TIMEOUT_MS);
      await browser.get(/http:\S+/.exec(arena.output)[0]);
      await see(/0 of 4 games/);
      server.agent(/ws:\S+/.exec(arena.output)[0], 0);
      await see(/The run is over[^]*1–4 of 4/);
    });

    test("a run's report replays its games, and its records outlast a reload", async () => {
      const out = join(folder, "run");
      await server.uttt("match", "random", "first", "--games", "4", "--move-ms", "60000", "--out", out).ended;
      await open("/?view=games");
      const input = await find(By.css("[aria-label='File of records']"));
      await browser.executeScript("arguments[0].hidden = false", input);
      await input.sendKeys(join(out, "games.jsonl"));
      await see(/4 games here/);
      await browser.navigate().refresh();
      await see(/4 games here/);

      await browser.get(pathToFileURL(join(out, "report.html")).href);
      await see(/Move \d+ of \d+/);
      await browser.executeScript("document.querySelector('canvas').scrollIntoView()");
      await expectBoard("report");
    });
  });
}
