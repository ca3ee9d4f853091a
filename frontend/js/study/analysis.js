// A free board to analyse on, from any position and moves.

import { api } from "../lib/api.js";
import { fill, h, setTitle } from "../lib/dom.js";
import { link, splitMoves } from "../lib/links.js";
import { VariantPicker } from "../ui/variant-picker.js";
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
    api("position", { ...start, moves: moves.slice(0, count).join(" ") });
  // The whole game first, so that a bad link costs one request.
  const end = await after(moves.length);
  const earlier = await Promise.all(moves.map((_, count) => after(count)));
  const tree = serverTree([...earlier, end], { isOpen: true });
  await goToCursor(tree, query);

  const picker = new VariantPicker(end.variant);
  picker.element.onchange = () =>
    picker.check() && location.assign(link({ view: "analysis", variant: picker.value }));
  const heading = [h("div", { class: "titled" }, h("h1", {}, "Analysis"), picker.element)];
  const study = new Study({ tree, heading, address: () => analysisAddress(tree) });
  fill(root, study.element);
  study.start();
}
