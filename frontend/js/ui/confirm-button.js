import { fill, h } from "../lib/dom.js";
import { announce } from "./notices.js";

/** @import { Child } from "../lib/dom.js" */

const CONFIRM_MS = 4000;

/** A button that asks whether it is meant, and acts if it is pressed again soon. */
export class ConfirmButton {
  element = h("button");
  #label;
  /** @type {string | null} */
  #question = null;
  #timer = 0;

  /**
   * @param {Child[]} label
   * @param {() => unknown} act
   */
  constructor(label, act) {
    this.#label = label;
    this.element.onclick = () => {
      const isMeant = this.#timer > 0 || !this.#question;
      this.#setAsking(!isMeant);
      if (isMeant) act();
      else announce(`${this.#question} Press again to confirm.`);
    };
    this.element.onkeydown = (event) => void (event.repeat && event.preventDefault());
    this.#setAsking(false);
  }

  /** @param {string | null} question With none, one press is enough. A new question has not been answered. */
  set question(question) {
    if (question !== this.#question && this.#timer) this.#setAsking(false);
    this.#question = question;
  }

  /** @param {boolean} isAsking */
  #setAsking(isAsking) {
    clearTimeout(this.#timer);
    this.#timer = isAsking ? setTimeout(() => this.#setAsking(false), CONFIRM_MS) : 0;
    this.element.classList.toggle("danger", isAsking);
    fill(this.element, isAsking ? this.#question : this.#label);
  }
}
