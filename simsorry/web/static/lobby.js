/** The part of the view Play in which a new game is set up, or a saved one is chosen. */

/** @import { Address, Offer } from "./types.js" */

import { linkTo, remember, rulesIn } from "./address.js";
import { capitalised, el, fill, keepingFocus } from "./dom.js";
import { Channel } from "./server.js";
import { Remarks, button, chip, chooser, labelled, paragraphs, rulesChooser } from "./widgets.js";

export class Lobby {
  #channels = { tables: new Channel(), games: new Channel(), begin: new Channel() };
  #remarks = new Remarks();
  #form = el("div");
  #saved = el("div", { class: "panel" });
  root = el(
    "div",
    { class: "lobby" },
    el("div", { class: "panel" }, el("h2", {}, "A new game"), this.#form, this.#remarks.root),
    this.#saved,
  );

  #offer;
  #address;
  /** @type {string[][]} The colours that play at each size of table. */
  #tables = [];
  #size = 0;
  #isAtATable = false;
  #seats = Array.from({ length: 6 }, (_, seat) => ({ strategy: seat ? "expert" : "", name: "" }));

  /**
   * @param {Offer} offer
   * @param {Address} address
   */
  constructor(offer, address) {
    this.#offer = offer;
    this.#address = address;
    this.resume();
  }

  resume() {
    this.#useRules(this.#address);
    this.#channels.games.ask("games", {}, ({ games }) => {
      const rows = (games ?? []).map(({ game, title, state }) =>
        el("li", {}, el("a", { class: "row", href: linkTo("play", { game }) }, title, el("small", {}, state))),
      );
      const list = rows.length ? [el("ul", { class: "rows moves" }, ...rows)] : paragraphs(["There are none yet."]);
      fill(this.#saved, el("h2", {}, "Saved games"), ...list);
    });
  }

  close() {
    for (const channel of Object.values(this.#channels)) channel.cancel();
  }

  /** @param {Address} address */
  #useRules(address) {
    this.#address = address;
    remember("play", address);
    this.#remarks.clear();
    this.#show();
    this.#channels.tables.ask("offer", { ...address, ...rulesIn(address) }, (message) => {
      this.#remarks.take(message);
      if (!message.tables) return;
      this.#tables = message.tables.seats;
      if (!this.#tables.some((seats) => seats.length === this.#size)) this.#size = message.tables.usual;
      this.#show();
    });
  }

  /**
   * @param {string} colour
   * @param {number} number
   */
  #seatRow(colour, number) {
    const seat = this.#seats[number];
    const strategies = this.#offer.strategies.map((each) => each.name);
    const who = chooser(capitalised(colour), [["", "a person"], ...strategies], seat.strategy, (strategy) => {
      seat.strategy = strategy;
      this.#show();
    });
    const name = el("input", {
      type: "text",
      value: seat.name,
      maxlength: 40,
      oninput: ({ target }) => (seat.name = target.value),
    });
    const about = !this.#isAtATable && this.#offer.strategies.find((each) => each.name === seat.strategy)?.about;
    const more = about
      ? el("p", { class: "note" }, about)
      : labelled(`${capitalised(colour)}'s name, if you like`, name);
    return el("div", { class: "seat" }, chip(colour), !this.#isAtATable && who, more);
  }

  #show() {
    const sizes = this.#tables.map((seats) => String(seats.length));
    const colours = this.#tables.find((seats) => seats.length === this.#size) ?? [];
    /** @type {[string, string][]} */
    const places = [
      ["", "on this screen"],
      ["table", "on a real board, followed here"],
    ];
    const controls = [
      rulesChooser(this.#offer, this.#address, (rules) => this.#useRules({ rules })),
      chooser("Players", sizes, String(this.#size), (size) => {
        this.#size = Number(size);
        this.#show();
      }),
      chooser("Played", places, this.#isAtATable ? "table" : "", (place) => {
        this.#isAtATable = Boolean(place);
        this.#show();
      }),
    ];
    const { position, turn } = this.#address;
    const about =
      !this.#address.draft && this.#offer.editions.find((each) => each.name === rulesIn(this.#address).rules)?.about;
    const notes = [
      about,
      position && `It begins from ${position}, with ${turn} to move. Any cards are dealt anew.`,
    ].flatMap((text) => text || []);
    const begin = button("Begin", () => this.#begin(begin), { class: "main", disabled: !colours.length });
    const rows = colours.map((colour, number) => this.#seatRow(colour, number));
    keepingFocus(this.#form, () =>
      fill(this.#form, el("div", { class: "controls" }, ...controls), ...paragraphs(notes), ...rows, begin),
    );
  }

  /** @param {HTMLButtonElement} pressed */
  async #begin(pressed) {
    const seats = this.#seats.slice(0, this.#size);
    const request = { ...this.#address, ...rulesIn(this.#address), seats, table: this.#isAtATable };
    this.#remarks.clear();
    pressed.disabled = true;
    await this.#channels.begin.ask("new-game", request, (message) => {
      this.#remarks.take(message);
      if (message.begun) location.hash = linkTo("play", { game: message.begun, new: "yes" });
    });
    pressed.disabled = false;
  }
}
