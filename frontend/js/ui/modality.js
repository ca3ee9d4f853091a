// Whether the user is going by the keyboard. It is kept from one screen to the next.

import { tabStore } from "#js/lib/storage.js";

export const usesKeyboard = () => tabStore.get("keyboard") === true;

export function noteModality() {
  addEventListener("keydown", () => tabStore.set("keyboard", true), { capture: true });
  addEventListener("pointerdown", () => tabStore.set("keyboard", null), { capture: true });
}
