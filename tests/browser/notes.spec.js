// Notes and output beside the board.

import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { expect, test } from "./fixtures.js";
import { button, expectAccessible } from "./helpers.js";

const HOSTILE = "</script><img src=x onerror=alert(1)>";
const RECORD = {
  format: 1,
  id: "noted",
  variant: "classic",
  players: { 1: "ada", 2: "grace" },
  starter: 1,
  moves: [
    [1, 1],
    [0, 0],
    [2, 2],
  ],
  notes: [HOSTILE, null, "grace is lost"],
  // Longer than a request to the server may be.
  output: ["\u001b[31mdepth 1\u001b[0m\ndepth 2", null, "x".repeat(70_000)],
  winner: 1,
  reason: "disconnect",
  fault_output: "ZeroDivisionError",
};

const remarks = (page) => page.getByRole("group", { name: "Notes and output" });
const texts = (page) => remarks(page).locator("pre");

async function save(server, record) {
  const file = join(server.folder, "noted.jsonl");
  await writeFile(file, JSON.stringify(record));
  return file;
}

async function expectRemarks(page) {
  const slider = page.getByRole("slider", { name: "Move" });
  await expect(texts(page)).toHaveText(["grace is lost", /^x+$/, "ZeroDivisionError"]);
  await expect(page.locator(".moves .remarked .ply")).toHaveText(["1", "3"]);
  await slider.fill("0");
  await expect(remarks(page)).toContainText("Nothing here.");
  await slider.fill("1");
  await expect(texts(page)).toHaveText([HOSTILE, "depth 1\ndepth 2"]);
  await expect(page.locator("img[onerror]")).toHaveCount(0);
  await expectAccessible(page);
}

test("the page shows each move's note and output as text @phone", async ({ page, server }) => {
  await page.goto("/?view=games");
  await page.getByLabel("File of records").setInputFiles(await save(server, RECORD));
  await expectRemarks(page);
});

test("so does a report @phone", async ({ page, server }) => {
  const out = join(server.folder, "run");
  await server.uttt("report", await save(server, RECORD), "--out", out).ended;
  const url = pathToFileURL(join(out, "report.html")).href;
  server.otherUrls.push(url);
  await page.goto(url);
  await expectRemarks(page);
});

test("a league's replay shows a bot's notes once its key is given", async ({ page, server, expectedErrors }) => {
  const uttt = async (...args) => {
    const command = server.uttt(...args, ...server.flags);
    await command.ended;
    return command.stdoutText;
  };
  await uttt("league", "create", "class", "--variant", "classic");
  const enrolled = await uttt("league", "enroll", "class", "--name", "ada", "--name", "grace");
  const [, key] = /ada,(\S+)/.exec(enrolled);
  const league = { league: "class", versions: { 1: "1", 2: "1" }, notes: ["mine", "not mine", "mine too"] };
  await uttt("import", await save(server, { ...RECORD, ...league, output: undefined, fault_output: undefined }));

  await page.goto("/?game=noted&move=1");
  await button(page, "Show my bot's notes").click();
  await expect(remarks(page)).toBeHidden();
  expectedErrors.push(/status of 401/);
  await page.getByRole("textbox", { name: "Key" }).fill(key.slice(0, -1) + (key.endsWith("a") ? "b" : "a"));
  await button(page, "Continue").click();
  await expect(page.getByText("That key was refused.")).toBeVisible();
  await page.getByRole("textbox", { name: "Key" }).fill(key);
  await button(page, "Continue").click();
  await expect(texts(page)).toHaveText(["mine"]);
  await button(page, "Next move (→)").click();
  await expect(page.getByRole("slider", { name: "Move" })).toHaveValue("2");
  await expect(remarks(page)).toHaveText("Note on move 1mine");
  expect(page.url() + (await page.evaluate(() => JSON.stringify(localStorage)))).not.toContain(key);
  await button(page, "Forget my key").click();
  await expect(button(page, "Show my bot's notes")).toBeVisible();
  await expect(remarks(page)).toBeHidden();
});
