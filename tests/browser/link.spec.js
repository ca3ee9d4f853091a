// A link that dies without a word, and a server that comes back changed.

import { expect, test } from "./fixtures.js";
import { ULTIMATE, button, press, seat, speech, startGame, status } from "./helpers.js";

test("a frozen server is noticed by viewers and players, and a move made meanwhile counts", async ({
  page,
  newTab,
  server,
  expectedErrors,
}) => {
  expectedErrors.push(/WebSocket/);
  const viewer = await newTab();
  await viewer.goto("/");
  await expect(status(viewer)).toContainText("Waiting for players");
  await startGame(page, { "Your name": "Ada" });
  await expect(status(page)).toContainText("Your move");

  server.signal("SIGSTOP");
  await press(page, ULTIMATE, [4, 4]);
  await expect(status(page)).toContainText(/Sending your move|No connection/);
  for (const tab of [page, viewer]) {
    await expect(tab.getByRole("alert")).toContainText("The server is not answering");
    await expect(status(tab)).toContainText("No connection");
  }
  server.signal("SIGCONT");
  await expect(speech(page)).toContainText(/level:3 plays [345],[345]/);
  await expect(status(viewer)).toContainText("Waiting for players");
  for (const tab of [page, viewer]) await expect(tab.getByRole("alert")).toBeHidden();
});

test("a move that is lost with its connection is sent again", async ({ page }) => {
  let connections = 0;
  await page.routeWebSocket(/./, (socket) => {
    const server = socket.connectToServer();
    let isDead = false;
    const isFirst = ++connections === 1;
    socket.onMessage((message) => (isDead ||= isFirst && message.includes('"move"')) || server.send(message));
    socket.onClose(() => {});
  });
  await startGame(page, { "Your name": "Ada" });
  await expect(status(page)).toContainText("Your move");
  await press(page, ULTIMATE, [4, 4]);
  await expect(speech(page)).toContainText(/level:3 plays [345],[345]/);
  expect(connections).toBe(2);
});

for (const file of ["watch/watch.js", "lib/api.js"]) {
  test(`the page loads again if ${file} did not arrive`, async ({ page, expectedErrors }) => {
    expectedErrors.push(/ERR_FAILED/);
    await page.route(`**/js/${file}`, (route) => route.abort(), { times: 1 });
    await page.goto("/");
    await expect(status(page)).toContainText("Waiting for players");
  });
}

test("a page that never loads stops trying", async ({ page, expectedErrors }) => {
  expectedErrors.push(/ERR_FAILED/);
  await page.route("**/js/watch/watch.js", (route) => route.abort());
  await page.goto("/");
  await expect(page.getByRole("alert")).toContainText("Reload it, or try a newer browser.");
});

test.describe(() => {
  test.use({ serverFlags: ["--token", "old"] });

  test("a new token neither stops a viewer nor repeats an action", async ({
    page,
    server,
    expectedErrors,
  }) => {
    expectedErrors.push(/WebSocket connection|ERR_CONNECTION/);
    const bot = server.dummy({ name: "ada", room: "lab", token: "old" }, 100);
    await page.goto("/?room=lab&token=old");
    await button(page, "Give it an opponent").click();
    await expect(seat(page, 2)).toContainText("level:3");

    bot.kill();
    await server.stop();
    server.flags.splice(-1, 1, "new");
    await server.start();
    server.dummy({ name: "grace", room: "lab", token: "new" }, 100);
    await expect(status(page)).toContainText("grace is ready");
    await expect(page.getByRole("dialog")).toBeHidden();
    await expect(seat(page, 2)).toContainText("free");
  });
});
