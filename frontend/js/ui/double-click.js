/** Some phones number no taps, so there a second one this soon is taken for part of the first. */
const DOUBLE_TAP_MS = 300;

/**
 * Makes a double click on a button one click, whatever has come under the pointer meanwhile. Buttons that are
 * meant to be pressed again and again are in an element with `data-repeats`.
 */
export function ignoreDoubleClicks() {
  /** @type {MouseEvent | null} The click on a button that began this burst. */
  let first = null;
  const onClick = (/** @type {MouseEvent} */ event) => {
    const { target, detail, timeStamp, clientX, clientY } = event;
    const isSecondTap =
      first &&
      detail > 0 &&
      matchMedia("(hover: none)").matches &&
      timeStamp - first.timeStamp < DOUBLE_TAP_MS &&
      Math.hypot(clientX - first.clientX, clientY - first.clientY) < 16;
    if (first && (detail > 1 || isSecondTap)) {
      event.preventDefault();
      return event.stopPropagation();
    }
    const button = target instanceof Element && target.closest("button, .button");
    first = button && !button.closest("[data-repeats]") ? event : null;
  };
  addEventListener("click", onClick, { capture: true });
}
