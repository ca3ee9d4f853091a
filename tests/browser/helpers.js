// Using the page as a person would, and reading the canvas back.

import axe from "axe-core";

import { Geometry } from "../../frontend/js/board/geometry.js";
import { expect } from "./fixtures.js";

export const ULTIMATE = { board: Array(9).fill(Array(9).fill(0)), macro_board: [] };
export const grid = (side) => ({ board: Array(side).fill(Array(side).fill(0)), macro_board: null });

export const board = (page) => page.getByRole("application");
export const status = (page) => page.getByRole("region", { name: "Status" });
export const seat = (page, player) => page.getByRole("group", { name: `Player ${player}` });
export const speech = (page) => page.getByRole("log");
export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const link = (page, name) => page.getByRole("link", { name, exact: true });
export const cells = (text) => text.split(" ").map((cell) => cell.split(",").map(Number));

async function geometryOf(page, shape) {
  const box = await page.locator("canvas").evaluate((canvas) => {
    canvas.scrollIntoView({ block: "nearest" });
    return canvas.getBoundingClientRect().toJSON();
  });
  return { box, geometry: new Geometry(box.width, shape) };
}

export async function pointOf(page, shape, cell) {
  const { box, geometry } = await geometryOf(page, shape);
  const [x, y] = geometry.centre(cell);
  return [box.x + x, box.y + y];
}

/** Taps on a phone and clicks elsewhere. */
export async function press(page, shape, cell) {
  const point = await pointOf(page, shape, cell);
  await (page.viewportSize().width < 500 ? page.touchscreen.tap(...point) : page.mouse.click(...point));
}

/** On a phone, another tap on the same spot that came any sooner would be half of a double tap. */
const endTap = (page) => page.viewportSize().width < 500 && page.waitForTimeout(350);

/** Makes a move. On a phone, the first tap on a board of small boards only shows it. */
export async function move(page, shape, cell) {
  await press(page, shape, cell);
  if (page.viewportSize().width < 500 && shape.macro_board) await press(page, shape, cell);
}

/** Plays moves, each on the page of whoever is to move, and waits for each to be announced. */
export async function play(pages, shape, moves) {
  for (const [index, cell] of cells(moves).entries()) {
    const page = pages[index % pages.length];
    await expect(status(page)).toContainText(pages.length > 1 ? "Your move" : "to move");
    await move(page, shape, cell);
    await page.waitForFunction((text) => {
      return [...document.querySelectorAll("[role=log] p")]
        .slice(-2)
        .some((line) => line.textContent.includes(text));
    }, `plays ${cell}`);
  }
}

/** Fills in the form for a new game, and starts it. A value of `true` picks a radio button. */
export async function startGame(page, choices, address = "/?view=play") {
  if (address) await page.goto(address);
  for (const [label, value] of Object.entries(choices)) {
    const control = page.getByLabel(label, { exact: true });
    if (value === true) await control.check();
    else if (await control.evaluate((element) => element.matches("select")))
      await control.selectOption(value);
    else await control.fill(value);
  }
  await page.locator("form button.primary").click();
  await endTap(page);
}

export const result = (page) => page.getByRole("region", { name: "Result" });

export async function resign(page) {
  await button(page, "Resign").click();
  await endTap(page);
  await page.getByRole("button", { name: "Really resign" }).click();
}

/** Starts a game between Ada on `page` and Sam in a new tab, and gives that tab and the link to the game. */
export async function startWithFriend(page, newTab, choices = {}) {
  await startGame(page, { "A friend, by link": true, Variant: "3×3", "Your name": "Ada", ...choices });
  const address = await page.getByRole("region", { name: "Invitation" }).locator("code").textContent();
  const friend = await newTab();
  await startGame(friend, { "Your name": "Sam" }, address);
  await expect(status(page)).toContainText("Your move");
  return { friend, address };
}

/** Expects the page to fit its width and to pass axe's checks. */
export async function expectAccessible(page, message) {
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  expect(width, message).toBe(page.viewportSize().width);
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() =>
    window.axe.run({
      runOnly: ["wcag2a", "wcag2aa", "wcag21aa"],
      resultTypes: ["violations"],
      preload: false,
    }),
  );
  const problems = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  expect(problems, message).toEqual([]);
}

/** What a cell looks like with no colour: 12 by 12 brightnesses, from 0 to 255. */
export async function greysIn(page, shape, cell) {
  const { geometry } = await geometryOf(page, shape);
  return page.locator("canvas").evaluate(async (canvas, { x, y, width }) => {
    await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
    const scale = canvas.width / canvas.getBoundingClientRect().width;
    const copy = new OffscreenCanvas(12, 12).getContext("2d");
    copy.fillStyle = getComputedStyle(document.body).backgroundColor;
    copy.fillRect(0, 0, 12, 12);
    copy.imageSmoothingQuality = "high";
    copy.drawImage(canvas, ...[x, y, width, width].map((length) => length * scale), 0, 0, 12, 12);
    const { data } = copy.getImageData(0, 0, 12, 12);
    return Array.from(
      { length: 144 },
      (_, i) => 0.3 * data[4 * i] + 0.59 * data[4 * i + 1] + 0.11 * data[4 * i + 2],
    );
  }, geometry.box(cell));
}

/** How far each of those is from the cell's ground, so that a mere tint counts for nothing. */
export async function inkIn(page, shape, cell) {
  const greys = await greysIn(page, shape, cell);
  const ground = greys.toSorted((a, b) => a - b)[72];
  return greys.map((grey) => Math.abs(grey - ground));
}

/** The strongest ink in the middle of a cell, away from the lines round it. */
export const strongest = (ink) =>
  Math.max(...ink.filter((_, i) => [i % 12, Math.floor(i / 12)].every((at) => at > 1 && at < 10)));

/** In how many of their 144 spots two cells plainly differ. */
export const difference = (a, b) => a.filter((ink, i) => Math.abs(ink - b[i]) > 25).length;

/** Tells the page that its tab has been hidden or shown, which a headless browser never does. */
export const setHidden = (page, isHidden) =>
  page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, isHidden);
