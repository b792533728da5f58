// Lists the games that have no card in the lobby, and shows the card of the one that is chosen.

import { button, field } from "../controls.js";
import { fill, h } from "../dom.js";
import { pluralize } from "../format.js";
import { listAllGames } from "../games.js";
import { note } from "../layout.js";

const NONE = "This server has no other games. Its operator can add OpenSpiel's with the extra ";

/** @param {GameOnOffer} game */
const playersText = ({ seat_counts: counts }) =>
  counts.length > 1 ? `${counts[0]} to ${counts.at(-1)} players` : pluralize(counts[0], "player");

/**
 * @param {GameOnOffer[]} listed The games that have a card already.
 * @param {(game: GameOnOffer) => Promise<HTMLElement>} makeCard
 */
export async function gameFinder(listed, makeCard) {
  const games = (await listAllGames())
    .filter((game) => !listed.some(({ id }) => id === game.id))
    .sort((one, other) => one.title.localeCompare(other.title));
  if (!games.length) return note(NONE, h("code", null, "openspiel"), ".");
  const cardArea = h("div", { tabindex: -1 }, note("Choose a game to see how to start it."));
  /** @type {GameOnOffer | undefined} */
  let chosen;

  /** @param {GameOnOffer} game */
  async function choose(game) {
    chosen = game;
    buttons.forEach((each, index) => (each.ariaPressed = String(games[index] === game)));
    const card = await makeCard(game);
    if (chosen === game) fill(cardArea, card).focus();
  }
  const buttons = games.map((game) =>
    button(
      [
        h("span", null, game.title.replace(" (OpenSpiel)", "")),
        " ",
        h("small", null, playersText(game)),
      ],
      () => choose(game),
      { "aria-pressed": false },
    ),
  );
  const items = buttons.map((each) => h("li", null, each));
  const count = h("p", { class: "muted", role: "status" });
  const search = h("input", { type: "search", autocapitalize: "none", oninput: filter });

  function filter() {
    const words = search.value.toLowerCase().split(/\s+/);
    games.forEach(({ id, title }, index) => {
      items[index].hidden = !words.every((word) => `${title} ${id}`.toLowerCase().includes(word));
    });
    fill(count, pluralize(items.filter((item) => !item.hidden).length, "game"));
  }
  filter();
  return h(
    "div",
    { class: "two-columns game-finder" },
    h("div", { class: "stack" }, field("Find a game", search), h("ul", null, items), count),
    cardArea,
  );
}
