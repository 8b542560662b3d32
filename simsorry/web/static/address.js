/**
 * Keeps the state of a view in the page's address, as in `#analyse?position=...`, so that it can be kept and reopened.
 * The browser also remembers the last address of each view, which is where its link then leads.
 */

/** @import { Address, Draft } from "./types.js" */

/** @returns {[string, Address]} */
export function readAddress() {
  const [view, ...query] = location.hash.slice(1).split("?");
  return [view, Object.fromEntries(new URLSearchParams(query.join("?")))];
}

/**
 * @param {string} view
 * @param {Record<string, string | undefined>} values
 */
export function linkTo(view, values = {}) {
  const given = /** @type {string[][]} */ (Object.entries(values).filter(([, value]) => value));
  // A position stays readable if its colons and commas are left as they are.
  const query = String(new URLSearchParams(given)).replace(/%3A|%2C/g, decodeURIComponent);
  return `#${view}${query && "?"}${query}`;
}

/** @param {string} view */
export function lastLinkTo(view) {
  return sessionStorage.getItem(view) ?? localStorage.getItem(view) ?? linkTo(view);
}

/**
 * Writes a view's state into the address, without showing the view anew.
 * @param {string} view
 * @param {Record<string, string | undefined>} values
 * @param {boolean} isAStep If so, the browser's Back returns to the state before it.
 */
export function remember(view, values, isAStep = false) {
  const link = linkTo(view, values);
  if (link !== location.hash) history[isAStep ? "pushState" : "replaceState"](null, "", link);
  for (const storage of [sessionStorage, localStorage]) storage.setItem(view, link);
  document.getElementById(`to-${view}`)?.setAttribute("href", link);
}

/**
 * Gives the rules of an address as the server takes them: an edition, and perhaps a draft that was begun from it.
 * @param {Address} address
 * @returns {{ rules: string, draft?: Draft }}
 */
export function rulesIn(address) {
  const rules = address.rules || "classic";
  try {
    return { rules, draft: address.draft ? JSON.parse(address.draft) : undefined };
  } catch {
    return { rules, draft: { name: "damaged" } }; // The server refuses it, and says what to do.
  }
}
