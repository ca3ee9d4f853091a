import { fill, h } from "../lib/dom.js";
import { announce } from "./notices.js";

/** @import { Child } from "../lib/dom.js" */

const CONFIRM_MS = 4000;

/** A button that asks whether it is meant, and acts if it is pressed again soon. */
export class ConfirmButton {
  needsConfirming = true;
  element = h("button");
  #timer = 0;

  /**
   * @param {Child[]} label
   * @param {Child[]} question
   * @param {() => unknown} act
   */
  constructor(label, question, act) {
    const setAsking = (/** @type {boolean} */ isAsking) => {
      clearTimeout(this.#timer);
      this.#timer = isAsking ? setTimeout(() => setAsking(false), CONFIRM_MS) : 0;
      this.element.classList.toggle("danger", isAsking);
      fill(this.element, isAsking ? question : label);
    };
    this.element.onclick = () => {
      const isMeant = this.#timer > 0 || !this.needsConfirming;
      setAsking(!isMeant);
      if (isMeant) act();
      else announce(`${this.element.textContent} Press again to confirm.`);
    };
    this.element.onkeydown = (event) => void (event.repeat && event.preventDefault());
    setAsking(false);
  }
}
