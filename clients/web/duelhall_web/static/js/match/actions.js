// The buttons with which a player asks for a hint, offers or answers a draw, resigns or aborts.

import { Refusal } from "../api.js";
import { askToConfirm, button, PRIMARY } from "../controls.js";
import { fill, h, icon } from "../dom.js";
import { listText, ordinal } from "../format.js";
import { socket } from "../socket.js";
import { clearToast, toast } from "../toast.js";
import { MATCH_ICONS } from "./icons.js";
import { playSound } from "./sounds.js";

/** Say what resigning now would do. @param {State} state */
function resignationText({ players, out = [] }) {
  const playing = players.length - out.length;
  if (players.length === 1) return "This ends the sandbox.";
  if (players.length === 2) return "The match counts as a loss.";
  const others = playing > 2 ? "the others play on" : "the match ends";
  return `You take ${ordinal(playing)} place, and ${others}.`;
}

/** @param {State} state */
function drawOfferText({ players, draw_offers = [] }) {
  const names = listText(draw_offers.map((seat) => players[seat]));
  return `${names} ${draw_offers.length > 1 ? "offer" : "offers"} a draw.`;
}

export class PlayerActions {
  element = h("div", { class: "actions" });
  /** Shows a standing draw offer. A spectator sees it too. */
  offer = h("div", { class: "draw-offer", role: "status" });
  #feed;
  #hint;
  #ended;
  #hintButton;
  #drawButton = button([icon(MATCH_ICONS.draw), "Draw"], () => this.#offerDraw(), {
    "aria-label": "Offer a draw",
  });
  #resignButton = button([icon(MATCH_ICONS.flag), "Resign"], () => this.#resign(), {
    "data-action": "resign",
  });
  #abortButton = button([icon(MATCH_ICONS.abort), "Abort"], () => this.#abort(), {
    title: "End the match without a result",
  });
  /** The seats whose offers are drawn. @type {number[]} */
  #offers = [];
  #hasWithdrawn = false;
  #isAbortRefused = false;

  /**
   * @param {import("./feed.js").MatchFeed} feed
   * @param {import("./hint.js").Hint} hint
   * @param {AbortSignal} ended Aborts when the viewer has nothing left to resign.
   */
  constructor(feed, hint, ended) {
    this.#feed = feed;
    this.#hint = hint;
    this.#ended = ended;
    this.#hintButton = button([icon(MATCH_ICONS.hint), "Hint"], () => hint.ask(), { hidden: true });
    this.#drawButton.hidden = feed.latest.players.length === 1 || !!feed.latest.tournament;
    if (feed.latest.seat !== null && !feed.latest.result)
      fill(this.element, this.#hintButton, this.#drawButton, this.#resignButton, this.#abortButton);
  }

  update() {
    const may = this.#feed.latest.may ?? [];
    // A button that cannot be used now stays, so that the others and the focus keep their places.
    if (may.includes("hint")) this.#hintButton.hidden = false;
    this.#hintButton.ariaDisabled = String(!this.#hint.isAvailable);
    this.#drawButton.ariaDisabled = String(!may.includes("offer_draw"));
    this.#resignButton.hidden = may.includes("abort") && !this.#isAbortRefused;
    this.#abortButton.hidden = !this.#resignButton.hidden;
    this.#updateOffer();
  }

  #updateOffer() {
    const state = this.#feed.latest;
    const { seat, result } = state;
    const [before, offers] = [this.#offers, result ? [] : (state.draw_offers ?? [])];
    if (String(offers) === String(before)) return;
    this.#offers = offers;
    const isPlaying = seat !== null && !this.#ended.aborted;
    if (!offers.length) {
      if (isPlaying && before.includes(seat) && !this.#hasWithdrawn)
        toast("Your offer of a draw was not accepted.");
      this.#hasWithdrawn = false;
      return this.#showOffer(null);
    }
    if (!isPlaying) return this.#showOffer(h("span", null, drawOfferText(state)));
    if (offers.includes(seat))
      return this.#showOffer([
        h("span", null, "You offer a draw."),
        button("Take it back", () => this.#withdraw()),
      ]);
    if (!before.length) playSound("offer");
    this.#showOffer([
      h("span", null, drawOfferText(state)),
      button("Accept", () => this.#request("accept_draw"), PRIMARY),
      button("Decline", () => this.#request("decline_draw")),
    ]);
  }

  /** @param {Child} content */
  #showOffer(content) {
    const hadFocus = this.offer.contains(document.activeElement);
    fill(this.offer, content);
    if (hadFocus) this.#drawButton.focus({ preventScroll: true });
  }

  /** @param {string} type */
  #request(type) {
    return socket.request(type, { match: this.#feed.latest.match });
  }

  async #offerDraw() {
    const { may, players } = this.#feed.latest;
    if (this.#offers.length) return;
    // The server's refusal says why there can be no offer now.
    if (!may?.includes("offer_draw")) return this.#request("offer_draw");
    const who = players.length > 2 ? "all who are still playing accept" : "your opponent accepts";
    const text = `The match is drawn if ${who}.`;
    if (!(await askToConfirm("Offer a draw?", text, "Offer", this.#ended, PRIMARY))) return;
    clearToast(); // It may say that an earlier offer was not accepted.
    await this.#request("offer_draw");
    this.offer.scrollIntoView({ block: "nearest" });
  }

  #withdraw() {
    this.#hasWithdrawn = true;
    return this.#request("decline_draw");
  }

  async #abort() {
    try {
      await this.#request("abort");
    } catch (problem) {
      // Past the daily limit on rated aborts, the player must still be able to leave.
      this.#isAbortRefused = problem instanceof Refusal && problem.code === "rate_limited";
      this.update();
      throw problem;
    }
  }

  async #resign() {
    if (await askToConfirm("Resign?", resignationText(this.#feed.latest), "Resign", this.#ended))
      await this.#request("resign");
  }
}
