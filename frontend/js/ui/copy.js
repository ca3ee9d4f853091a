import { h } from "../lib/dom.js";
import { iconButton } from "./icons.js";
import { toast } from "./notices.js";

/** @param {string} text */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    toast("Copied.");
  } catch {
    // A classroom's server is plain HTTP, where browsers offer only the older way.
    const focused = document.activeElement;
    const field = document.body.appendChild(h("textarea", { class: "clipboard visually-hidden" }, text));
    field.select();
    toast(document.execCommand("copy") ? "Copied." : "The browser refused. Select the text and copy it.");
    field.remove();
    if (focused instanceof HTMLElement) focused.focus();
  }
}

/**
 * A command or an address, with a button that copies it.
 * @type {(label: string, text: string) => HTMLElement}
 */
export const copyable = (label, text) =>
  h(
    "div",
    { class: "copyable" },
    h("span", { class: "label" }, label),
    // Each word is a box, so that a line never breaks inside a flag.
    h(
      "code",
      {},
      text.split(/( )/).map((word) => (word === " " ? word : h("span", {}, word))),
    ),
    iconButton("copy", `Copy: ${label}`, () => copy(text)),
  );
