// A free board to analyse on, from any position and moves.

import { get } from "../data/requests.js";
import { fill, h, setTitle } from "../lib/dom.js";
import { splitMoves } from "../lib/links.js";
import { VariantPicker, switchVariant } from "../ui/variant-picker.js";
import { goToCursor, analysisAddress } from "./cursor.js";
import { serverTree } from "./server-tree.js";
import { Study } from "./study.js";

/** @type {import("../main.js").Screen} */
export async function show(root, query) {
  setTitle("Analysis");
  const start = {
    variant: query.get("variant"),
    position: query.get("position"),
    starter: query.get("starter"),
  };
  const moves = splitMoves(query.get("moves"));
  const after = (/** @type {number} */ count) =>
    get("position", { ...start, moves: moves.slice(0, count).join(" ") });
  // The whole game first, so that a bad link costs one request.
  const end = await after(moves.length);
  const earlier = await Promise.all(moves.map((_, count) => after(count)));
  const tree = serverTree([...earlier, end], { isOpen: true });
  await goToCursor(tree, query);

  const picker = new VariantPicker(end.variant);
  const record = { opening_plies: Math.max(0, Number.parseInt(query.get("opening") ?? "")) || undefined };
  const address = () => analysisAddress(tree, record.opening_plies);
  picker.element.onchange = () => {
    const { position, starter, moves } = address();
    return picker.check() && switchVariant("analysis", picker.value, { position, starter, moves });
  };
  const heading = h("div", { class: "titled study-heading" }, h("h1", {}, "Analysis"), picker.element);
  const study = new Study({ tree, heading, record, address, explore: query });
  fill(root, study.element);
  study.start();
}
