// The dialog that shows all decks during a match, as far as the player may see them.

import { dialog } from "/static/js/controls.js";
import { h } from "/static/js/dom.js";
import { seatsFrom, sideNumber } from "/static/js/sides.js";
import { addTooltip } from "/static/js/tooltip.js";
import { cardDetail, cardFace } from "./art.js";

/** @param {State} state @param {Table} table */
export function showDecks({ players, view, seen, seat }, { guide, near }) {
  const sections = seatsFrom(near, players.length).map((owner) => {
    /** @type {Deck | null} */
    const whole = view.stacks[owner];
    /** @type {Deck} */
    const stacks = whole ?? seen?.played[owner] ?? [];
    const card = (/** @type {string} */ id) =>
      addTooltip(h("li", { tabindex: 0 }, cardFace(id, guide, sideNumber(owner, near))), () =>
        cardDetail(id, guide),
      );
    const columns = stacks.map((cards, index) =>
      h(
        "div",
        null,
        h("h4", null, `Stack ${index + 1}`),
        h("ol", null, [...new Set(cards)].map(card)),
      ),
    );
    return [
      h("h3", null, owner === seat ? "Your deck" : `${players[owner]}'s deck`),
      h(
        "p",
        { class: "muted" },
        whole
          ? "Each stack from the top down."
          : "It is hidden. These are the cards played from it so far.",
      ),
      stacks.flat().length > 0 && h("div", { class: "tb-deck" }, columns),
    ];
  });
  dialog("Decks", sections).classList.add("wide");
}
