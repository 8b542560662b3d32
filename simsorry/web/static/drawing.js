/** Draws the parts of a board as SVG, at the points that the server gives. One unit is the side of a square. */

/** @import { Pawn, Point, Scene, Spot, Stripe, Trail } from "./types.js" */

import { svg } from "./dom.js";

/** @type {Record<string, [string, number, number]>} */
const TOKENS = { fire: ["▲", 0.8, -0.8], ice: ["◆", 0.8, 0.8] };

/** @param {Point} at */
export function translation([x, y]) {
  return `translate(${x}px, ${y}px)`;
}

/**
 * Writes text whose height is `size` squares. It is scaled down, since a browser may refuse so small a font.
 * @param {string} words
 * @param {Point} at
 * @param {number} size
 * @param {string} kind
 */
function text(words, [x, y], size, kind) {
  return svg("text", { class: kind, transform: `translate(${x} ${y}) scale(${size / 20})` }, words);
}

/**
 * @param {Spot} spot
 * @param {boolean} isRound
 * @param {string} kind
 */
export function shapeOf({ at: [x, y], radius }, isRound, kind) {
  if (radius || isRound) return svg("circle", { class: kind, cx: x, cy: y, r: radius || 0.45 });
  return svg("rect", { class: kind, x: x - 0.47, y: y - 0.47, width: 0.94, height: 0.94, rx: 0.14 });
}

/**
 * @param {Spot} spot
 * @param {boolean} isRound
 */
function labelOf({ id, at: [x, y], radius, label, sign }, isRound) {
  if (radius) return text(label, [x, y - radius + 0.27], 0.26, "label area");
  if (id.includes(":")) return text(label, [x, y], 0.36, "label lane");
  const number = text(label, isRound ? [x, y - 0.24] : [x - 0.22, y - 0.28], 0.27, "label");
  if (!sign) return number;
  const badge = svg("circle", { class: "badge", cx: x + 0.1, cy: y + 0.14, r: 0.24 });
  return svg("g", {}, number, badge, text(sign, [x + 0.1, y + 0.14], 0.32, "sign"));
}

/**
 * @param {Point} tip
 * @param {Point} from
 * @param {number} size
 */
function arrowhead([x, y], [fromX, fromY], size) {
  const angle = (Math.atan2(y - fromY, x - fromX) * 180) / Math.PI;
  return svg("path", { d: "M0 0L-1 .6L-1 -.6z", transform: `translate(${x} ${y}) rotate(${angle}) scale(${size})` });
}

/** @param {Stripe} slide */
function slideOf({ colour, points }) {
  /** @type {Point[]} */
  const shifted = points.map(([x, y]) => [x + 0.1, y + 0.12]);
  const [first, second] = shifted;
  const [endX, endY] = shifted[shifted.length - 1];
  /** @type {Point} */
  const tip = [first[0] + (second[0] - first[0]) * 0.26, first[1] + (second[1] - first[1]) * 0.26];
  const line = svg("polyline", { points: shifted.join(" ") });
  const end = svg("circle", { cx: endX, cy: endY, r: 0.16 });
  return svg("g", { class: `slide ${colour ?? ""}` }, line, arrowhead(tip, first, 0.42), end);
}

/** @param {Scene} scene */
export function emptyBoard({ track, links, spots, slides, is_round: isRound }) {
  return [
    svg("polygon", { class: "felt", points: track.join(" ") }),
    ...links.map(({ colour, points }) => svg("polyline", { class: `link ${colour}`, points: points.join(" ") })),
    ...spots.map((spot) => shapeOf(spot, isRound, spot.colour ? `square own ${spot.colour}` : "square")),
    ...slides.map(slideOf),
    ...spots.map((spot) => labelOf(spot, isRound)),
  ];
}

/** @param {Pawn} pawn */
export function pawnOf({ colour, spot, at, radius, marks }) {
  const tokens = marks.flatMap((mark) => {
    if (!TOKENS[mark]) return [svg("circle", { class: "shield", r: radius + 0.1 })];
    const [sign, across, down] = TOKENS[mark];
    const disc = svg("circle", { class: mark, cx: across * radius, cy: down * radius, r: 0.19 });
    return [disc, text(sign, [across * radius, down * radius], 0.24, "token")];
  });
  const letter = text(colour.charAt(0).toUpperCase(), [0, 0], radius * 1.15, "letter");
  const body = svg("circle", { class: "body", r: radius });
  const drawn = svg("g", { class: `pawn ${colour}`, "data-on": spot }, body, letter, ...tokens);
  drawn.style.transform = translation(at);
  return drawn;
}

/**
 * Draws a pawn's way as an arrow that bows towards the middle of the board, so that it hides no square.
 * @param {Trail} trail
 * @param {Point} middle
 */
export function arrowOf({ way, slide, cause }, [middleX, middleY]) {
  const [[x, y], [endX, endY]] = [way[0], way[way.length - 1]];
  if (cause === "bump") return svg("circle", { class: "hit", cx: x, cy: y, r: 0.52 });
  const [halfX, halfY] = [(x + endX) / 2, (y + endY) / 2];
  const length = Math.hypot(endX - x, endY - y) || 1;
  const [sideX, sideY] = [(y - endY) / length, (endX - x) / length];
  const bow = Math.min(0.9 + length * 0.25, 3) * (sideX * (middleX - halfX) + sideY * (middleY - halfY) < 0 ? -1 : 1);
  /** @type {Point} */
  const bend = [halfX + sideX * bow, halfY + sideY * bow];
  /** @type {(from: Point, distance: number) => Point} */
  const towardsTheBend = ([fromX, fromY], distance) => {
    const share = distance / Math.hypot(bend[0] - fromX, bend[1] - fromY);
    return [fromX + (bend[0] - fromX) * share, fromY + (bend[1] - fromY) * share];
  };
  const curve = `M${towardsTheBend([x, y], 0.4)}Q${bend} ${towardsTheBend([endX, endY], 0.4)}`;
  const rest = slide.length > 0 && svg("path", { class: "line ride", d: `M${endX},${endY}L${slide.join(" ")}` });
  const head = arrowhead(towardsTheBend([endX, endY], 0.08), bend, 0.38);
  return svg("g", { class: cause }, svg("path", { class: "line", d: curve }), rest, head);
}
