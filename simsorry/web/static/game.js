/** The part of the view Play in which a game is played, or one on a real board is followed. */

/** @import { Address, Choice, Game, Played, Wanted } from "./types.js" */

import { linkTo, remember } from "./address.js";
import { Board } from "./board.js";
import { announce, capitalised, el, fill, keepingFocus } from "./dom.js";
import { seatChances } from "./moves.js";
import { Picker } from "./picking.js";
import { Channel } from "./server.js";
import { Remarks, button, cardButtons, cardFace, chip, chooser, folded, paragraphs } from "./widgets.js";

/** @type {Record<string, number>} Each move stays on view for so many milliseconds. */
const SPEEDS = { slow: 2400, steady: 1400, quick: 600, "at once": 0 };

export class GameView {
  #board = new Board();
  #channels = { game: new Channel(), hint: new Channel() };
  #remarks = new Remarks();
  #seats = el("ul", { class: "players" });
  #now = el("section", { class: "now", "aria-label": "The turn" });
  #chances = el("div", { class: "hint" });
  // The actions stand above the moves, so that a hint never pushes a move under the pointer.
  #actions = el("div", { class: "controls actions" });
  #log = el("ol", { class: "log", reversed: true });
  #about = el("div");

  #name;
  /** @type {Game | null} */
  #game = null;
  /** @type {Picker | null} */
  #picker = null;
  #speed = localStorage.getItem("speed") ?? "steady";
  /** @type {(() => void) | null} While moves are being shown, this skips the rest of them. */
  #skip = null;
  #lastToLook = ""; // With hidden hands, this colour's player is the one at the screen.

  /** @param {Address} address */
  constructor(address) {
    this.#name = address.game;
    remember("play", { game: address.game });
    const log = folded("The last moves", this.#log);
    log.open = true;
    const parts = [this.#seats, this.#actions, this.#remarks.root, this.#chances, this.#now, log, this.#about];
    const left = el("div", { class: "beside" }, this.#board.root);
    this.root = el("div", { class: "two-columns" }, left, el("div", { class: "panel" }, ...parts));
    this.#showActions();
    this.#send(address.new ? { moves_seen: 0 } : {});
  }

  resume() {
    this.#send({});
  }

  close() {
    for (const channel of Object.values(this.#channels)) channel.cancel();
    this.#game = null;
    this.#skip?.();
  }

  /**
   * Sends an entry, such as a move, or with none only asks how the game stands.
   * @param {object} entry
   */
  async #send(entry) {
    const before = this.#game;
    const request = { game: this.#name, version: before?.version, moves_seen: before?.moves_made, ...entry };
    const hadFocus = this.root.contains(document.activeElement);
    const wasOnTheBoard = this.#board.root.contains(document.activeElement);
    this.#channels.hint.cancel();
    this.#remarks.clear();
    this.#board.allow(null);
    this.#now.inert = true; // A second click would otherwise be taken for the next choice.
    await this.#channels.game.ask("game", request, (message) => {
      this.#remarks.take(message);
      this.#game = message.game ?? this.#game;
    });
    this.#now.inert = false;
    const game = this.#game;
    if (game && game !== before) await this.#showPlayed(game);
    if (!game || game !== this.#game) return;
    this.#showGame(game);
    const next =
      (wasOnTheBoard && this.#board.root.querySelector(".open[tabindex='0']")) || this.#now.querySelector("h2");
    const isLost = wasOnTheBoard || document.activeElement === document.body;
    if (hadFocus && isLost) /** @type {HTMLElement | null} */ (next)?.focus({ preventScroll: true });
  }

  /**
   * Plays the moves that have been made since the last entry on the board, one after another.
   * @param {Game} game
   */
  async #showPlayed(game) {
    let isSkipped = false;
    this.#skip?.();
    this.#board.draw(game.board, game.notes);
    fill(this.#chances);
    for (const [at, played] of game.played.entries()) {
      announce(played.told);
      const time = isSkipped ? 0 : SPEEDS[this.#speed] * (played.trails.length ? 1 : 0.6);
      if (!time) continue;
      const skipped = new Promise((resolve) => (this.#skip = () => resolve(true)));
      this.#showSeats(game, played.colour);
      this.#showLog(game.log.slice(0, game.log.length - game.played.length + at));
      this.#showActions();
      keepingFocus(this.#now, () => fill(this.#now, ...this.#stageOf(played)));
      this.#board.animate(played, time * 0.65);
      isSkipped = await Promise.race([skipped, new Promise((resolve) => setTimeout(resolve, time, false))]);
    }
    this.#skip = null;
  }

  /** @param {Played} played */
  #stageOf({ colour, told, card, landmarks }) {
    return [
      el("div", { class: "stage" }, el("h2", {}, chip(colour), told), card && cardFace(card)),
      ...paragraphs(landmarks ? [landmarks] : []),
      button("Skip ahead", () => this.#skip?.(), { class: "quiet" }),
    ];
  }

  /** @param {Game} game */
  #showGame(game) {
    const { choice, wanted, ending } = game;
    this.#picker = null;
    this.#board.place(game.pawns);
    this.#board.point([]);
    this.#showSeats(game, (choice ?? wanted)?.colour);
    this.#showLog(game.log);
    fill(this.#about, ...paragraphs([`${game.title}. It is saved after every move, in ${game.folder}.`]));
    if (choice) this.#showChoice(choice, game.hides_hands);
    else if (wanted) this.#showWanted(wanted, []);
    else {
      const href = linkTo("play", { game: this.#name, review: "yes" });
      fill(this.#now, el("h2", { tabindex: -1 }, ending), el("a", { class: "button main", href }, "Review the game"));
    }
    this.#showActions();
    announce(this.#now.querySelector("h2")?.lastChild?.textContent ?? "");
  }

  /**
   * @param {Choice} choice
   * @param {boolean} hidesHands
   */
  #showChoice(choice, hidesHands) {
    if (hidesHands && this.#lastToLook !== choice.colour) {
      const look = () => {
        this.#lastToLook = choice.colour;
        this.#showChoice(choice, false);
        this.#showActions();
        this.#now.querySelector("h2")?.focus();
      };
      const heading = el("h2", { tabindex: -1 }, chip(choice.colour), `Pass the screen to ${choice.colour}.`);
      return fill(this.#now, heading, button("Show my hand", look, { class: "main" }));
    }
    this.#picker = new Picker(this.#board, choice, (move) => this.#send({ entry: "move", move }));
    fill(this.#now, this.#picker.root);
  }

  /**
   * Asks what was drawn on the real board.
   * @param {Wanted} wanted
   * @param {string[]} held These cards of a hand have been chosen so far.
   */
  #showWanted(wanted, held) {
    const tell = (/** @type {string[]} */ cards) => this.#send({ entry: "cards", cards });
    const isComplete = wanted.most_held === 1 || (wanted.has_two_dice && held.length === 1);
    const onPick = (/** @type {string} */ name) =>
      isComplete ? tell([...held, name]) : this.#showWanted(wanted, [...held, name].slice(-wanted.most_held));
    const more = [
      held.length > 0 && !wanted.has_two_dice && button("That is all", () => tell(held), { class: "main" }),
      held.length > 0 && button("Begin again", () => this.#showWanted(wanted, [])),
      wanted.may_stop && button("They ended the turn", () => tell([])),
      wanted.may_shuffle && button("We shuffled early", () => this.#send({ entry: "shuffle" }), { class: "quiet" }),
    ];
    const heading = el("h2", { tabindex: -1 }, chip(wanted.colour), wanted.heading);
    const parts = [heading, cardButtons(wanted.cards, held, onPick), el("div", { class: "controls" }, ...more)];
    keepingFocus(this.#now, () => fill(this.#now, ...parts));
  }

  /**
   * @param {Game} game
   * @param {string | undefined} mover
   */
  #showSeats(game, mover) {
    const items = game.seats.map(({ colour, name, standing }) => {
      const words = el(
        "span",
        {},
        `${capitalised(colour)}: ${name}`,
        el("small", {}, this.#skip ? "\u00a0" : standing),
      );
      return el("li", { "aria-current": String(colour === mover) }, chip(colour), words);
    });
    fill(this.#seats, ...items);
  }

  /** @param {Game["log"]} log */
  #showLog(log) {
    fill(this.#log, ...log.map(({ colour, told }) => el("li", {}, chip(colour), told)).reverse());
  }

  #showActions() {
    const game = this.#skip ? null : this.#game;
    const speed = chooser("Moves are shown", Object.keys(SPEEDS), this.#speed, (chosen) => {
      this.#speed = chosen;
      localStorage.setItem("speed", chosen);
    });
    const actions = [
      button("Hint", () => this.#hint(), { disabled: !(game && (this.#picker || game.wanted)) }),
      button("Undo", () => this.#send({ entry: "undo" }), { disabled: !game?.can_undo }),
      el("a", { class: "button", href: linkTo("play"), "data-key": "other" }, "Other games"),
    ];
    keepingFocus(this.#actions, () => fill(this.#actions, ...actions, speed));
  }

  async #hint() {
    let verdict = "";
    const isWhole = await this.#channels.hint.ask(
      "hint",
      { game: this.#name, version: this.#game?.version },
      (message) => {
        this.#remarks.take(message);
        if (!message.advice) return;
        verdict = message.advice.verdict;
        if (this.#picker) this.#picker.list.advise(message.advice);
        else fill(this.#chances, ...seatChances(message.advice));
      },
    );
    if (isWhole && verdict) announce(verdict);
  }
}
