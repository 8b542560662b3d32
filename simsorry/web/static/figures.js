/** The table that sets a design's figures beside those of its edition. */

/** @import { Cell, Figures } from "./types.js" */

import { el } from "./dom.js";
import { commandBox, paragraphs } from "./widgets.js";

/**
 * @param {Cell | undefined} cell
 * @param {string} edition
 */
function cellOf(cell, edition) {
  if (!cell) return el("td");
  return el(
    "td",
    {},
    el("span", { class: "figure" }, cell.draft?.text ?? "not measured"),
    cell.edition && el("small", {}, `${edition} `, el("span", {}, cell.edition.text)),
    cell.change && el("small", { class: cell.is_clear ? "change clear" : "change" }, cell.change),
  );
}

/**
 * @param {Figures} figures
 * @param {Figures | null} depth It comes later than the rest.
 * @param {string} edition
 */
export function figuresTable(figures, depth, edition) {
  const sizes = figures.rows[0].cells.map((cell) => cell.size);
  const rows = [...figures.rows, ...(depth?.rows ?? [])].map(({ metric, title, meaning, cells }) => {
    const bySize = sizes.map((size) => cells.find((cell) => cell.size === size));
    const head = el("th", { scope: "row" }, title, el("small", {}, meaning));
    return el("tr", { "data-metric": metric }, head, ...bySize.map((cell) => cellOf(cell, edition)));
  });
  const waiting = el(
    "td",
    { colspan: sizes.length, class: "note" },
    "It follows once a player is tuned for these rules.",
  );
  if (!depth) rows.push(el("tr", {}, el("th", { scope: "row" }, "Depth"), waiting));
  const heads = el("tr", {}, el("td"), ...sizes.map((size) => el("th", { scope: "col" }, `${size} players`)));
  return [
    el("div", { class: "scroller" }, el("table", {}, el("thead", {}, heads), el("tbody", {}, ...rows))),
    ...paragraphs([...new Set([...figures.warnings, ...(depth?.warnings ?? [])])], "notice"),
    ...paragraphs([`${figures.basis} ${depth?.basis ?? ""}`]),
  ];
}

/**
 * @param {Figures} figures
 * @param {Figures | null} depth
 */
export function commandsFor(figures, depth) {
  return [
    commandBox("With the rules file, this command gives the same figures.", figures.command),
    depth && commandBox("This one gives the depth.", depth.command),
  ];
}
