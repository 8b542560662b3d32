/** The view Design, in which rules are edited while their board and their figures follow. */

/** @import { Address, Draft, Figures, Message, Offer } from "./types.js" */

import { linkTo, remember, rulesIn } from "./address.js";
import { Board } from "./board.js";
import { announce, el, fill, keepingFocus } from "./dom.js";
import { commandsFor, figuresTable } from "./figures.js";
import { Form } from "./form.js";
import { Channel } from "./server.js";
import { Remarks, button, chooser, labelled } from "./widgets.js";

const PAUSE = 120; // A change waits so many milliseconds for the next, as those of a slider or a word come in bursts.

/**
 * Hands a file that came from the server to the browser's downloads.
 * @param {{ name: string, content: string }} file
 */
function save({ name, content }) {
  const href = URL.createObjectURL(new Blob([Uint8Array.from(atob(content), (byte) => byte.charCodeAt(0))]));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {File} file
 * @returns {Promise<string>}
 */
function inBase64(file) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.readAsDataURL(file);
  });
}

export class Design {
  #board = new Board();
  #channels = { form: new Channel(), design: new Channel(), download: new Channel() };
  #remarks = { start: new Remarks(), design: new Remarks(), download: new Remarks() };
  #start = el("div", { class: "controls" });
  #formBox = el("div");
  #state = el("span", { class: "state" });
  #table = el("div", { class: "figures" });
  #commands = el("div");
  #links = el("div", { class: "controls" });
  #goals = el("input", { type: "text", spellcheck: "false" });
  #paper = "a4";

  #offer;
  #address;
  /** @type {Draft | undefined} */
  #draft;
  /** @type {Form | null} */
  #form = null;
  #timer = 0;

  /**
   * @param {Offer} offer
   * @param {Address} address
   */
  constructor(offer, address) {
    this.#offer = offer;
    this.#address = address;
    const { start, design, download } = this.#remarks;
    const downloads = Object.entries({ rules: "Rules file", brief: "Brief", kit: "Kit to print" }).map(
      ([what, label]) => button(label, () => this.#download(what)),
    );
    const paper = chooser("Paper", ["a4", "letter"], this.#paper, (chosen) => (this.#paper = chosen));
    const results = [
      el("div", { class: "panel results" }, el("h2", {}, "How it plays", this.#state), this.#table, design.root),
      el("div", { class: "drawn" }, this.#board.root, this.#links),
      el(
        "div",
        { class: "panel takeaways" },
        el("h2", {}, "Take it with you"),
        el("div", { class: "controls" }, ...downloads, paper),
        labelled("The brief's goals, on length, fairness, waiting and catching up", this.#goals),
        download.root,
        this.#commands,
      ),
    ];
    const editing = el("div", { class: "panel editing" }, this.#start, start.root, this.#formBox);
    this.root = el("div", { class: "design" }, editing, el("div", { class: "outcome" }, ...results));
    this.#showStart();
    this.resume();
  }

  resume() {
    if (this.#form) return void this.#measure();
    const { rules, draft } = rulesIn(this.#address);
    this.#begin({ rules }, draft);
  }

  close() {
    clearTimeout(this.#timer);
    for (const channel of Object.values(this.#channels)) channel.cancel();
  }

  #showStart() {
    const editions = this.#offer.editions.map((each) => each.name);
    const edition = chooser("Start from", editions, rulesIn(this.#address).rules, (rules) => this.#begin({ rules }));
    const upload = async () => {
      const chosen = file.files?.[0];
      if (chosen) this.#begin({ name: chosen.name, file: await inBase64(chosen) });
      file.value = "";
    };
    const file = el("input", { type: "file", accept: ".toml,.txt", hidden: true, onchange: upload });
    const again = button("Reset", () => this.#begin({ rules: rulesIn(this.#address).rules }), { class: "quiet" });
    keepingFocus(this.#start, () =>
      fill(
        this.#start,
        edition,
        button("Open a rules file", () => file.click()),
        again,
        file,
      ),
    );
  }

  /**
   * Gets the form for an edition or a file. Beginning anew is a step, so the browser's Back gives the old design.
   * @param {object} request
   * @param {Draft} [kept] This draft, from the address, is edited in place of a new one.
   */
  #begin(request, kept) {
    this.#remarks.start.clear();
    this.#channels.form.ask("form", request, (message) => {
      this.#remarks.start.take(message);
      if (!message.form) return;
      const { rules, draft, parts, goals } = message.form;
      const isAStep = Boolean(this.#form);
      this.#draft = { ...draft, ...kept }; // A setting that is newer than a kept draft has the edition's value.
      this.#address = { ...this.#address, rules };
      this.#form = new Form(parts, this.#draft, () => this.#changed());
      this.#goals.value ||= goals.join(", ");
      fill(this.#formBox, this.#form.root);
      this.#showStart();
      this.#remember(isAStep);
      this.#measure();
    });
  }

  #remember(isAStep = false) {
    this.#address = { ...this.#address, draft: JSON.stringify(this.#draft) };
    remember("design", this.#address, isAStep);
  }

  #changed() {
    this.#channels.design.cancel();
    this.#table.classList.add("outdated");
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#remember();
      this.#measure();
    }, PAUSE);
  }

  get #request() {
    return { ...this.#address, draft: this.#draft };
  }

  async #measure() {
    /** @type {{ figures: Figures | null, depth: Figures | null }} */
    const found = { figures: null, depth: null };
    let isAccepted = false;
    this.#remarks.design.clear();
    this.#table.classList.add("outdated");
    this.#setState("measuring");
    const isWhole = await this.#channels.design.ask("design", this.#request, (message) => {
      isAccepted ||= Boolean(message.drawn);
      if (message.drawn) this.#showDrawn(message.drawn);
      if (message.error) this.#setState(isAccepted ? "" : "waiting for the marked field");
      if (message.error && !isAccepted) this.#form?.refuse(message.error);
      else if (message.error || !found.figures) this.#remarks.design.take(message);
      found.figures = message.figures ?? found.figures;
      found.depth = message.depth ?? found.depth;
      if (found.figures && (message.figures || message.depth)) this.#showFigures(found.figures, found.depth);
    });
    if (!isWhole) return;
    this.#setState("");
    announce("The figures are complete.");
  }

  /** @param {string} state */
  #setState(state) {
    this.#state.textContent = state;
    this.#table.ariaBusy = String(state === "measuring" || state === "sharpening");
  }

  /** @param {NonNullable<Message["drawn"]>} drawn */
  #showDrawn({ board, notes, assumed }) {
    const { rules, draft } = this.#address;
    this.#board.draw(board, assumed);
    this.#form?.accept(notes);
    fill(
      this.#links,
      el("a", { class: "button", href: linkTo("play", { rules, draft }) }, "Play these rules"),
      el("a", { class: "button", href: linkTo("analyse", { rules, draft }) }, "Analyse a position"),
    );
  }

  /**
   * @param {Figures} figures
   * @param {Figures | null} depth
   */
  #showFigures(figures, depth) {
    this.#setState("sharpening");
    this.#table.classList.remove("outdated");
    fill(this.#table, ...figuresTable(figures, depth, this.#address.rules));
    keepingFocus(this.#commands, () => fill(this.#commands, ...commandsFor(figures, depth)));
  }

  /** @param {string} what */
  #download(what) {
    const remarks = this.#remarks.download;
    const goals = this.#goals.value.split(",").filter((goal) => goal.trim());
    remarks.clear();
    remarks.take({ notice: `The ${what === "rules" ? "rules file" : what} is being made.` });
    this.#channels.download.ask("download", { ...this.#request, what, goals, paper: this.#paper }, (message) => {
      if (message.error || message.download) remarks.clear();
      remarks.take(message.download ? { notice: `${message.download.name} is in your downloads.` } : message);
      if (message.download) save(message.download);
    });
  }
}
