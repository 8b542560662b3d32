/** Shows the view that the address names. The page holds no rule and works out no figure: the server does all that. */

/** @import { Address, Offer, View } from "./types.js" */

import { lastLinkTo, readAddress } from "./address.js";
import { Analysis } from "./analysis.js";
import { Design } from "./design.js";
import { byId, capitalised, fill } from "./dom.js";
import { GameView } from "./game.js";
import { Lobby } from "./lobby.js";
import { ReviewView } from "./review.js";
import { keepInTouch } from "./server.js";

/** @type {Record<string, (offer: Offer, address: Address) => View>} */
const VIEWS = {
  analyse: (offer, address) => new Analysis(offer, address),
  play: (offer, address) => {
    if (!address.game) return new Lobby(offer, address);
    return address.review ? new ReviewView(address) : new GameView(address);
  },
  design: (offer, address) => new Design(offer, address),
};

/** @type {View | null} */
let view = null;

/** @param {Offer} offer */
function showView(offer) {
  const [named, address] = readAddress();
  const name = Object.hasOwn(VIEWS, named) ? named : "analyse";
  for (const each of Object.keys(VIEWS)) {
    byId(`to-${each}`).setAttribute("href", lastLinkTo(each));
    byId(`to-${each}`).setAttribute("aria-current", each === name ? "page" : "false");
  }
  document.title = `${capitalised(name)} · simsorry`;
  view?.close();
  view = VIEWS[name](offer, address);
  fill(byId("view"), view.root);
}

// The cookie now has the token, so an address that is copied from here gives nothing away.
history.replaceState(null, "", location.pathname + location.hash);

keepInTouch((offer) => {
  if (view) return view.resume();
  byId("trademarks").textContent = offer.trademarks;
  addEventListener("hashchange", () => showView(offer));
  showView(offer);
});
