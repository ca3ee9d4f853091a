import { h } from "../lib/dom.js";
import { link } from "../lib/links.js";
import { variantDetails, variantName } from "../lib/variants.js";
import { icon } from "./icons.js";

/** @param {string} variant */
function showRules(variant) {
  const title = `The rules of ${variantName(variant)}`;
  const lesson = h(
    "a",
    { class: "button", href: link({ view: "learn" }), target: "_blank" },
    "Take the lesson",
  );
  const dialog = h(
    "dialog",
    { class: "card", "aria-label": title },
    h(
      "form",
      { method: "dialog", class: "stack" },
      h("h2", { tabindex: -1, autofocus: true }, title),
      h(
        "ul",
        { class: "rules" },
        variantDetails(variant).map((rule) => h("li", {}, rule)),
      ),
      h(
        "div",
        { class: "row" },
        h("button", { class: "primary" }, "Close"),
        variant.startsWith("ultimate") && lesson,
      ),
    ),
  );
  dialog.onclose = () => dialog.remove();
  document.body.appendChild(dialog).showModal();
}

/** @param {() => string} variant Asked at each press. */
export const rulesButton = (variant) =>
  h(
    "button",
    { type: "button", class: "quiet compact chrome rules-button", onclick: () => showRules(variant()) },
    icon("help"),
    "Rules",
  );
