// The variants that the server offers, and their names. A grid of any size is named after that size.

import { server } from "./api.js";

/** @param {string} variant */
const listed = (variant) => server.variants.find((entry) => entry.variant === variant);

/**
 * The sides of a grid and the length of its line, or null for any other variant.
 * @param {string} variant
 */
export function gridOf(variant) {
  const [, width, height = width, k] = /^grid:(\d+)(?:x(\d+))?(?::(\d+))?$/.exec(variant) ?? [];
  return width ? { width: +width, height: +height, k: k ? +k : Math.min(+width, +height) } : null;
}

/** @type {(text: string) => string | undefined} The variant that a text in lower case names, if any. */
export const variantCalled = (text) => (gridOf(text) ? text : listed(text.replaceAll("_", "-"))?.variant);

/** @param {string} variant */
export function variantName(variant) {
  const grid = gridOf(variant);
  if (!grid) return listed(variant)?.title ?? variant;
  const { width, height, k } = grid;
  return `${width}×${height}${width === height && k === width ? "" : `, ${k} in a row`}`;
}

/** @param {string} variant */
export function variantRules(variant) {
  const grid = gridOf(variant);
  return grid ? `${grid.k} in a row wins: across, down or diagonally.` : (listed(variant)?.rules ?? "");
}

/** @type {(variant: string) => string[]} The rules in full, a few sentences at a time. */
export function variantDetails(variant) {
  const details = listed(variant)?.details;
  return details?.length
    ? details
    : ["Take turns to mark an empty cell.", variantRules(variant), "A full board is a draw."];
}
