// A lesson in the rules of Ultimate, played on the board.

import { get } from "../data/requests.js";
import { latestOnly } from "../lib/api.js";
import { fill, h, setTitle } from "../lib/dom.js";
import { link, setAddress } from "../lib/links.js";
import { LiveBoard } from "../ui/live-board.js";
import { messageOf, toast } from "../ui/notices.js";
import { stage } from "../ui/stage.js";
import { stopOfferingLesson } from "./offer.js";
import { STEPS } from "./steps.js";

/** @import { Cell, Snapshot } from "../board/snapshot.js" */

/** How long a wrong move stays on the board. */
const MISS_MS = 1200;

/** @type {import("../main.js").Screen} */
export async function show(root, query) {
  setTitle("Learn");
  stopOfferingLesson();
  const starts = await Promise.all(STEPS.map(({ start }) => get("position", start)));
  const lesson = new Lesson(starts, new URLSearchParams(query.get("back") ?? "").get("play"));
  fill(root, lesson.element);
  const index = Number(query.get("step")) - 1;
  lesson.open(index in STEPS ? index : 0);
}

class Lesson {
  #starts;
  #room;
  #index = 0;
  #begin = latestOnly();
  #board = new LiveBoard((cell) => this.#try(cell));
  #heading = h("div", { class: "room-title" });
  #words = h("p", { class: "lesson-words", role: "status" });
  #actions = h("div", { class: "row" });
  element = stage({
    top: [this.#heading, h("section", { class: "card", "aria-label": "Lesson" }, this.#words)],
    board: this.#board.element,
    side: [this.#actions],
  });

  /**
   * @param {Snapshot[]} starts
   * @param {string | null} room A game that the learner was invited to.
   */
  constructor(starts, room) {
    this.#starts = starts;
    this.#room = room;
  }

  /** @param {number} index */
  open(index) {
    this.#begin();
    this.#index = index;
    const { title, task } = STEPS[index];
    setAddress({ view: "learn", step: index + 1, back: this.#room && `play=${this.#room}` });
    fill(
      this.#heading,
      h("p", { class: "muted" }, `Step ${index + 1} of ${STEPS.length}`),
      h("h1", {}, title),
    );
    this.#say(task, "");
    fill(this.#actions, index > 0 && h("button", { onclick: () => this.open(index - 1) }, "Back"));
    this.#board.show(this.#starts[index], "move");
    this.#board.focus();
  }

  /** @type {(text: string, tone: string) => void} */
  #say(text, tone) {
    this.#words.className = `lesson-words ${tone}`;
    fill(this.#words, text);
  }

  /** @param {Cell} cell */
  async #try(cell) {
    const isLatest = this.#begin();
    const { isDone, onDone, onMiss } = STEPS[this.#index];
    const start = this.#starts[this.#index];
    /** @type {Snapshot | void} */
    const after = await get("position", { position: start.position, moves: String(cell) }).catch((error) =>
      toast(messageOf(error)),
    );
    if (!after || !isLatest()) return;
    this.#board.show(after, "look");
    if (isDone(after)) {
      this.#say(onDone(after), "good");
      const ways = this.#waysOn();
      fill(this.#actions, ways);
      return ways[0].focus({ preventScroll: true });
    }
    this.#say(onMiss?.(after) ?? "", "bad");
    setTimeout(() => isLatest() && this.#board.show(start, "move"), MISS_MS);
  }

  /** @returns {HTMLElement[]} */
  #waysOn() {
    const next = this.#index + 1;
    if (next < STEPS.length)
      return [h("button", { class: "primary large grow", onclick: () => this.open(next) }, "Next")];
    const game = this.#room
      ? { play: this.#room }
      : { view: "play", variant: "ultimate", opponent: "level:2" };
    return [
      h(
        "a",
        { class: "button primary grow", href: link(game) },
        this.#room ? "Back to your game" : "Play a game",
      ),
      h("a", { class: "button grow", href: link({ view: "puzzles" }) }, "Solve puzzles"),
    ];
  }
}
