/** The board on the page: it shows pawns and moves, and reports what is clicked, dragged or chosen by keyboard. */

/** @import { Move, Pawn, Played, Point, Scene, Spot, Trail } from "./types.js" */

import { el, fill, svg } from "./dom.js";
import { arrowOf, emptyBoard, pawnOf, shapeOf, translation } from "./drawing.js";
import { paragraphs } from "./widgets.js";

const MOST_FAINT_MOVES = 30;
const DRAG_FROM = 0.3; // A press that moves less than so many squares is a click.
/** @type {Record<string, number>} */
const KEY_STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1, PageDown: 5, PageUp: -5 };

/**
 * @typedef {object} Touch What a person may do on the board just now.
 * @property {string[]} spots These can be chosen.
 * @property {string[]} chosen These have been chosen so far.
 * @property {boolean} isLit Whether the spots that can be chosen are marked.
 * @property {(spot: string) => void} onPick It is called for a click on any spot, and at both ends of a drag.
 * @property {() => void} onCancel
 */

export class Board {
  #ground = svg("g", { "aria-hidden": "true" });
  #arrows = svg("g", { "aria-hidden": "true" });
  #pawnLayer = svg("g", { "aria-hidden": "true" });
  #targets = svg("g");
  #picture = svg("svg", { class: "board", role: "group", "aria-label": "The board" });
  #key = el("div");
  root = el("div", { class: "board-box" }, this.#picture, this.#key);

  /** @type {Scene | null} */
  #scene = null;
  /** @type {Pawn[]} */
  #pawns = [];
  /** @type {Map<string, SVGElement>} */
  #targetOf = new Map();
  /** @type {Touch | null} */
  #touch = null;
  /** @type {{ spot: string, from: Point, pawn: SVGElement | null } | null} */
  #press = null;

  constructor() {
    fill(this.#picture, this.#ground, this.#pawnLayer, this.#arrows, this.#targets);
    this.#picture.addEventListener("pointerdown", (event) => this.#pressed(event));
    this.#picture.addEventListener("pointermove", (event) => this.#dragged(event));
    this.#picture.addEventListener("pointerup", (event) => this.#released(event));
    this.#picture.addEventListener("pointercancel", () => this.#putDown());
    // A finger on a pawn drags it, and anywhere else it scrolls the page.
    this.#picture.addEventListener("touchmove", (event) => this.#press && event.preventDefault(), { passive: false });
  }

  /**
   * @param {Scene} scene
   * @param {string[]} notes
   */
  draw(scene, notes = []) {
    fill(this.#key, ...paragraphs([...scene.key, ...notes]));
    if (JSON.stringify(scene) === JSON.stringify(this.#scene)) return;
    this.#scene = scene;
    this.#picture.setAttribute("viewBox", scene.box.join(" "));
    fill(this.#ground, ...emptyBoard(scene));
    this.#targetOf = new Map(scene.spots.map((spot) => [spot.id, this.#target(spot, scene.is_round)]));
    fill(this.#targets, ...this.#targetOf.values());
    this.allow(null);
  }

  /** @param {Pawn[]} pawns */
  place(pawns) {
    this.#pawns = pawns;
    fill(this.#pawnLayer, ...pawns.map(pawnOf));
  }

  /**
   * Draws some moves faintly, and the trails of one clearly.
   * @param {Move[]} faint
   * @param {Trail[]} clear
   */
  point(faint, clear = []) {
    const [left, top, width, height] = this.#scene?.box ?? [0, 0, 0, 0];
    const arrow = (/** @type {Trail} */ trail) => arrowOf(trail, [left + width / 2, top + height / 2]);
    const trails = faint.slice(0, MOST_FAINT_MOVES).flatMap((move) => move.trails);
    fill(
      this.#arrows,
      svg("g", { class: "arrows faint" }, ...trails.filter((trail) => trail.cause === "card").map(arrow)),
      svg("g", { class: "arrows" }, ...clear.map(arrow)),
    );
  }

  /**
   * Shows a move being made, over so many milliseconds. Each pawn follows its trails, and a bumped one goes last.
   * @param {Played} played
   * @param {number} duration
   */
  animate({ before, after, trails }, duration) {
    this.place(after);
    this.point([], trails);
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    for (const [number, { colour, spot, at }] of before.entries()) {
      if (spot === after[number].spot) continue;
      const own = trails.find((trail) => trail.colour === colour && trail.start === spot);
      const way = [at, ...(own && own.cause === "card" ? [...own.way, ...own.slide].slice(1) : []), after[number].at];
      const share = own?.cause === "card" ? 0.7 : 0.3;
      const timing = { duration: duration * share, delay: share < 0.5 ? duration * 0.7 : 0 };
      const frames = way.map((point) => ({ transform: translation(point) }));
      this.#pawnLayer.children[number].animate(frames, { ...timing, fill: "backwards", easing: "ease-in-out" });
    }
  }

  /**
   * Says what a person may now do on the board. It is one stop for the Tab key, within which the arrow keys move.
   * @param {Touch | null} touch
   */
  allow(touch) {
    const focused = [...this.#targetOf].find(([, target]) => target === document.activeElement)?.[0];
    const spots = new Set(touch?.spots);
    const stop = [focused, touch?.chosen.at(-1), ...spots].find((id) => id && spots.has(id));
    this.#touch = touch;
    for (const spot of this.#scene?.spots ?? []) {
      const target = /** @type {SVGElement} */ (this.#targetOf.get(spot.id));
      target.classList.toggle("open", spots.has(spot.id));
      target.classList.toggle("lit", spots.has(spot.id) && Boolean(touch?.isLit));
      target.classList.toggle("chosen", Boolean(touch?.chosen.includes(spot.id)));
      target.setAttribute("aria-hidden", String(!spots.has(spot.id)));
      target.setAttribute("aria-label", this.nameOf(spot.id));
      target.setAttribute("tabindex", spot.id === stop ? "0" : "-1");
    }
    if (focused && stop) this.#targetOf.get(stop)?.focus({ preventScroll: true });
  }

  /** @param {string} id */
  nameOf(id) {
    const name = this.#scene?.spots.find((spot) => spot.id === id)?.name ?? id;
    const here = this.#pawns.filter((pawn) => pawn.spot === id);
    if (here.length === 0) return name;
    const marks = here[0].marks.map((mark) => ` with the ${mark}`).join("");
    return `${here.length > 1 ? `${here.length} ` : ""}${here[0].colour} pawn${here.length > 1 ? "s" : ""}${marks} on ${name}`;
  }

  /**
   * @param {Spot} spot
   * @param {boolean} isRound
   */
  #target(spot, isRound) {
    const target = shapeOf(spot, isRound, "target");
    target.setAttribute("role", "button");
    target.dataset.spot = spot.id;
    target.addEventListener("click", () => this.#touch?.onPick(spot.id));
    target.addEventListener("keydown", (event) => this.#typed(/** @type {KeyboardEvent} */ (event), spot.id));
    return target;
  }

  /**
   * @param {KeyboardEvent} event
   * @param {string} spot
   */
  #typed(event, spot) {
    const open = [...this.#targetOf.keys()].filter((id) => this.#touch?.spots.includes(id));
    if (event.key in KEY_STEPS) {
      const next = this.#targetOf.get(open.at((open.indexOf(spot) + KEY_STEPS[event.key]) % open.length) ?? spot);
      next?.focus();
      this.allow(this.#touch);
    } else if (event.key === "Enter" || event.key === " ") this.#touch?.onPick(spot);
    else if (event.key === "Escape") this.#touch?.onCancel();
    else return;
    event.preventDefault();
  }

  /**
   * @param {PointerEvent} event
   * @returns {Point}
   */
  #pointOf(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(
      this.#picture.getScreenCTM()?.inverse(),
    );
    return [x, y];
  }

  /** @param {PointerEvent} event */
  #pressed(event) {
    const spot = (event.target instanceof SVGElement && event.target.dataset.spot) || "";
    const canBeDragged = this.#touch?.spots.includes(spot) && this.#pawns.some((pawn) => pawn.spot === spot);
    this.#press = canBeDragged ? { spot, from: this.#pointOf(event), pawn: null } : null;
  }

  /** @param {PointerEvent} event */
  #dragged(event) {
    const [press, [x, y]] = [this.#press, this.#pointOf(event)];
    if (!press || (!press.pawn && Math.hypot(x - press.from[0], y - press.from[1]) < DRAG_FROM)) return;
    if (!press.pawn) {
      if (this.#touch && this.#touch.chosen.length % 2) this.#touch.onCancel(); // Another pawn was waiting to be put.
      this.#touch?.onPick(press.spot);
      this.#picture.setPointerCapture(event.pointerId);
      press.pawn = this.#pawnLayer.querySelector(`[data-on="${press.spot}"]`);
      press.pawn?.classList.add("lifted");
    }
    if (press.pawn) press.pawn.style.transform = translation([x, y]);
  }

  /** @param {PointerEvent} event */
  #released(event) {
    const [press, [x, y]] = [this.#press, this.#pointOf(event)];
    const gap = (/** @type {Spot} */ spot) => Math.hypot(spot.at[0] - x, spot.at[1] - y) - (spot.radius || 0.5);
    const [nearest] = (this.#scene?.spots ?? []).toSorted((one, other) => gap(one) - gap(other));
    this.#putDown();
    if (!press?.pawn) return;
    if (gap(nearest) >= 0.6) this.#touch?.onCancel();
    else if (nearest.id !== press.spot) this.#touch?.onPick(nearest.id);
  }

  #putDown() {
    if (this.#press?.pawn) this.place(this.#pawns);
    this.#press = null;
  }
}
