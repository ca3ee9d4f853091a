import { expect, test } from "./fixtures.js";
import { button, link, seat, speech, status } from "./helpers.js";

async function gamesShown(page) {
  const wins = await page.locator(".seat-score").allTextContents();
  const draws = /(\d+) draw/.exec(await page.locator(".room-title").textContent())?.[1] ?? 0;
  return Number(wins[0]) + Number(wins[1]) + Number(draws);
}

test.describe(() => {
  test.use({ serverFlags: ["--pause-ms", "50"] });

  test("two bots play game after game, and two tabs both stay live @phone", async ({
    page,
    newTab,
    server,
  }) => {
    const tabs = [page, await newTab()];
    for (const tab of tabs) await tab.goto("/");
    const url = `"${server.url.replace("http", "ws")}/"`;
    await expect(page.getByText(`cargo run -p agents --bin dummy -- --server ${url}`)).toBeVisible();
    await expect(page.getByText(`UTTT_SERVER=${url} python agents/dummy_agent.py`)).toBeVisible();

    server.dummy({ name: "ada" }, 5);
    await expect(status(page)).toContainText("ada is ready");
    server.dummy({ name: "grace" }, 5);
    for (const tab of [...tabs, ...tabs]) {
      await expect(seat(tab, 2)).toContainText("grace");
      const before = await gamesShown(tab);
      await expect.poll(() => gamesShown(tab)).toBeGreaterThan(before);
    }
    await expect(speech(page)).toContainText(/(ada|grace) plays \d,\d/);
    await expect(page.getByRole("region", { name: "Live rooms" })).toContainText("ada v grace");
  });
});

test("the page comes back by itself after the server does", async ({ page, server, expectedErrors }) => {
  expectedErrors.push(/ERR_CONNECTION_(REFUSED|RESET)|WebSocket connection/);
  await page.goto("/?room=lab");
  await expect(status(page)).toContainText("Waiting for players");
  await server.stop();
  await expect(page.getByRole("alert")).toContainText("The server is not answering");
  await server.start();
  server.dummy({ name: "ada", room: "lab" });
  await expect(seat(page, 1)).toContainText("ada");
  await expect(page.getByRole("alert")).toBeHidden();
});

test("two built-in bots play in a room of their own", async ({ page }) => {
  await page.goto("/");
  await link(page, "Watch two built-in bots").click();
  await expect(status(page)).toContainText(/Move [3-9]/);
  await expect(page.getByRole("heading", { level: 1 })).toContainText("demo-");
});

test("a waiting bot is given an opponent, which can be taken away", async ({ page, server }) => {
  server.dummy({ name: "ada", room: "lab" }, 100);
  await page.goto("/?room=lab");
  await button(page, "Give it an opponent").click();
  await expect(seat(page, 2)).toContainText("level:3");
  await button(page, "Unseat the built-in").click();
  await expect(seat(page, 2)).toContainText("left");
});

test("a refused move and the clock are shown", async ({ page, server }) => {
  await page.goto("/?room=lab");
  await page.evaluate(() => {
    const agent = new WebSocket(`ws://${location.host}/?room=lab&name=clumsy&opponent=random&move_ms=60000`);
    agent.onopen = () => agent.send('{"client":"agent"}');
    agent.onmessage = ({ data }) => {
      if (JSON.parse(data).type !== "state") return;
      agent.onmessage = null;
      agent.send('{"action":"move","x":"4","y":4}');
    };
  });
  await expect(page.locator(".note")).toContainText("Refused: clumsy, move 1");
  await expect(page.locator(".note")).toContainText("x must be a whole number");
  await expect(seat(page, 1).getByRole("timer")).toHaveText(/^0:[345]\d$/);
  expect((await server.get("rooms")).rooms[0].moves).toBe(0);
});

test("a room that cannot exist is explained", async ({ page }) => {
  await page.goto("/?room=no+such!");
  await expect(page.getByRole("alert")).toContainText("letters, digits");
});
