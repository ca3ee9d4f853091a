// Telling the user things: in passing, in place of a screen, and through a screen reader.

import { byId, fill, h } from "#js/lib/dom.js";
import { icon } from "#js/ui/icons.js";

/** @import { Child } from "#js/lib/dom.js" */

/** @param {unknown} error */
export function messageOf(error) {
  const text = error instanceof Error ? error.message : String(error);
  // The server's reasons are clauses, which may open with a variant's or an option's name.
  const sentence = /^[a-z]+ /.test(text) ? text[0].toUpperCase() + text.slice(1) : text;
  return /[.?!…]$/.test(sentence) ? sentence : `${sentence}.`;
}

/**
 * A toast that stays until another comes, or it is cleared.
 * @param {string} text
 */
export function standingToast(text) {
  const note = h("p", { class: "toast" }, text);
  fill(byId("toasts"), note);
  // Notices lie over the top bar. Once that has scrolled away they would lie over the board, so they go below it.
  const board = document.querySelector(".board-frame .board")?.getBoundingClientRect();
  byId("notices").classList.toggle("low", board !== undefined && board.top < 0.1 * innerHeight && scrollY > 0);
  return note;
}

/** @param {string} text */
export function toast(text) {
  const note = standingToast(text);
  setTimeout(() => note.remove(), 2000 + 40 * text.length);
}

export const clearToast = () => fill(byId("toasts"));

/** @param {string} text */
export function announce(text) {
  const log = byId("announcer");
  log.append(h("p", {}, text));
  if (log.childElementCount > 8) log.firstElementChild?.remove();
}

/** @type {(...children: Child[]) => HTMLElement} */
export const warning = (...children) =>
  h("div", { class: "note bad" }, icon("warning"), h("div", {}, children));

/** @type {(title: string, text: Child | Child[], ...actions: Child[]) => HTMLElement} */
export const emptyState = (title, text, ...actions) =>
  h(
    "div",
    { class: "empty card stack" },
    h("h2", {}, title),
    h("p", { class: "muted" }, text),
    h("div", { class: "row" }, actions),
  );

/** @type {(onclick: () => unknown) => HTMLElement} */
export const retryButton = (onclick) => h("button", { class: "primary", onclick }, "Try again");

/**
 * A whole screen that says what went wrong.
 * @type {(title: string, error: unknown, ...actions: Child[]) => HTMLElement}
 */
export function failure(title, error, ...actions) {
  const ways = actions.length ? actions : [retryButton(() => location.reload())];
  return h("div", { class: "page narrow", role: "alert" }, emptyState(title, messageOf(error), ...ways));
}
