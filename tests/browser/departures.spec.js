// Who left, who is to blame, and how people get back in or out.

import { expect, test } from "./fixtures.js";
import {
  button,
  grid,
  link,
  play,
  resign,
  result,
  seat,
  startGame,
  startWithFriend,
  status,
} from "./helpers.js";

/** Connects an agent from the page, which `window[name]` then is. It answers its first prompt with `answer`, if any. */
const connectAgent = (page, name, query, answer) =>
  page.evaluate(
    ([name, query, answer]) => {
      const agent = (window[name] = new WebSocket(`ws://${location.host}/?name=${name}&${query}`));
      agent.onopen = () => agent.send('{"client":"agent"}');
      agent.onmessage = ({ data }) => {
        if (!answer || JSON.parse(data).type !== "state") return;
        agent.onmessage = null;
        agent.send(answer);
      };
    },
    [name, query, answer],
  );

test("a killed bot's last position stays, with its name and its game", async ({ page, server }) => {
  await page.goto("/");
  await connectAgent(page, "student", "opponent=level:1", '{"action":"move","x":4,"y":4}');
  await expect(status(page)).toContainText("Move 3");
  await page.evaluate(() => window.student.close());
  await expect(status(page)).toContainText("student left");
  await expect(seat(page, 1)).toContainText("studentleft");
  const [{ id }] = (await server.get("games")).games;
  await expect(link(page, "Replay")).toHaveAttribute("href", `/?game=${id}`);
  server.dummy({ name: "newer" });
  await expect(status(page)).toContainText("newer is ready");
});

test("a series that has ended keeps its names and its result", async ({ page, server }) => {
  await page.goto("/?room=lab");
  await expect(status(page)).toContainText("Waiting for players");
  await server.playSeries(["ada", "grace"], { room: "lab", first_to: 2, variant: "classic" });
  await expect(status(page)).toContainText(/(ada|grace) wins the seriesIt ended 2–[01]/);
  await expect(page.locator(".scoreboard")).toContainText(/adaleft.*graceleft|graceleft.*adaleft/);
});

test("a friend who closes the tab is away, and the link leads back to the seat @phone", async ({
  page,
  newTab,
}) => {
  const { friend, address } = await startWithFriend(page, newTab, { "Their symbol": "🦊" });
  await play([page, friend], grid(3), "1,1");
  await friend.close();
  await expect(status(page)).toContainText(/Sam is awayThe seat is held for [12]:\d\d/);

  const again = await newTab();
  await again.goto(address);
  await expect(status(again)).toContainText("Your move");
  await resign(again);
  await button(result(page), "Rematch").click();
  await expect(status(again)).toContainText("Ada wants a rematch");
  await link(result(again), "New game").click();
  await expect(result(page)).toContainText("Sam has left");
  await expect(button(page, "Rematch")).toHaveCount(0);
  await expect(seat(page, 2).getByRole("img", { name: "🦊" })).toBeVisible();
  await expect(page.getByRole("region", { name: "Invitation" })).not.toContainText("cargo");
});

test("after a series an agent is to be started again", async ({ page, server }) => {
  await startGame(page, { "An agent": true });
  await expect(status(page)).toContainText("Waiting for an opponent");
  const room = new URL(page.url()).searchParams.get("play");
  server.dummy({ room, name: "mine" });
  await resign(page);
  await expect(result(page)).toContainText("mine has left. Start it again for a rematch.");
  server.dummy({ room, name: "mine" });
  await expect(status(page)).toContainText("Your move");
});

test("a refusal names its sender, and a bot whose opponent left is not blamed", async ({ page }) => {
  await page.goto("/?room=lab");
  await connectAgent(page, "student", "room=lab&seat=1", '{"action":"move","x":9,"y":9}');
  await connectAgent(page, "other", "room=lab&seat=2");
  await expect(page.locator(".note")).toContainText("Refused: student");
  await page.evaluate(() => window.student.close());
  await expect(status(page)).toContainText("student left");
  await connectAgent(page, "innocent", "room=lab&seat=1");
  await expect(status(page)).toContainText("innocent to move");
  await expect(page.locator(".note")).toContainText("Refused: student, move 1 in the last game");

  await page.evaluate(() => window.other.close());
  await expect(status(page)).toContainText("other left");
  await page.evaluate(() => window.innocent.send('{"action":"move","x":4,"y":4}'));
  await connectAgent(page, "third", "room=lab&seat=2");
  await expect(status(page)).toContainText("innocent to move");
  await expect(page.locator(".note")).toBeHidden();
});

test("after a restart the guest sets the room up on the host's terms", async ({
  page,
  newTab,
  server,
  expectedErrors,
}) => {
  expectedErrors.push(/WebSocket connection/);
  const { friend } = await startWithFriend(page, newTab, {
    Series: "Best of five",
    Countdown: "2 min a move",
  });
  await server.stop();
  await server.start();
  await button(friend, "Sit down again").click();
  await expect(friend.getByRole("heading", { level: 1 })).toContainText("3×3 · best of 5 · 2");
  await button(page, "Sit down again").click();
  await expect(status(page)).toContainText("Your move");
  await expect(status(friend)).toContainText("Ada to move");
});

test("a waiting agent is played under the name and symbol entered, and left at no cost", async ({
  page,
  server,
}) => {
  server.dummy({ name: "midnight", room: "lab", variant: "classic" });
  await page.goto("/?view=play");
  await page.getByLabel("An agent").check();
  await page.getByLabel("Your name").fill("Ada");
  await page.getByLabel("Your symbol").fill("🐙");
  await page.getByRole("link", { name: "midnight" }).click();
  await button(page, "Sit down").click();
  await expect(status(page)).toContainText("Your move");
  await expect(seat(page, 2)).toContainText("🐙Ada");
  await button(page, "Leave").click();
  await expect(page.getByRole("heading", { name: "New game" })).toBeVisible();
  await expect.poll(async () => (await server.get("rooms")).rooms[0].status).toBe("waiting");
  expect((await server.get("games")).games).toEqual([]);
});

test("a name that is reserved or taken is refused in the form", async ({ page, newTab }) => {
  await startGame(page, { "A friend, by link": true, "Your name": "Best" });
  await expect(page.locator("form")).toContainText("The name Best is reserved for a built-in player.");
  await startGame(page, { "Your name": "Sam" }, null);
  const friend = await newTab();
  await startGame(friend, { "Your name": "sam" }, await page.locator(".invitation code").textContent());
  await expect(friend.locator("form")).toContainText("The other player has this name.");
  await expect(status(page)).toContainText("Waiting for an opponent");
});
