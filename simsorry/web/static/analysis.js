/** The view Analyse, in which a position is set up and its moves are judged. */

/** @import { Address, Message, Move, Offer, Situation, Worths } from "./types.js" */

import { linkTo, remember, rulesIn } from "./address.js";
import { Board } from "./board.js";
import { announce, capitalised, el, fill, keepingFocus } from "./dom.js";
import { MoveList, seatChances } from "./moves.js";
import { Channel } from "./server.js";
import * as widgets from "./widgets.js";

const { button, chooser } = widgets;
const HOW_TO_SET_UP = "Drag the pawns to where they stand, or choose a pawn and then its square.";

export class Analysis {
  #board = new Board();
  #channel = new Channel();
  #remarks = new widgets.Remarks();
  #prompt = el("p", { class: "prompt" }, HOW_TO_SET_UP);
  #table = el("div", { class: "controls" });
  #text = el("input", { type: "text", spellcheck: "false", autocapitalize: "off" });
  #mover = el("div");
  #answer = el("section", { class: "answer", "aria-label": "Advice" });
  #worths = el("section", { "aria-label": "What each card or roll is worth" });
  #more = el("div");

  #offer;
  #address;
  /** @type {Situation | null} */
  #situation = null;
  /** @type {MoveList | null} */
  #list = null;

  /**
   * @param {Offer} offer
   * @param {Address} address
   */
  constructor(offer, address) {
    this.#offer = offer;
    this.#address = address;
    this.#text.value = address.position ?? "";
    this.#text.addEventListener("change", () => this.#change({ position: this.#text.value }));
    const text = widgets.labelled("Position, to copy or paste", this.#text);
    const left = el("div", { class: "beside" }, this.#board.root, this.#prompt, text);
    const parts = [this.#table, this.#mover, this.#remarks.root, this.#answer, this.#worths, this.#more];
    this.root = el("div", { class: "two-columns" }, left, el("div", { class: "panel" }, ...parts));
    this.#showControls();
    this.resume();
  }

  resume() {
    this.#change({});
  }

  close() {
    this.#channel.cancel();
  }

  /**
   * Asks for the analysis after a change. The address takes the change only once the server has accepted it.
   * @param {Address} changes
   * @param {object} edit It names a pawn, and the spot or the token that it gets.
   */
  async #change(changes, edit = {}) {
    const address = { ...this.#address, ...changes };
    const request = { ...address, ...rulesIn(address), held: address.held ? address.held.split("\n") : [], ...edit };
    const isAStep = Object.keys({ ...changes, ...edit }).length > 0;
    let verdict = "";
    this.#remarks.clear();
    this.#answer.ariaBusy = "true";
    const isWhole = await this.#channel.ask("analyse", request, (message) => {
      if (message.situation) {
        const { position, turn } = message.situation;
        this.#address = { ...address, position, turn, players: "" };
        remember("analyse", this.#address, isAStep);
        this.#showSituation(message.situation);
      }
      if (message.error) {
        this.#answer.ariaBusy = "false";
        this.#text.ariaInvalid = String(this.#text.value !== this.#situation?.position);
        this.#showControls();
        this.#hold(null);
      }
      verdict = message.advice?.verdict ?? verdict;
      this.#showAnswer(message);
    });
    if (!isWhole) return;
    this.#answer.ariaBusy = "false";
    if (verdict) announce(verdict);
  }

  /** @param {Situation} situation */
  #showSituation(situation) {
    this.#situation = situation;
    this.#list = null;
    this.#text.value = situation.position;
    this.#text.ariaInvalid = "false";
    this.#board.draw(situation.board, situation.notes);
    this.#board.place(situation.pawns);
    this.#board.point([]);
    this.#hold(null);
    this.#showControls();
    for (const part of [this.#answer, this.#worths, this.#more]) fill(part);
  }

  /**
   * Takes up the pawn on a spot, so that the next spot is where it goes. With null, no pawn is held.
   * @param {string | null} from
   */
  #hold(from) {
    if (!this.#situation) return;
    const { pawns, board, tokens } = this.#situation;
    const pawn = pawns.findIndex((each) => each.spot === from);
    const onCancel = () => this.#hold(null);
    if (!from || pawn < 0) {
      const onPick = (/** @type {string} */ spot) => this.#hold(spot);
      this.#board.allow({ spots: pawns.map((each) => each.spot), chosen: [], isLit: false, onPick, onCancel });
      return fill(this.#prompt, HOW_TO_SET_UP);
    }
    const onPick = (/** @type {string} */ spot) => {
      if (spot === from) return onCancel();
      announce(`The ${pawns[pawn].colour} pawn goes to ${this.#board.nameOf(spot)}.`);
      this.#change({}, { pawn, spot });
    };
    this.#board.allow({ spots: board.spots.map((spot) => spot.id), chosen: [from], isLit: false, onPick, onCancel });
    const giving = tokens.map((token) =>
      button(`Give or take the ${token}`, () => this.#change({}, { pawn, token }), { class: "quiet" }),
    );
    fill(this.#prompt, `Choose where this ${pawns[pawn].colour} pawn stands.`, ...giving);
    announce(this.#prompt.firstChild?.textContent ?? "");
  }

  /** @param {string[]} held */
  #give(held) {
    const withoutBonus = this.#situation?.has_two_dice && { step: "" };
    this.#change({ held: held.join("\n"), ...withoutBonus }); // A card's name may have a comma, but no line break.
  }

  /** @param {string} name */
  #pickCard(name) {
    const { held, most_held: most, has_two_dice: hasTwoDice } = /** @type {Situation} */ (this.#situation);
    if (held.length < most) this.#give([...held, name]);
    else if (hasTwoDice) this.#give([name]);
    else this.#give(held.includes(name) ? held.filter((each) => each !== name) : [...held.slice(1), name]);
  }

  #showControls() {
    const [now, anew] = [this.#situation, { position: "", turn: "", held: "", step: "" }];
    const rules = widgets.rulesChooser(this.#offer, this.#address, (name) =>
      this.#change({ ...anew, rules: name, draft: "", judge: "" }),
    );
    const size = String(now?.seats.length ?? "");
    const players =
      now && chooser("Players", now.sizes.map(String), size, (players) => this.#change({ ...anew, players }));
    const clear = button("Clear the board", () => this.#change({ ...anew, players: size }));
    keepingFocus(this.#table, () => fill(this.#table, rules, players, clear));
    if (now) keepingFocus(this.#mover, () => fill(this.#mover, ...this.#moverControls(now)));
  }

  /** @param {Situation} now */
  #moverControls(now) {
    const turns = now.seats.map((colour) => {
      const attributes = { "data-key": colour, "aria-pressed": String(colour === now.turn) };
      const onclick = () => this.#change({ turn: colour });
      return el("button", { type: "button", onclick, ...attributes }, widgets.chip(colour), capitalised(colour));
    });
    const cards = widgets.cardButtons(now.cards, now.held, (name) => this.#pickCard(name));
    if (now.held.length) cards.append(button("None", () => this.#give([]), { class: "quiet" }));
    /** @type {[string, string][]} */
    const steps = [
      ["", `the ${now.noun} itself`],
      ...now.steps.map((step) => /** @type {[string, string]} */ ([step, step.replace("_", " ")])),
    ];
    const hand = now.has_two_dice ? "Both dice, or the one that is left" : `Hand, of up to ${now.most_held}`;
    const legend = now.most_held > 1 ? hand : capitalised(now.noun);
    const onStep = (/** @type {string} */ step) => this.#change({ step, ...(now.has_two_dice && { held: "" }) });
    return [
      el("fieldset", {}, el("legend", {}, "Whose turn"), el("div", { class: "controls" }, ...turns)),
      el("fieldset", {}, el("legend", {}, legend), cards),
      now.steps.length > 0 && chooser("Step", steps, this.#address.step ?? "", onStep),
    ];
  }

  /** @param {Message} message */
  #showAnswer(message) {
    const { moves, advice, worths, command } = message;
    this.#remarks.take(message);
    if (moves?.length) this.#showMoves(moves);
    if (advice && this.#list) this.#list.advise(advice);
    else if (advice) fill(this.#answer, ...seatChances(advice));
    if (worths) this.#showWorths(worths);
    if (command) keepingFocus(this.#more, () => this.#showMore(command));
  }

  /** @param {Move[]} moves */
  #showMoves(moves) {
    const list = new MoveList(this.#board, moves, (number) => {
      const { next } = moves[number];
      const make = () => {
        this.#board.root.scrollIntoView({ block: "nearest" });
        this.#change({ ...next });
      };
      list.pin(number, next && button("Make this move", make, { class: "button" }));
    });
    this.#list = list;
    fill(this.#answer, el("h2", {}, this.#situation?.heading), list.root);
  }

  /** @param {Worths} worths */
  #showWorths({ rows, basis }) {
    const items = rows.map(({ name, cards, label, chance, worth }) => {
      const attributes = { type: "button", class: "row", "data-key": name, onclick: () => this.#give(cards) };
      const figures = el("span", { class: "chance" }, widgets.meter(chance));
      return el("li", {}, el("button", attributes, el("span", {}, el("b", { class: "tag" }, label), worth), figures));
    });
    const heading = el("h3", {}, `What each ${this.#situation?.noun} would be worth to ${this.#situation?.turn}`);
    const parts = [heading, el("ul", { class: "rows moves" }, ...items), ...widgets.paragraphs([basis])];
    keepingFocus(this.#worths, () => fill(this.#worths, ...parts));
  }

  /** @param {string} command */
  #showMore(command) {
    const { rules, draft, position, turn, judge = "" } = this.#address;
    const onJudge = (/** @type {string} */ name) => this.#change({ judge: name });
    const playOn = el(
      "a",
      { class: "button", href: linkTo("play", { rules, draft, position, turn }) },
      "Play from here",
    );
    fill(
      this.#more,
      el("div", { class: "controls" }, chooser("Played out by", this.#offer.judges, judge, onJudge), playOn),
      widgets.commandBox("This command gives the same chances.", command),
    );
  }
}
