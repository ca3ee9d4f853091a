// Asking for a token or a key, and sending it.

import { h } from "../lib/dom.js";
import { field } from "./fields.js";
import { warning } from "./notices.js";

/** @type {(secret: string | undefined) => Record<string, string>} */
export const authorization = (secret) =>
  // A header holds bytes, so a secret in another script goes as its UTF-8.
  secret ? { Authorization: `Bearer ${String.fromCharCode(...new TextEncoder().encode(secret))}` } : {};

/**
 * Gives what was typed, or nothing if the dialog was cancelled.
 * @type {(words: {label: string, title: string, why: string}, wasWrong: boolean) => Promise<string>}
 */
export function askForSecret({ label, title, why }, wasWrong) {
  const input = h("input", { type: "password", required: true, autocomplete: "off" });
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { class: "card", "aria-label": label },
    h(
      "form",
      { method: "dialog", class: "stack" },
      h("h2", {}, title),
      h("p", { class: "muted" }, why),
      wasWrong && warning(`That ${label.toLowerCase()} was refused.`),
      field(label, input),
      h(
        "div",
        { class: "row" },
        h("button", { class: "primary", value: "given" }, "Continue"),
        h("button", { type: "button", onclick: () => dialog.close() }, "Cancel"),
      ),
    ),
  );
  document.body.appendChild(dialog).showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "given" ? input.value.trim() : "");
    };
  });
}
