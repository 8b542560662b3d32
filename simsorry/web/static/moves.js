/** The list of legal moves, with the advice on them once there is some. Pointing at a move draws it on the board. */

/** @import { Board } from "./board.js" */
/** @import { Advice, Judged, Move } from "./types.js" */

import { capitalised, el, fill, keepingFocus } from "./dom.js";
import { chip, meter, paragraphs } from "./widgets.js";

/**
 * Shows each player's chance of winning.
 * @param {Advice} advice
 */
export function seatChances({ seats, basis, warnings }) {
  const rows = seats.map(({ colour, chance }) =>
    el("li", { class: "row" }, el("span", {}, chip(colour), capitalised(colour)), meter(chance)),
  );
  return [
    el("h3", {}, "Chances of winning"),
    el("ul", { class: "rows seats" }, ...rows),
    ...paragraphs(warnings, "notice"),
    ...paragraphs([basis]),
  ];
}

export class MoveList {
  #verdict = el("div", { class: "verdict", hidden: true });
  #rows = el("ol", { class: "rows moves" });
  #basis = el("div");
  root = el("div", {}, this.#verdict, this.#rows, this.#basis);

  #board;
  #moves;
  /** @type {HTMLElement[]} */
  #items;
  /** @type {number[]} */
  #shown;
  /** @type {Advice | null} */
  #advice = null;
  /** @type {number | null} */
  #pinned = null;

  /**
   * @param {Board} board
   * @param {Move[]} moves
   * @param {(number: number) => void} onChoose
   */
  constructor(board, moves, onChoose) {
    this.#board = board;
    this.#moves = moves;
    this.#shown = [...moves.keys()];
    this.#items = moves.map((_, number) => {
      const [point, away] = [() => this.#point(number), () => this.root.isConnected && this.#point()];
      const pointing = { onpointermove: point, onfocus: point, onpointerleave: away, onblur: away };
      const attributes = { type: "button", class: "row", "data-key": `move ${number}`, ...pointing };
      return el("li", {}, el("button", { ...attributes, onclick: () => onChoose(number) }));
    });
    for (const number of this.#shown) this.#write(number);
    this.#arrange();
  }

  /**
   * Narrows the list to some of the moves.
   * @param {number[]} numbers
   */
  keepOnly(numbers) {
    this.#shown = numbers;
    this.#arrange();
  }

  /**
   * Marks one move as the person's choice, which then stays drawn on the board.
   * @param {number} number
   * @param {HTMLElement} [control] It is shown under that move.
   */
  pin(number, control) {
    this.#pinned = number;
    for (const [each, item] of this.#items.entries()) {
      item.children[0].ariaCurrent = String(each === number);
      item.children[1]?.remove();
    }
    if (control) this.#items[number].append(control);
    this.#point();
  }

  /** @param {Advice} advice */
  advise(advice) {
    this.#advice = advice;
    this.#verdict.hidden = false;
    fill(this.#verdict, el("strong", {}, advice.verdict), advice.reason && el("p", {}, advice.reason));
    fill(this.#basis, ...paragraphs(advice.warnings, "notice"), ...paragraphs([advice.basis]));
    for (const judged of advice.moves) this.#write(judged.number, judged);
    this.#arrange();
  }

  /**
   * @param {number} number
   * @param {Judged} [judged]
   */
  #write(number, judged) {
    const { card, words, landmarks } = this.#moves[number];
    const needsItsCard = card && this.#moves.some((move) => move.card !== card);
    const told = el(
      "span",
      {},
      needsItsCard && el("b", { class: "tag" }, card),
      el("span", { class: "words" }, words),
      landmarks && el("small", {}, landmarks),
      judged?.facts.length ? el("small", {}, judged.facts.join(" · ")) : null,
    );
    const chance = judged && el("span", { class: "chance" }, meter(judged.chance), el("small", {}, judged.behind));
    fill(this.#items[number].children[0], told, chance);
  }

  #arrange() {
    const ranked = this.#advice?.moves.map((judged) => judged.number) ?? this.#shown;
    const items = ranked.filter((number) => this.#shown.includes(number)).map((number) => this.#items[number]);
    if (items.length !== this.#rows.children.length || items.some((item, at) => item !== this.#rows.children[at])) {
      keepingFocus(this.#rows, () => fill(this.#rows, ...items));
    }
    const focused = this.#items.findIndex((item) => item.matches(":focus-within"));
    this.#point(focused < 0 ? undefined : focused);
  }

  /** Draws one move clearly: the given one, or else the one that is pinned, the best, or the only one. */
  #point(number = this.#pinned ?? this.#advice?.moves[0].number ?? (this.#shown.length === 1 ? this.#shown[0] : -1)) {
    const shown = this.#shown.map((each) => this.#moves[each]);
    this.#board.point(shown, this.#shown.includes(number) ? this.#moves[number].trails : []);
  }
}
