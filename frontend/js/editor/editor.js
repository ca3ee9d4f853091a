// The position editor.

import { DEFAULT_SYMBOLS } from "../board/snapshot.js";
import { get } from "../data/requests.js";
import { latestOnly, server } from "../lib/api.js";
import { fill, h, setTitle } from "../lib/dom.js";
import { link, newRoomName, setAddress } from "../lib/links.js";
import { copy } from "../ui/copy.js";
import { Options, field, select } from "../ui/fields.js";
import { badge, icon, iconButton } from "../ui/icons.js";
import { LiveBoard } from "../ui/live-board.js";
import { announce, messageOf, warning } from "../ui/notices.js";
import { rulesButton } from "../ui/rules.js";
import { BOARD_NAMES, describeCell } from "../ui/speech.js";
import { stage } from "../ui/stage.js";
import { VariantPicker, switchVariant } from "../ui/variant-picker.js";
import { Draft } from "./draft.js";

/** @import { Cell, Snapshot } from "../board/snapshot.js" */
/** @import { Choice } from "../ui/fields.js" */

/** @type {import("../main.js").Screen} */
export async function show(root, query) {
  setTitle("Position editor");
  const editor = new Editor(await get("position", { variant: query.get("variant") }));
  fill(root, editor.element);
  await editor.load(query.get("position"));
}

/** @param {string} variant */
function forcedChoices(variant) {
  /** @type {Choice[]} */
  const boards = BOARD_NAMES.flat().map((name, index) => [`${index + 1}`, `${index + 1}, ${name}`]);
  boards.unshift(["-", "None"]);
  if (variant === "ultimate-sender") boards.push(["?", "To be picked"]);
  return boards;
}

class Editor {
  #draft;
  #forced;
  #board = new LiveBoard((cell) => this.#paint(cell));
  #brush = new Options("Paint", [
    ["turns", "In turn"],
    ["X", badge(1)],
    ["O", badge(2)],
    ["erase", "Erase"],
  ]);
  #number = h("input", { type: "number", min: 1, step: 1, value: 1 });
  #side = new Options("To move", [
    ["", "Auto"],
    ["X", badge(1)],
    ["O", badge(2)],
  ]);
  #notation = h("textarea", { class: "notation", rows: 3, spellcheck: "false", autocapitalize: "off" });
  #judgement = h("div", { class: "judgement", role: "status" });
  #analyse = h("a", { class: "button primary" }, "Analyse");
  #play = h("a", { class: "button" }, "Play from here");
  #room = h("a", { class: "button" }, "Open a room for bots");
  #undoButton = h("button", { "data-repeats": true, onclick: () => this.#undo() }, "Undo");
  /** @type {string[]} Each position that the draft has been, the current one last. */
  #history = [];
  #begin = latestOnly();

  /** @param {Snapshot} empty */
  constructor(empty) {
    this.#draft = new Draft(empty);
    this.#forced = select(forcedChoices(empty.variant));
    const picker = new VariantPicker(empty.variant);
    picker.element.onchange = () =>
      picker.check() && switchVariant("editor", picker.value, { position: this.#draft.notation });
    this.#side.element.onchange = this.#forced.onchange = () => {
      this.#draft.side = this.#side.value;
      this.#draft.forced = this.#forced.value;
      this.#judge(null);
    };
    this.#notation.oninput = () => this.load(this.#notation.value);
    const clear = () => {
      this.#draft.clear();
      this.#judge(null);
    };
    addEventListener("keydown", (event) => {
      const isTyping =
        event.target instanceof Element && event.target.matches("textarea, input[type=number]");
      if (event.key === "z" && (event.ctrlKey || event.metaKey) && !isTyping) this.#undo();
    });
    const brush = empty.numbers ? field("Number to write", this.#number) : this.#brush.element;
    const notation = field(
      "Notation",
      this.#notation,
      iconButton("copy", "Copy the notation", () => copy(this.#notation.value)),
    );
    notation.classList.add("with-copy");
    this.element = stage({
      top: [h("div", { class: "titled" }, h("h1", {}, "Editor"), picker.element)],
      board: this.#board.element,
      side: [
        h(
          "section",
          { class: "card stack", "aria-label": "Position" },
          h(
            "div",
            { class: "brush" },
            brush,
            h(
              "div",
              { class: "row" },
              this.#undoButton,
              h("button", { onclick: clear }, "Clear"),
              rulesButton(() => empty.variant),
            ),
          ),
          h(
            "div",
            { class: "halves" },
            this.#side.element,
            empty.macro_board && field("Forced board", this.#forced),
          ),
          notation,
        ),
        this.#judgement,
        h("div", { class: "editor-actions" }, this.#analyse, this.#play, this.#room),
      ],
    });
  }

  /** @param {string | null} notation */
  load(notation) {
    if (notation) this.#draft.read(notation);
    else this.#draft.clear();
    return this.#judge(notation);
  }

  #undo() {
    if (this.#history.length < 2) return;
    this.#history.pop();
    this.#draft.read(this.#history[this.#history.length - 1]);
    this.#judge(null);
  }

  /** @param {Cell} cell */
  #paint(cell) {
    const number = String(Math.max(1, Math.floor(this.#number.valueAsNumber) || 1));
    this.#draft.paint(cell, this.#draft.empty.numbers ? number : this.#brush.value);
    announce(describeCell(this.#draft.sketch(), cell, DEFAULT_SYMBOLS));
    this.#judge(null);
  }

  /** @param {string | null} typed The notation as the user wrote it, if it did not come from painting. */
  async #judge(typed) {
    const draft = this.#draft;
    const asked = { variant: draft.empty.variant, position: typed || draft.notation };
    const isLatest = this.#begin();
    if (this.#notation.value !== typed) this.#notation.value = asked.position;
    if (this.#history.at(-1) !== draft.notation) this.#history.push(draft.notation);
    this.#undoButton.ariaDisabled = String(this.#history.length < 2);
    this.#syncControls();
    this.#offer(null);
    setAddress({ view: "editor", ...asked });
    try {
      const { valid, message } = await get("position/check", asked);
      if (!valid) throw new Error(message);
      /** @type {Snapshot} */
      const state = await get("position", asked);
      if (!isLatest()) return;
      // The server reads more forms of notation than the draft does.
      if (typed) draft.read(state.position);
      if (typed && !typed.includes(";")) draft.side = "";
      this.#history[this.#history.length - 1] = draft.notation;
      // Rewriting the field under the user would lose their selection, and a paste would land beside the old text.
      if (typed === null && document.activeElement !== this.#notation) this.#notation.value = state.position;
      this.#syncControls();
      this.#accept(state);
    } catch (error) {
      if (!isLatest()) return;
      this.#board.show(draft.sketch(), "paint", { seeThrough: true });
      fill(this.#judgement, warning(messageOf(error)));
    }
  }

  #syncControls() {
    this.#side.value = this.#draft.side;
    this.#forced.value = this.#draft.forced;
    this.#number.valueAsNumber = this.#draft.highestNumber + 1;
  }

  /** @param {Snapshot} state */
  #accept(state) {
    const { winner, current_turn: turn } = state;
    const ending = winner ? `${DEFAULT_SYMBOLS[winner]} has won.` : "It is drawn.";
    const text = winner === null ? `${DEFAULT_SYMBOLS[turn]} to move.` : ending;
    const caveat = h("span", { class: "muted" }, " Whether a game could lead here is not checked.");
    this.#board.show(state, "paint", { seeThrough: true });
    fill(this.#judgement, h("div", { class: "note good" }, icon("check"), h("p", {}, text, caveat)));
    this.#offer(state);
  }

  /** @param {Snapshot | null} state */
  #offer(state) {
    const start = { variant: state?.variant, position: state?.position };
    const playable = state?.winner === null && !server.arena;
    /** @type {[HTMLAnchorElement, string | false | null][]} */
    const links = [
      [this.#analyse, state && link({ view: "analysis", ...start })],
      [this.#play, playable && link({ view: "play", ...start })],
      [this.#room, playable && link({ room: newRoomName("study"), ...start })],
    ];
    for (const [anchor, address] of links) {
      anchor.role = "link";
      anchor.ariaDisabled = String(!address);
      if (address) anchor.href = address;
      else anchor.removeAttribute("href");
    }
  }
}
