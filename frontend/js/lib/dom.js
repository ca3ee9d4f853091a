// Builds elements. A string given as a child becomes a text node, so users' text is never read as markup.

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

/** @type {(children: (Child | Child[])[]) => (Node | string)[]} */
const nodes = (children) =>
  children
    .flat()
    .flatMap((child) => (child || child === 0 ? [child instanceof Node ? child : String(child)] : []));

/** @type {<E extends Element>(element: E, attributes: Attributes, children: (Child | Child[])[]) => E} */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value !== null && value !== undefined)
      element.setAttribute(name, String(value));
  }
  element.append(...nodes(children));
  return element;
}

/** @type {<K extends keyof HTMLElementTagNameMap>(tag: K, attributes?: Attributes, ...children: (Child | Child[])[]) => HTMLElementTagNameMap[K]} */
export const h = (tag, attributes = {}, ...children) =>
  build(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Attributes, ...children: (Child | Child[])[]) => SVGElement} */
export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {(element: Element, ...children: (Child | Child[])[]) => void} */
export const fill = (element, ...children) => element.replaceChildren(...nodes(children));

/** @type {WeakMap<Element, string>} */
const shown = new WeakMap();

/**
 * Refills `element` only if `key` has changed, so that focus, selection and a click under way survive.
 * @type {(element: Element, key: unknown, children: () => Child | Child[]) => void}
 */
export function refill(element, key, children) {
  const text = JSON.stringify([key]);
  if (shown.get(element) === text) return;
  shown.set(element, text);
  fill(element, children());
}

/** @type {(id: string) => HTMLElement} */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} title */
export function setTitle(title) {
  document.title = `${title} · uttt`;
}

/**
 * Whether a key press is free for a shortcut of the page's.
 * @param {KeyboardEvent} event
 */
export function isShortcut({ target, altKey, ctrlKey, metaKey, defaultPrevented }) {
  const typing =
    target instanceof Element && target.closest("input:not([type=checkbox]), select, textarea, dialog");
  return !(typing || altKey || ctrlKey || metaKey || defaultPrevented);
}
