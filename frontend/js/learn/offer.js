import { server } from "../lib/api.js";
import { byId, h } from "../lib/dom.js";
import { link } from "../lib/links.js";
import { browserStore } from "../lib/storage.js";
import { iconButton } from "../ui/icons.js";

/** Notes that the lesson need not be offered again. */
export const stopOfferingLesson = () => browserStore.set("knows-rules", true);

/** An offer of the lesson, until it is taken or turned down. */
export function lessonOffer() {
  if (browserStore.get("knows-rules") || server.arena) return null;
  const dismiss = () => {
    stopOfferingLesson();
    byId("main").focus({ preventScroll: true });
    offer.remove();
  };
  const offer = h(
    "aside",
    { class: "lesson-offer chrome", "aria-label": "Lesson" },
    h(
      "p",
      {},
      "New here? ",
      h("a", { href: link({ view: "learn", back: location.search }) }, "Learn it in two minutes"),
    ),
    iconButton("X", "No, I know the rules", dismiss),
  );
  return offer;
}
