/** Makes the page's elements. Text is only ever set as text, so that a user's name is never read as markup. */

/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */
/** @typedef {Node | string | null | undefined | false} Child */

/**
 * Replaces the children of an element, and passes over those that are absent.
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes A function is a listener, under a name such as "onclick".
 * @param {Child[]} children
 */
function furnished(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value !== null && value !== undefined) element.setAttribute(name, String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function el(tag, attributes = {}, ...children) {
  return furnished(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return furnished(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Has a screen reader say a sentence.
 * @param {string} text
 */
export function announce(text) {
  const log = byId("announcements");
  log.append(el("p", {}, text));
  if (log.children.length > 12) log.firstElementChild?.remove();
}

/**
 * Redraws a part of the page. If the keyboard was on an element with a `data-key`, it goes to that one's successor.
 * @param {HTMLElement} part
 * @param {() => void} redraw
 */
export function keepingFocus(part, redraw) {
  const before = document.activeElement;
  const key = part.contains(before) && before?.getAttribute("data-key");
  redraw();
  const after = key && part.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (after instanceof HTMLElement) after.focus({ preventScroll: true });
}

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
