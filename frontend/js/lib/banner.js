// The banner that says why what is shown may be out of date.

import { byId, refill } from "./dom.js";

/** @type {Map<object, string>} */
const troubles = new Map();

/**
 * Sets or clears what `source`, a request or a socket, has to say. The banner stays while any has something.
 * @type {(source: object, text: string | null) => void}
 */
export function showTrouble(source, text) {
  if (text) troubles.set(source, text);
  else if (!troubles.delete(source)) return;
  const latest = [...troubles.values()].at(-1);
  const banner = byId("offline");
  banner.hidden = !latest;
  refill(banner, latest, () => latest);
}
