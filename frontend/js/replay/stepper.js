import { fill, h, refill } from "#js/lib/dom.js";
import { icon, iconButton } from "#js/ui/icons.js";

const AUTOPLAY_INTERVAL_MS = 450;

/** The slider and buttons that step through a game, or play it through. */
export class Stepper {
  #ply = 0;
  #end = 0;
  #timer = 0;
  #onSeek;
  #slider = h("input", { type: "range", min: 0, "aria-label": "Move" });
  #count = h("span", { class: "step-count" });
  #back = [
    iconButton("first", "Start (Home)", () => this.step(-Infinity)),
    iconButton("previous", "Previous move (←)", () => this.step(-1)),
  ];
  #forward = [
    iconButton("next", "Next move (→)", () => this.step(1)),
    iconButton("last", "End (End)", () => this.step(Infinity)),
  ];
  #autoplay = iconButton("play", "Autoplay", () => (this.#timer ? this.pause() : this.#play()));
  element = h(
    "div",
    { class: "stepper", "data-repeats": true },
    this.#back,
    this.#count,
    this.#forward,
    this.#autoplay,
    this.#slider,
  );

  /** @param {(ply: number) => void} onSeek The ply may lie beyond either end. */
  constructor(onSeek) {
    this.#onSeek = onSeek;
    this.#slider.oninput = () => this.step(this.#slider.valueAsNumber - this.#ply);
  }

  /** @type {(ply: number, end: number) => void} */
  show(ply, end) {
    this.#ply = ply;
    this.#end = end;
    this.#slider.max = String(end);
    this.#slider.value = String(ply);
    fill(this.#count, `${ply} / ${end}`);
    // Not `disabled`, which would drop the keyboard's focus at either end.
    for (const button of this.#back) button.ariaDisabled = String(ply === 0);
    for (const button of this.#forward) button.ariaDisabled = String(ply === end);
    this.#autoplay.ariaDisabled = String(end === 0);
    if (ply === end) this.pause();
  }

  /** @param {number} plies */
  step(plies) {
    this.pause();
    this.#onSeek(this.#ply + plies);
  }

  pause() {
    clearInterval(this.#timer);
    this.#setTimer(0);
  }

  #play() {
    if (this.#end === 0) return;
    if (this.#ply === this.#end) this.#onSeek(0);
    this.#setTimer(setInterval(() => this.#onSeek(this.#ply + 1), AUTOPLAY_INTERVAL_MS));
  }

  /** @param {number} timer */
  #setTimer(timer) {
    this.#timer = timer;
    this.#autoplay.ariaPressed = String(timer > 0);
    refill(this.#autoplay, timer > 0, () => icon(timer ? "pause" : "play"));
  }
}
