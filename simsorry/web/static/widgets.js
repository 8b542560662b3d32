/** The small controls that several views share. */

/** @import { Attributes, Child } from "./dom.js" */
/** @import { Address, Card, Message, Offer, Shown } from "./types.js" */

import { rulesIn } from "./address.js";
import { announce, el, fill } from "./dom.js";

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {Attributes} more
 */
export function button(label, onclick, more = {}) {
  return el("button", { type: "button", "data-key": label, onclick, ...more }, label);
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function labelled(label, control) {
  control.setAttribute("aria-label", label);
  return el("label", { class: "labelled" }, el("span", {}, label), control);
}

/**
 * @param {string} label
 * @param {(string | [string, string])[]} choices Each is a value, or a value with the words that show it.
 * @param {string} chosen
 * @param {(value: string) => void} onChoose
 */
export function chooser(label, choices, chosen, onChoose) {
  const options = choices.map((choice) => {
    const [value, words] = typeof choice === "string" ? [choice, choice] : choice;
    return el("option", { value, selected: value === chosen }, words);
  });
  const select = el("select", { "data-key": label, onchange: ({ target }) => onChoose(target.value) }, ...options);
  return labelled(label, select);
}

/**
 * Lets a person choose an edition. A design that came from the view Design is offered too, while it is in use.
 * @param {Offer} offer
 * @param {Address} address
 * @param {(edition: string) => void} onChoose
 */
export function rulesChooser(offer, address, onChoose) {
  const { rules, draft } = rulesIn(address);
  /** @type {[string, string][]} */
  const own = draft ? [["", `${draft.name} (your design)`]] : [];
  return chooser("Rules", [...own, ...offer.editions.map((each) => each.name)], draft ? "" : rules, onChoose);
}

/**
 * Shows a colour as its pawn looks, with the letter that tells it from the others.
 * @param {string} colour
 */
export function chip(colour) {
  return el("span", { class: `chip ${colour}`, "aria-hidden": "true" }, colour.charAt(0).toUpperCase());
}

/** @param {string} label */
export function cardFace(label) {
  return el("span", { class: label.length > 2 ? "card wordy" : "card" }, label);
}

/**
 * Shows every card as a button. A card that is chosen carries the number of times that it is.
 * @param {Card[]} cards
 * @param {string[]} chosen
 * @param {(name: string) => void} onPick
 */
export function cardButtons(cards, chosen, onPick) {
  const buttons = cards.map((card) => {
    const count = chosen.filter((name) => name === card.name).length;
    const attributes = {
      type: "button",
      class: card.label.length > 2 ? "card wordy" : "card",
      "data-key": `card ${card.name}`,
      "aria-pressed": String(count > 0),
      title: `It can ${card.does}.`,
      disabled: card.left === 0,
      onclick: () => onPick(card.name),
    };
    const note = count > 1 ? `× ${count}` : card.left !== undefined && `${card.left} left`;
    return el("button", attributes, card.label, note && el("small", {}, note));
  });
  return el("div", { class: "cards" }, ...buttons);
}

/**
 * Shows a chance as its text over a bar, on which a darker band is the interval.
 * @param {Shown} chance
 */
export function meter(chance) {
  const bar = el("span", { class: "bar", "aria-hidden": "true" });
  for (const [name, share] of Object.entries(chance.estimate)) bar.style.setProperty(`--${name}`, `${share * 100}%`);
  return el("span", { class: "meter" }, el("span", { class: "figure" }, chance.text), bar);
}

/**
 * @param {string[]} texts
 * @param {string} kind
 */
export function paragraphs(texts, kind = "note") {
  return texts.map((text) => el("p", { class: kind }, text));
}

/**
 * Shows a command with a button that copies it.
 * @param {string} label
 * @param {string} command
 */
export function commandBox(label, command) {
  const copy = button("Copy", async () => {
    await navigator.clipboard.writeText(command);
    copy.textContent = "Copied";
    announce("The command is copied.");
  });
  copy.dataset.key = label;
  return el("div", { class: "command" }, el("span", { class: "note" }, label), el("code", {}, command), copy);
}

/**
 * @param {string} title
 * @param {Child[]} children
 */
export function folded(title, ...children) {
  return el("details", {}, el("summary", {}, title), ...children);
}

/** The place in a view where the server's errors and notices appear. */
export class Remarks {
  root = el("div", { class: "remarks", role: "status" });

  clear() {
    fill(this.root);
  }

  /** @param {Message} message */
  take({ error, notice }) {
    if (error) this.root.append(el("p", { class: "error" }, error));
    if (notice) this.root.append(el("p", { class: "notice" }, notice));
  }
}
