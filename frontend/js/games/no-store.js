import { h } from "../lib/dom.js";
import { emptyState } from "../ui/notices.js";

/** What stands in for stored games on a server that keeps none. */
export const noStore = () =>
  emptyState("This server keeps no games", [
    "History and ratings need the store of ",
    h("code", {}, "uttt serve"),
    ". You can still open a file of records under Games.",
  ]);
