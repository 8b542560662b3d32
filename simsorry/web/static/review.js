/** The part of the view Play in which a game is reviewed, and its worst mistakes are tried again. */

/** @import { Address, Mistake, Review } from "./types.js" */

import { linkTo, remember } from "./address.js";
import { Board } from "./board.js";
import { announce, el, fill, keepingFocus } from "./dom.js";
import { graphOf } from "./graph.js";
import { Picker } from "./picking.js";
import { Channel } from "./server.js";
import { Remarks, button, chip, commandBox, paragraphs } from "./widgets.js";

export class ReviewView {
  #board = new Board();
  #channels = { board: new Channel(), review: new Channel() };
  #remarks = new Remarks();
  #progress = el("p", { class: "prompt" });
  #review = el("div");
  #retry = el("section", { class: "now", "aria-label": "A mistake, tried again", hidden: true });
  #address;

  /** @param {Address} address */
  constructor(address) {
    this.#address = address;
    remember("play", address);
    const links = [
      el("a", { class: "button", href: linkTo("play", { game: address.game }) }, "Back to the game"),
      el("a", { class: "button", href: linkTo("play") }, "Other games"),
    ];
    const parts = [this.#retry, el("h2", {}, "How the game went"), this.#remarks.root, this.#progress, this.#review];
    const panel = el("div", { class: "panel" }, ...parts, el("div", { class: "controls" }, ...links));
    this.root = el("div", { class: "two-columns" }, el("div", { class: "beside" }, this.#board.root), panel);
    this.resume();
  }

  async resume() {
    this.#remarks.clear();
    this.#retry.hidden = true;
    this.#channels.board.ask("game", { game: this.#address.game }, ({ game }) => {
      if (!game) return;
      this.#board.draw(game.board);
      this.#board.place(game.pawns);
    });
    this.#review.ariaBusy = "true";
    const isWhole = await this.#channels.review.ask("review", this.#address, (message) => {
      const { progress, review, command = "" } = message;
      this.#remarks.take(message);
      if (progress) {
        const bar = el("progress", { value: progress.share, "aria-label": progress.label });
        fill(this.#progress, `${this.#review.firstChild ? "A closer look is under way. " : ""}${progress.label}`, bar);
      }
      if (review) keepingFocus(this.#review, () => this.#showReview(review, command));
    });
    this.#review.ariaBusy = "false";
    fill(this.#progress);
    if (isWhole) announce("The review is complete.");
  }

  close() {
    for (const channel of Object.values(this.#channels)) channel.cancel();
  }

  /**
   * @param {Review} review
   * @param {string} command
   */
  #showReview(review, command) {
    const mistakes = review.mistakes.map((mistake) => {
      const attributes = { type: "button", class: "row", "data-key": mistake.move, onclick: () => this.#open(mistake) };
      const words = el("span", {}, chip(mistake.colour), mistake.title, el("small", {}, mistake.cost));
      return el("li", {}, el("button", attributes, words, el("span", { class: "go" }, "Try again")));
    });
    const none = el("p", {}, "No move is shown to be a mistake; any other loss is too close to call.");
    fill(
      this.#review,
      graphOf(review, (move) => this.#showMove(review.moves[move])),
      el("h3", {}, "The worst mistakes"),
      mistakes.length ? el("ol", { class: "rows moves mistakes" }, ...mistakes) : none,
      el("h3", {}, "Skill and luck"),
      ...review.lines.map(({ colour, verdict }) => el("p", {}, chip(colour), verdict)),
      ...paragraphs([review.basis]),
      commandBox("This command gives the same review.", command),
    );
  }

  /** @param {Review["moves"][number]} move */
  #showMove({ pawns, trails }) {
    this.#channels.board.cancel();
    this.#retry.hidden = true;
    this.#board.allow(null);
    this.#board.place(pawns);
    this.#board.point([], trails);
  }

  /**
   * Puts the position before a mistake on the board. What was played, and what is best, stay hidden until a choice.
   * @param {Mistake} mistake
   */
  #open(mistake) {
    const request = { ...this.#address, games: "", move: mistake.move };
    this.#channels.board.ask("moment", request, (message) => {
      this.#remarks.take(message);
      if (!message.moment) return;
      const { pawns, choice } = message.moment;
      const foot = el("div");
      const reveal = (/** @type {number | null} */ number) => {
        picker.finish();
        if (number !== null) picker.list.pin(number);
        const now = number === null ? "" : `You have now chosen: ${choice.moves[number].words}. `;
        fill(foot, el("p", {}, `${now}In the game it was: ${mistake.played}.`));
        let verdict = "";
        this.#channels.board
          .ask("hint", request, ({ advice }) => {
            verdict = advice?.verdict ?? verdict;
            if (advice) picker.list.advise(advice);
          })
          .then((isWhole) => isWhole && announce(verdict));
      };
      this.#board.place(pawns);
      const picker = new Picker(this.#board, choice, reveal);
      fill(
        foot,
        button("Show the answer", () => reveal(null), { class: "quiet" }),
      );
      fill(this.#retry, ...paragraphs([`${mistake.title}. Can you find a better move?`]), picker.root, foot);
      this.#retry.hidden = false;
      this.#retry.querySelector("h2")?.focus();
    });
  }
}
