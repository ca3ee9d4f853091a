import { isShortcut } from "../lib/dom.js";
import { iconButton } from "./icons.js";

/** Full screen also hides everything but the game, for a projector. */
export function fullScreenButton() {
  if (!document.fullscreenEnabled) return null;
  const toggle = () =>
    document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
  addEventListener("keydown", (event) => isShortcut(event) && event.key === "f" && toggle());
  return iconButton("expand", "Full screen (F)", toggle);
}
