// The home page: a card for each game, and the lists of matches and players.

import { api } from "../api.js";
import { button, dialog } from "../controls.js";
import { fill, h, fillKeepingFocus } from "../dom.js";
import { listGames, loadGame } from "../games.js";
import { GameCard } from "../lobby/game-card.js";
import { onlineList, ownInvitations, ownMatches, watchList } from "../lobby/lists.js";
import { HOW_TO_JOIN, fetchPolicy } from "../policy.js";
import { poll } from "../polling.js";
import { importOrReload } from "../retry.js";
import { socket } from "../socket.js";
import { withErrorToast } from "../toast.js";
import { signInButtons } from "./private.js";

const REFRESH_MS = 3000;
const RECENT = 5;

async function fetchLobby() {
  /** @type {[Lobby, {invitations: Invitation[]}]} */
  const [lobby, { invitations }] = await Promise.all([
    api("GET", "/lobby"),
    socket.account ? api("GET", "/invitations") : { invitations: [] },
  ]);
  const live = lobby.matches.filter(({ id }) => !socket.running.has(id));
  const recent = live.length ? [] : (await api("GET", `/matches?limit=${RECENT}`)).matches;
  return { lobby, invitations, live, recent };
}

/** @type {Page} */
export async function lobbyPage(_, signal) {
  const games = await listGames();
  const [first, { decks }, loadedGames, policy, { ladders }] = await Promise.all([
    fetchLobby(),
    socket.account ? api("GET", "/decks") : { decks: [] },
    Promise.all(games.map((game) => loadGame(game.rules))),
    socket.account ? null : fetchPolicy(),
    games.every((game) => game.is_featured) ? { ladders: [] } : api("GET", "/ladders"),
  ]);
  let latestLobby = first.lobby;
  /** @param {GameOnOffer} game @param {{guide: Guide, board: BoardModule}} parts */
  const makeCard = (game, parts) =>
    new GameCard(game, parts, decks, latestLobby.queue_clock, ladders);
  const cards = games.map((game, index) => makeCard(game, loadedGames[index]));
  /** The card of the game that is chosen under More games. @type {GameCard | undefined} */
  let extraCard;
  /** @param {GameOnOffer} game */
  async function makeExtraCard(game) {
    extraCard = makeCard(game, await loadGame(game.rules));
    extraCard.update(latestLobby);
    return extraCard.element;
  }
  const title = (/** @type {string} */ id) => games.find((game) => game.id === id)?.title ?? id;
  const ownLists = h("div", { class: "two-columns own" });
  const publicLists = h("div", { class: "two-columns" });

  /** @param {OnlinePlayer} player */
  function chooseGame({ name, games: played }) {
    const choices = games.map((game, index) => {
      const send = () => (box.close(), cards[index].challengePlayer(name));
      return (played?.includes(game.id) ?? true) && button(game.title, send);
    });
    const note = h("p", { class: "muted" }, "With the options that you have set for the game.");
    const box = dialog(`Challenge ${name}`, note, choices);
  }

  /** @param {typeof first} news */
  function update({ lobby, invitations, live, recent }) {
    latestLobby = lobby;
    [...cards, extraCard].forEach((card) => card?.update(lobby));
    fillKeepingFocus(ownLists, ownMatches(title), ownInvitations(invitations, title, refresh));
    fillKeepingFocus(
      publicLists,
      watchList(live, recent, title),
      onlineList(lobby.players, chooseGame),
    );
  }
  // A failure is not shown here: the header says when the server is unreachable.
  const refresh = () => fetchLobby().then(update, () => {});
  update(first);
  poll(refresh, () => REFRESH_MS, signal);

  const welcome = h(
    "div",
    { class: "welcome" },
    h("h1", null, "Pick a game and play"),
    policy && h("p", { class: "muted" }, HOW_TO_JOIN[policy.registration]),
    policy && policy.registration !== "open" && h("div", { class: "row" }, signInButtons(policy)),
  );
  // The card games come first: they are what a visitor cannot play everywhere else.
  const hasCards = (/** @type {GameCard} */ card) => +(Object.keys(card.guide.cards).length > 0);
  const ordered = cards.toSorted((one, other) => hasCards(other) - hasCards(one));
  const choices = h(
    "div",
    { class: "games" },
    ordered.map((card) => card.element),
  );
  const width = cards.length > 2 ? "wide" : "";
  return {
    title: "",
    body: h(
      "div",
      { class: `page stack ${width}` },
      welcome,
      ownLists,
      choices,
      moreGames(games, makeExtraCard),
      publicLists,
    ),
  };
}

/**
 * Return the panel of the games that have no card. Its list is fetched when it is first opened.
 * @param {GameOnOffer[]} listed @param {(game: GameOnOffer) => Promise<HTMLElement>} makeCard
 */
function moreGames(listed, makeCard) {
  const content = h("div");
  const summary = h(
    "summary",
    null,
    "More games ",
    h("span", { class: "muted" }, "from OpenSpiel"),
  );
  const box = h("details", { class: "panel" }, summary, content);
  box.ontoggle = withErrorToast(async () => {
    if (!box.open || content.hasChildNodes()) return;
    const { gameFinder } = await importOrReload(import("../lobby/game-finder.js"));
    fill(content, await gameFinder(listed, makeCard));
  });
  return box;
}
