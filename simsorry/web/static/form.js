/** The form that edits a draft of rules. Its fields come from the server, so it knows no setting by name. */

/** @import { Draft, Field, Part } from "./types.js" */

import { capitalised, el, fill } from "./dom.js";
import { button, folded } from "./widgets.js";

const WIDEST_SLIDER = 60; // A number with a wider range has only its box.

/**
 * Finds the object that holds a dotted key, and the last part of that key.
 * @param {Draft} section
 * @param {string} key
 * @returns {[Draft, string]}
 */
function holderOf(section, key) {
  const names = key.split(".");
  const last = /** @type {string} */ (names.pop());
  return [names.reduce((inner, name) => inner[name], section), last];
}

export class Form {
  #onChange;
  /** @type {Set<HTMLElement>} These fields have changed since the rules were last accepted, the latest last. */
  #unchecked = new Set();
  #error = el("p", { class: "error", id: "form-error", role: "alert" });

  /**
   * @param {Part[]} parts
   * @param {Draft} draft The form changes it in place.
   * @param {() => void} onChange
   */
  constructor(parts, draft, onChange) {
    this.#onChange = onChange;
    const sections = parts.map(({ title, fields }) => folded(title, ...this.#fields(fields, draft, "")));
    sections[0].open = true;
    this.root = el("div", { class: "form" }, ...sections);
  }

  /**
   * Shows that the rules are good, with what each field now means.
   * @param {Record<string, string>} notes
   */
  accept(notes) {
    this.#unmark();
    this.#unchecked.clear();
    for (const note of this.root.querySelectorAll("[data-note]")) {
      note.textContent = notes[note.getAttribute("data-note") ?? ""] ?? "";
    }
  }

  /**
   * Marks the fields that have changed since the rules were good, and gives the reason at the latest.
   * @param {string} error
   */
  refuse(error) {
    const fields = [...this.#unchecked].filter((field) => field.isConnected);
    this.#unmark();
    this.#error.textContent = error;
    for (const field of fields) {
      field.classList.add("invalid");
      for (const control of field.querySelectorAll(":scope > .control > *")) {
        control.setAttribute("aria-invalid", "true");
        control.setAttribute("aria-errormessage", this.#error.id);
      }
    }
    if (fields.length) fields[fields.length - 1].append(this.#error);
    else this.root.prepend(this.#error);
  }

  #unmark() {
    this.#error.remove();
    for (const field of this.root.querySelectorAll(".invalid")) field.classList.remove("invalid");
    for (const control of this.root.querySelectorAll("[aria-invalid]")) control.removeAttribute("aria-invalid");
  }

  /** @param {HTMLElement} field */
  #changed(field) {
    this.#unchecked.delete(field);
    this.#unchecked.add(field);
    this.#onChange();
  }

  /**
   * Makes the fields of one section or row. A field that depends on another is shown only while it applies.
   * @param {Field[]} fields
   * @param {Draft} section
   * @param {string} above The section's path in the draft.
   */
  #fields(fields, section, above) {
    const hideWhatDoesNotApply = () =>
      fields.forEach(
        ({ only_if: needs }, at) => (made[at].hidden = !!needs && !needs.values.includes(section[needs.key])),
      );
    /** @type {HTMLElement[]} */
    const made = fields.map((field) => {
      const [holder, key] = holderOf(section, field.key);
      if (field.type === "list") return this.#list(field, holder[key], above + field.key);
      const path = above + field.key;
      const control = this.#control(field, holder[key], path, (value) => {
        holder[key] = value;
        hideWhatDoesNotApply();
        this.#changed(box);
      });
      const box = el(
        "div",
        { class: `field ${field.type}` },
        el("label", { for: path }, field.label),
        el("div", { class: "control" }, ...control),
        field.description && el("small", {}, field.description),
        el("small", { "data-note": path }),
      );
      return box;
    });
    hideWhatDoesNotApply();
    return made;
  }

  /**
   * @param {Field} field
   * @param {any} value
   * @param {string} id
   * @param {(value: unknown) => void} set A number is passed on as it was typed, for the server to judge.
   */
  #control(field, value, id, set) {
    if (field.type === "choice") {
      const options = field.choices.map((each) => el("option", { selected: each.value === value }, each.label));
      return [
        el("select", { id, onchange: ({ target }) => set(field.choices[target.selectedIndex].value) }, ...options),
      ];
    }
    if (field.type === "flag") {
      return [el("input", { id, type: "checkbox", checked: value, onchange: ({ target }) => set(target.checked) })];
    }
    if (field.type !== "number") {
      return [el("input", { id, type: "text", value, oninput: ({ target }) => set(target.value) })];
    }
    const range = { min: field.low, max: field.high, value };
    const number = el("input", { id, type: "number", ...range });
    // The keyboard has the box's own arrow keys, so the slider is only for the pointer.
    const look = { type: "range", tabindex: -1, "aria-hidden": "true" };
    const slider = el("input", { ...look, ...range });
    number.addEventListener("input", () => set((slider.value = number.value)));
    slider.addEventListener("input", () => set((number.value = slider.value)));
    return field.high - field.low <= WIDEST_SLIDER ? [slider, number] : [number];
  }

  /**
   * @param {Field & { type: "list" }} field
   * @param {Draft[]} rows
   * @param {string} path
   */
  #list(field, rows, path) {
    const items = el("div");
    const redraw = () => fill(items, ...rows.map(rowOf));
    /** @type {(row: Draft, at: number) => HTMLElement} */
    const rowOf = (row, at) => {
      const fields = this.#fields(field.fields, row, `${path}.${at}.`);
      const remove = () => {
        rows.splice(at, 1);
        redraw();
        add.focus();
        this.#changed(list);
      };
      const rest = fields.slice(field.in_view);
      const removal = button("Remove", remove, {
        class: "quiet",
        "aria-label": `Remove ${field.noun} ${row.name ?? at + 1}`,
      });
      return el(
        "fieldset",
        { class: "item", "aria-label": `${capitalised(field.noun)} ${row.name ?? at + 1}` },
        el("div", { class: "item-fields" }, ...fields.slice(0, field.in_view)),
        el("small", { "data-note": `${path}.${at}` }),
        rest.length ? folded("What it does", ...rest, removal) : removal,
      );
    };
    const add = button(`Add ${/^[aeiou]/.test(field.noun) ? "an" : "a"} ${field.noun}`, () => {
      rows.push(structuredClone(field.new));
      const item = rowOf(rows[rows.length - 1], rows.length - 1);
      items.append(item);
      item.querySelector("details")?.setAttribute("open", "");
      /** @type {HTMLElement | null} */ (item.querySelector("input:not([tabindex]), select"))?.focus();
      this.#changed(item);
    });
    const list = el("div", { class: "list" }, field.label && el("h3", {}, field.label), items, add);
    redraw();
    return list;
  }
}
