// The server's token is asked for once and kept in this browser. It travels only in hellos and headers.

import { server } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { browserStore } from "../lib/storage.js";
import { field } from "./fields.js";
import { warning } from "./notices.js";

/** @type {() => string | undefined} */
export const token = () => (server.token_required && browserStore.get("token")) || undefined;

/** Keeps the token of an address such as `/?token=…`, and takes it out of the address bar and the history. */
export function takeTokenFromAddress() {
  // In a query a `+` stands for a space, but in a pasted token it stands for itself.
  const given = new URLSearchParams(location.search.replaceAll("+", "%2B")).get("token");
  if (given === null) return;
  if (given.trim()) browserStore.set("token", given.trim());
  const address = new URL(location.href);
  address.searchParams.delete("token");
  history.replaceState(history.state, "", address);
}

/** Whether sitting, seating a bot and analysing can go ahead, after asking for the token if need be. */
export const ensureToken = async () => !server.token_required || Boolean(token()) || ask(false);

/** After the server has refused: asks again, and says whether a token was given. */
export function replaceToken() {
  const wasWrong = Boolean(token());
  server.token_required = true;
  browserStore.set("token", null);
  return ask(wasWrong);
}

/** @type {(wasWrong: boolean) => Promise<boolean>} */
function ask(wasWrong) {
  const input = h("input", { type: "password", required: true, autocomplete: "off" });
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { class: "card", "aria-label": "Token" },
    h(
      "form",
      { method: "dialog", class: "stack" },
      h("h2", {}, "This server has a token"),
      h(
        "p",
        { class: "muted" },
        "Anyone may watch. To play or analyse, get the token from whoever runs the server.",
      ),
      wasWrong && warning("That token was refused."),
      field("Token", input),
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
      if (dialog.returnValue === "given") browserStore.set("token", input.value.trim());
      resolve(Boolean(token()));
    };
  });
}
