/**
 * Lets a person choose a move on the board. The server lists the clicks that make up each move, so this only narrows
 * the moves down to those that begin with the clicks so far.
 */

/** @import { Board } from "./board.js" */
/** @import { Choice } from "./types.js" */

import { announce, el, fill } from "./dom.js";
import { MoveList } from "./moves.js";
import { button, cardFace, chip } from "./widgets.js";

export class Picker {
  #prompt = el("p", { class: "prompt" });
  /** @type {string[]} */
  #clicks = [];
  #board;
  #choice;
  #onChoose;

  /**
   * @param {Board} board
   * @param {Choice} choice
   * @param {(number: number) => void} onChoose
   */
  constructor(board, choice, onChoose) {
    this.#board = board;
    this.#choice = choice;
    this.#onChoose = onChoose;
    this.list = new MoveList(board, choice.moves, onChoose);
    const heading = el("h2", { tabindex: -1 }, chip(choice.colour), choice.heading);
    const cards = el("div", { class: "cards" }, ...choice.cards.map(cardFace));
    this.root = el(
      "div",
      { class: "choice" },
      el("div", { class: "stage" }, heading, cards),
      this.#prompt,
      this.list.root,
    );
    this.#show([]);
  }

  /** Leaves the moves on view, and takes no more clicks on the board. */
  finish() {
    this.#show([]);
    this.#board.allow(null);
    fill(this.#prompt);
  }

  /**
   * Gives each series of clicks that begins with these, with the number of its move.
   * @param {string[]} clicks
   */
  #beginningWith(clicks) {
    return this.#choice.moves
      .flatMap((move, number) => move.clicks.map((series, order) => ({ number, series, order })))
      .filter(({ series }) => clicks.every((spot, at) => series[at] === spot));
  }

  /** @param {string} spot */
  #pick(spot) {
    // A click that does not go on from the last begins again: first at the pawn, and else at the whole move.
    const kept = this.#clicks.slice(0, this.#clicks.length - (this.#clicks.length % 2));
    const tries = spot === this.#clicks.at(-1) ? [kept] : [this.#clicks, kept, []].map((each) => [...each, spot]);
    const clicks = tries.find((each) => this.#beginningWith(each).length) ?? [];
    const open = this.#beginningWith(clicks);
    const whole = open.filter(({ series }) => series.length === clicks.length);
    // Where both orders of a split are moves of their own, the order of the clicks decides.
    const inOrder = whole.length === open.length && whole.some(({ order }) => !order);
    const [number, ...others] = new Set(open.filter(({ order }) => !inOrder || !order).map((each) => each.number));
    if (clicks.length && !others.length && (clicks.length > 1 || whole.length)) return this.#onChoose(number);
    this.#show(clicks);
    announce(this.#prompt.firstChild?.textContent ?? "");
  }

  /** @param {string[]} clicks */
  #show(clicks) {
    const open = this.#beginningWith(clicks);
    const spots = [...new Set(open.flatMap(({ series }) => series.slice(clicks.length, clicks.length + 1)))];
    this.#clicks = clicks;
    this.list.keepOnly([...(clicks.length ? new Set(open.map(({ number }) => number)) : this.#choice.moves.keys())]);
    const onCancel = () => this.#show([]);
    this.#board.allow({ spots, chosen: clicks, isLit: true, onPick: (spot) => this.#pick(spot), onCancel });
    const next = clicks.length % 2 ? "where it goes" : clicks.length ? "the other pawn" : "a pawn on the board";
    const prompt = spots.length ? `Choose ${next}, or a move from the list.` : "Choose a move from the list.";
    fill(this.#prompt, prompt, clicks.length > 0 && button("Begin again", onCancel, { class: "quiet" }));
  }
}
