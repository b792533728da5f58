// The deck editor's card collection and stacks. Cards move between them by dragging or clicking.

import { button, field, iconButton } from "../controls.js";
import { fill, h, fillKeepingFocus, srOnly } from "../dom.js";
import { addTooltip } from "../tooltip.js";

/** @typedef {import("./draft.js").Draft} Draft @typedef {import("./draft.js").Slot} Slot */

/**
 * Return the collection and stacks elements, and a `draw` function that refreshes them.
 * @param {{guide: Guide, board: BoardModule}} game
 * @param {{cards: Record<string, number>}} ratios
 * @param {() => Draft} currentDraft
 * @param {() => void} onChange
 */
export function deckEditor({ guide, board }, ratios, currentDraft, onChange) {
  /** @type {{id: string, from?: Slot} | null} */
  let dragged = null;
  /** @param {(draft: Draft) => void} edit */
  const change = (edit) => (edit(currentDraft()), onChange());
  const isKnown = (/** @type {string} */ id) => Object.hasOwn(guide.cards, id);
  const nameOf = (/** @type {string} */ id) => (isKnown(id) ? guide.cards[id].name : id);
  const face = (/** @type {string} */ id) =>
    (isKnown(id) && board.cardFace?.(id, guide)) || h("span", { class: "failure" }, id);
  const detail = (/** @type {string} */ id) => () => isKnown(id) && board.cardDetail?.(id, guide);

  /** @param {string} id @param {() => Slot | undefined} from */
  const draggable = (id, from) => ({
    draggable: "true",
    ondragstart: (/** @type {DragEvent} */ event) => {
      dragged = { id, from: from() };
      event.dataTransfer?.setData("text/plain", id);
    },
    ondragend: () => (dragged = null),
  });
  /** @param {(card: {id: string, from?: Slot}, draft: Draft) => void} drop */
  const dropZone = (drop) => ({
    ondragover: (/** @type {DragEvent} */ event) => dragged && event.preventDefault(),
    ondrop: (/** @type {DragEvent} */ event) => {
      event.preventDefault();
      const card = dragged;
      dragged = null; // Only the innermost zone takes it.
      if (card) change((draft) => drop(card, draft));
    },
  });
  const dropAt = (/** @type {Slot} */ to) =>
    dropZone(({ id, from }, draft) => draft.put(id, from, to));

  const tiles = Object.keys(guide.cards).map((id) => {
    const toggle = () =>
      change((draft) => {
        const slot = draft.find(id);
        slot ? draft.remove(slot) : draft.add(id);
      });
    const ratio =
      ratios.cards[id] &&
      h("small", { class: "ratio" }, srOnly("wins"), `${(100 * ratios.cards[id]).toFixed(1)}%`);
    const tile = button([face(id), ratio], toggle, {
      class: "tile",
      "data-card": id,
      ...draggable(id, () => currentDraft().find(id)),
    });
    return { id, tile: addTooltip(tile, detail(id)) };
  });
  const search = h("input", { type: "search", placeholder: "Name or effect" });
  const noResults = h("p", { class: "muted", hidden: true }, "No card fits.");
  search.oninput = () => {
    const words = search.value.toLowerCase().split(/\s+/);
    for (const { id, tile } of tiles) {
      const text = `${id} ${guide.cards[id].name} ${guide.cards[id].text}`.toLowerCase();
      tile.hidden = !words.every((word) => text.includes(word));
    }
    noResults.hidden = tiles.some(({ tile }) => !tile.hidden);
  };
  const collection = h(
    "section",
    { class: "panel collection", ...dropZone(({ from }, draft) => from && draft.remove(from)) },
    h("div", { class: "row spread" }, h("h2", null, "Collection"), field("Search", search)),
    h(
      "div",
      { class: "tiles" },
      tiles.map(({ tile }) => tile),
      noResults,
    ),
  );

  /** @param {string} id @param {Slot} slot */
  const row = (id, slot) =>
    h(
      "li",
      { "data-card": id, ...draggable(id, () => slot), ...dropAt(slot) },
      addTooltip(h("div", { tabindex: 0 }, face(id)), detail(id)),
      iconButton("up", `Move ${nameOf(id)} up`, () => change((draft) => draft.shift(slot, -1)), {
        "data-key": `up ${id}`,
      }),
      iconButton("down", `Move ${nameOf(id)} down`, () => change((draft) => draft.shift(slot, 1)), {
        "data-key": `down ${id}`,
      }),
      iconButton("close", `Remove ${nameOf(id)}`, () => change((draft) => draft.remove(slot)), {
        "data-key": `remove ${slot}`,
      }),
    );

  const stacks = fill(h("div", { class: "deck-stacks" }));
  function draw() {
    const draft = currentDraft();
    for (const { id, tile } of tiles) tile.ariaPressed = String(!!draft.find(id));
    fillKeepingFocus(
      stacks,
      draft.cards.map((cards, stack) => {
        const isActive = stack === draft.active;
        const choose = () => change((each) => (each.active = stack));
        const heading = [
          `Stack ${stack + 1}`,
          h("small", null, isActive ? "clicked cards go here" : ""),
        ];
        return h(
          "div",
          { class: "deck-stack", ...dropAt([stack, cards.length]) },
          button(heading, choose, {
            class: "stack-name",
            "aria-pressed": isActive,
            "data-key": `stack ${stack}`,
          }),
          h(
            "ol",
            null,
            cards.map((id, place) => row(id, [stack, place])),
          ),
        );
      }),
    );
  }
  return { collection, stacks, draw };
}
