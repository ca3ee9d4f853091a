import { browserStore } from "../lib/storage.js";
import { iconButton } from "./icons.js";

/** Switches theme. Switching back to the system's own theme follows the system again. */
export function themeButton() {
  return iconButton("theme", "Switch between light and dark", () => {
    const { dataset } = document.documentElement;
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const next = (dataset.theme ?? system) === "dark" ? "light" : "dark";
    if (next === system) delete dataset.theme;
    else dataset.theme = next;
    browserStore.set("theme", dataset.theme ?? null);
  });
}
