// The card between the castles: the last one used, one that is being sent, or a suggested one.

import { fill, h } from "/static/js/dom.js";
import { addTooltip } from "/static/js/tooltip.js";
import { cardDetail, cardFace } from "./art.js";

/**
 * @typedef {object} Shown
 * @property {string} move
 * @property {string} caption
 * @property {string} [followUp] What the card's player does next.
 * @property {"pending" | "suggested"} [mark]
 */

export class PlayedCard {
  element = h("div", { class: "ar-played" });
  #drawn = "";
  #guide;
  #previewed;

  /** @param {Guide} guide @param {import("/static/js/move-input.js").PreviewTarget} previewed */
  constructor(guide, previewed) {
    this.#guide = guide;
    this.#previewed = previewed;
  }

  /**
   * Draw a card or none. The same again changes nothing, so its animation runs on.
   * @param {Shown | null} shown
   */
  show(shown) {
    if (JSON.stringify(shown) === this.#drawn) return;
    this.#drawn = JSON.stringify(shown);
    if (!shown) return void fill(this.element);
    const [verb, id] = shown.move.split(":");
    const classes = [verb === "discard" && "ar-discarded", shown.mark].filter(Boolean);
    const card = h("div", { class: classes.join(" ") }, cardFace(id, this.#guide));
    this.#previewed.attach(card, `read:${id}`, () => {});
    fill(
      this.element,
      h("span", { class: "ar-caption" }, shown.caption),
      addTooltip(card, () => cardDetail(id, this.#guide)),
      shown.followUp && h("span", { class: "ar-caption emphasis" }, `and ${shown.followUp}`),
    );
  }

  /** Have a pending card come from its place in the hand. @param {Element} slot */
  setOrigin(slot) {
    const [from, to] = [slot, this.element].map((each) => each.getBoundingClientRect());
    const across = from.x + from.width / 2 - (to.x + to.width / 2);
    this.element.style.setProperty("--origin", `${across}px ${from.y - to.y}px`);
  }
}
