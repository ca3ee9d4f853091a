// The check that nothing on a screen is cut off or covered.

import { expect } from "./fixtures.js";

export const SIZES = {
  laptop: { width: 1280, height: 800 },
  hall: { width: 1024, height: 768 },
  phone: { width: 360, height: 640 },
};

/** Runs in the page, and gives a line for each fault of its layout. */
export function layoutFaults() {
  const faults = new Set();
  const report = (what, node) =>
    faults.add(`${what}: ${(node.textContent || node.ariaLabel || node.tagName).trim().slice(0, 60)}`);
  const ancestry = (element) => (element ? [element, ...ancestry(element.parentElement)] : []);
  const modal = document.querySelector("dialog[open]");
  const isShown = (element) =>
    element.getClientRects().length > 0 &&
    !element.closest("details:not([open]) > :not(summary)") &&
    (!modal || modal.contains(element)) &&
    !ancestry(element).some(
      (it) => getComputedStyle(it).clipPath !== "none" || getComputedStyle(it).opacity === "0",
    );
  const overlap = (a, b) => ({
    left: Math.max(a.left, b.left),
    right: Math.min(a.right, b.right),
    top: Math.max(a.top, b.top),
    bottom: Math.min(a.bottom, b.bottom),
  });
  const isLarger = ({ left, right, top, bottom }, least) => right - left > least && bottom - top > least;
  const rectsOf = (node, start = 0, end = node.length) => {
    const range = new Range();
    range.setStart(node, start);
    range.setEnd(node, end);
    return [...range.getClientRects()].filter((rect) => rect.width > 0);
  };

  /** The part of a line of text that shows. Only what can be scrolled to may be hidden. */
  function visiblePart(node, line) {
    // A line's box is higher than its letters.
    const slack = line.height / 5;
    let part = { left: line.left, right: line.right, top: line.top + slack, bottom: line.bottom - slack };
    for (const element of ancestry(node.parentElement).slice(0, -2)) {
      const { overflowX, overflowY } = getComputedStyle(element);
      const box = element.getBoundingClientRect();
      const isFrame = element.matches("button, .button, .card, td, th");
      const isTooWide = part.left < box.left - 1 || part.right > box.right + 1;
      const isTooHigh = part.top < box.top - 1 || part.bottom > box.bottom + 1;
      const scrollsSideways = overflowX === "auto" && element.matches(".moves, [role=region][tabindex]");
      if (isTooWide && (isFrame || overflowX !== "visible") && !scrollsSideways) report("cut off", node);
      if (isTooHigh && (isFrame || overflowY !== "visible") && overflowY !== "auto") report("cut off", node);
      if (overflowX !== "visible") part = overlap(part, box);
      if (!isLarger(part, 0)) return null;
    }
    if (part.left < 0 || part.right > innerWidth) report("outside the window", node);
    return part;
  }

  function checkText() {
    const lines = [];
    const longestWholeWord = innerWidth < 1000 ? 12 : 16;
    for (const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT); walker.nextNode();) {
      const node = walker.currentNode;
      if (
        !node.data.trim() ||
        node.parentElement.closest("select, textarea, title") ||
        !isShown(node.parentElement)
      )
        continue;
      for (const { 0: word, index } of node.parentElement.closest("pre, code")
        ? []
        : node.data.matchAll(/\p{L}+/gu))
        if (
          word.length <= longestWholeWord &&
          new Set(rectsOf(node, index, index + word.length).map(({ top }) => top)).size > 1 &&
          node.data.split(/[\s-]/).includes(word)
        )
          report("a word is broken", node);
      // Notices and Start float over the page, and a graph's marks may touch.
      const floats = node.parentElement.closest("#notices, .start, .plot");
      for (const part of rectsOf(node).map((line) => visiblePart(node, line)))
        if (part && !floats) lines.push({ node, part });
    }
    for (const [index, { node, part }] of lines.entries())
      for (const other of lines.slice(0, index))
        if (other.node !== node && isLarger(overlap(part, other.part), 2))
          report(`lies on "${other.node.data.slice(0, 20)}"`, node);
  }

  function checkFields() {
    const ruler = document.createElement("canvas").getContext("2d");
    for (const field of [...document.querySelectorAll("select:not([size]), input[placeholder]")].filter(
      isShown,
    )) {
      const { font, paddingLeft, paddingRight } = getComputedStyle(field);
      ruler.font = font;
      const text = field.matches("select")
        ? field.selectedOptions[0]?.text
        : !field.value && field.placeholder;
      const room =
        field.clientWidth -
        parseFloat(paddingLeft) -
        parseFloat(paddingRight) -
        (field.matches("select") ? 16 : 0);
      if (ruler.measureText(text || "").width > room + 1) faults.add(`cut off in its field: ${text}`);
    }
  }

  function checkControls() {
    const scrolled = [...document.querySelectorAll("*")].map((it) => [it, it.scrollLeft, it.scrollTop]);
    const controls = document.querySelectorAll(
      "a[href], button, input, select, textarea, summary, [role=option]",
    );
    for (const control of [...controls].filter(isShown)) {
      if (control.matches(":disabled, [aria-disabled=true]")) continue;
      const isOnTop = () => {
        const [{ x, y, width, height }] = control.getClientRects();
        return control.contains(document.elementFromPoint(x + width / 2, y + height / 2));
      };
      if (!isOnTop()) control.scrollIntoView({ block: "center", inline: "center" });
      if (!isOnTop()) report("covered", control);
    }
    for (const [element, left, top] of scrolled)
      if (element.scrollLeft !== left || element.scrollTop !== top) element.scrollTo(left, top);
  }

  function checkBoard() {
    const board = document.querySelector("canvas[tabindex]")?.getBoundingClientRect();
    for (const notice of board ? document.querySelectorAll(".toast") : [])
      if (isLarger(overlap(notice.getBoundingClientRect(), board), 2)) report("covers the board", notice);
  }

  if (document.documentElement.scrollWidth > innerWidth) faults.add("the page scrolls sideways");
  checkBoard();
  checkText();
  checkFields();
  checkControls();
  return [...faults];
}

/**
 * Expects the screen to fit each size, with all of `together` in the window at once when it is scrolled to `from`.
 * With `UTTT_PICTURES` set to a folder, it also keeps a picture of each size in each theme.
 */
export async function expectToFit(page, name, together = [], from = "html") {
  for (const [device, size] of Object.entries(SIZES)) {
    await page.setViewportSize(size);
    await page.evaluate(
      () => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))),
    );
    await page.evaluate((selector) => document.querySelector(selector).scrollIntoView(), from);
    for (const colorScheme of process.env.UTTT_PICTURES ? ["dark", "light"] : []) {
      await page.emulateMedia({ colorScheme });
      await page.screenshot({ path: `${process.env.UTTT_PICTURES}/${name}-${device}-${colorScheme}.png` });
    }
    const outside = await page.evaluate(
      (selectors) =>
        selectors.filter((selector) => {
          const { top, bottom, height } = document.querySelector(selector)?.getBoundingClientRect() ?? {};
          return !(height > 20 && top >= -1 && bottom <= innerHeight + 1);
        }),
      together,
    );
    const faults = [
      ...outside.map((selector) => `not in the window: ${selector}`),
      ...(await page.evaluate(layoutFaults)),
    ];
    expect.soft(faults, `${name} on a ${device}`).toEqual([]);
  }
  await page.setViewportSize(SIZES.laptop);
}
