/** The graph of each player's chance of winning through a game. A slider reads the figures at any move. */

/** @import { Review } from "./types.js" */

import { el, fill, svg } from "./dom.js";
import { labelled } from "./widgets.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [40, 470, 10, 200];
const DASHES = ["", "8 4", "2 3", "10 3 2 3", "5 5", "1 6"]; // They tell the lines apart without their colours.

/**
 * @param {Review} review
 * @param {(move: number) => void} onRead It is called when the slider has been moved.
 */
export function graphOf({ turns, moves, lines, mistakes }, onRead) {
  const last = turns.length - 1;
  const across = (/** @type {number} */ move) => LEFT + ((RIGHT - LEFT) * move) / Math.max(last, 1);
  const down = (/** @type {number} */ share) => BOTTOM - (BOTTOM - TOP) * share;
  const grid = ["0%", "50%", "100%"].flatMap((label, at) => [
    svg("line", { class: "grid", x1: LEFT, x2: RIGHT, y1: down(at / 2), y2: down(at / 2) }),
    svg("text", { x: LEFT - 6, y: down(at / 2) + 4, "text-anchor": "end" }, label),
  ]);
  const ticks = [0, last >> 1, last].map((move, at) => {
    const place = { x: across(move), y: BOTTOM + 26, "text-anchor": ["start", "middle", "end"][at] };
    return svg("text", place, `turn ${turns[move]}`);
  });
  const drawn = lines.map(({ colour, chances }, seat) => {
    const points = (/** @type {"value" | "low" | "high"} */ end) =>
      chances.map(({ estimate }, move) => [across(move), down(estimate[end])]);
    const band = svg("polygon", { points: [...points("low"), ...points("high").reverse()].join(" ") });
    const line = svg("polyline", { points: points("value").join(" "), "stroke-dasharray": DASHES[seat] });
    return svg("g", { class: colour }, band, line);
  });
  const flags = mistakes.map(({ move }) =>
    svg("path", { class: "flag", d: `M${across(move)} ${BOTTOM + 2}l5 9h-10z` }),
  );
  const cursor = svg("line", { class: "cursor", y1: TOP, y2: BOTTOM });
  const picture = {
    class: "graph",
    viewBox: "0 0 480 232",
    role: "img",
    "aria-label": "Each player's chance of winning",
  };

  const legend = el("ul", { class: "legend" });
  const slider = el("input", { type: "range", min: 0, max: last, value: last, oninput: read });
  slider.addEventListener("input", () => onRead(slider.valueAsNumber));
  function read() {
    const move = slider.valueAsNumber;
    for (const end of ["x1", "x2"]) cursor.setAttribute(end, String(across(move)));
    const texts = lines.map(({ name, chances }) => `${name} ${chances[move].text}`);
    const items = lines.map(({ colour }, seat) => {
      const line = svg("polyline", { points: "0,5 28,5", "stroke-dasharray": DASHES[seat] });
      return el("li", {}, svg("svg", { class: `graph ${colour}`, width: 28, height: 10 }, line), texts[seat]);
    });
    fill(legend, el("li", { class: "told" }, `Turn ${turns[move]}. ${moves[move].told}`), ...items);
    slider.ariaValueText = `Turn ${turns[move]}. ${moves[move].told} ${texts.join(", ")}`;
  }
  read();
  const graph = svg("svg", picture, ...grid, ...ticks, ...drawn, ...flags, cursor);
  return el("div", {}, graph, labelled("Go through the game", slider), legend);
}
