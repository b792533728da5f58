// The home page: a card for each game, and the lists of matches and players.

import { api } from "../api.js";
import { button, dialog } from "../controls.js";
import { fill, h, fillKeepingFocus } from "../dom.js";
import { termsText } from "../format.js";
import { listGames } from "../games.js";
import { loadCover } from "../lobby/covers.js";
import { GameCard } from "../lobby/game-card.js";
import { offerStored } from "../lobby/lazy-start.js";
import { onlineList, watchList } from "../lobby/lists.js";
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
  const waiting = lobby.waiting.filter(({ players }) =>
    players.every(({ name }) => name !== socket.account?.name),
  );
  const [own, joining] = await Promise.all([
    socket.account && importOrReload(import("../lobby/own-lists.js")),
    waiting.length > 0 && importOrReload(import("../lobby/waiting-list.js")),
  ]);
  const [ownLists, waitingList] = [own?.ownLists, joining ? joining.waitingList : undefined];
  return { lobby, invitations, live, recent, waiting, ownLists, waitingList };
}

/**
 * Return the functions that name a game, and describe terms by what is not standard in them.
 * @param {GameOnOffer[]} games @param {{guide: Guide}[]} loaded
 * @returns {import("../lobby/lists.js").GameTexts}
 */
function gameTexts(games, loaded) {
  const title = (/** @type {string} */ id) => games.find((game) => game.id === id)?.title ?? id;
  /** @param {Terms} offered */
  function terms(offered) {
    const at = games.findIndex(({ id }) => id === offered.game);
    const unusual = Object.entries(offered.options).filter(
      ([name, value]) => at >= 0 && value !== games[at].options[name]?.[0],
    );
    const text = termsText({ ...offered, options: Object.fromEntries(unusual) }, loaded[at]?.guide);
    return `${title(offered.game)} · ${text}`;
  }
  return { title, terms };
}

/** @type {Page} */
export async function lobbyPage(_, signal) {
  const games = await listGames();
  const [first, { decks }, loadedGames, policy, { ladders }] = await Promise.all([
    fetchLobby(),
    socket.account ? api("GET", "/decks") : { decks: [] },
    Promise.all(games.map((game) => loadCover(game.rules))),
    socket.account ? null : fetchPolicy(),
    games.every((game) => game.is_featured) ? { ladders: [] } : api("GET", "/ladders"),
  ]);
  let latest = first;
  /** @param {GameOnOffer} game @param {import("../lobby/covers.js").Parts} parts */
  const makeCard = (game, parts) =>
    new GameCard(game, parts, decks, latest.lobby.queue_clock, ladders);
  const cards = games.map((game, index) => makeCard(game, loadedGames[index]));
  /** The card of the game that is chosen under More games. @type {GameCard | undefined} */
  let extraCard;
  /** @param {GameOnOffer} game */
  async function makeExtraCard(game) {
    extraCard = makeCard(game, await loadCover(game.rules));
    extraCard.update(latest.lobby);
    return extraCard.element;
  }
  const texts = gameTexts(games, loadedGames);
  const ownPanels = h("div", { class: "two-columns own" });
  const waitingRow = h("ul");
  const waitingPanel = h(
    "section",
    { class: "waiting-players", "aria-label": "Waiting for an opponent", hidden: true },
    h("h2", null, "Waiting for an opponent"),
    waitingRow,
  );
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

  const drawOwn = () =>
    fillKeepingFocus(ownPanels, latest.ownLists?.(latest.invitations, texts, refresh));

  /** @param {typeof first} news */
  function update(news) {
    const { lobby, live, recent, waiting, waitingList = latest.waitingList } = news;
    latest = { ...news, waitingList };
    [...cards, extraCard].forEach((card) => card?.update(lobby));
    drawOwn();
    waitingPanel.hidden = !waitingList;
    fillKeepingFocus(waitingRow, waitingList?.(waiting, texts));
    fillKeepingFocus(
      publicLists,
      watchList(live, recent, texts),
      onlineList(lobby.players, chooseGame),
    );
  }
  // A failure is not shown here: the header says when the server is unreachable.
  const refresh = () => fetchLobby().then(update, () => {});
  update(first);
  poll(refresh, () => REFRESH_MS, signal);
  offerStored.listen(refresh, signal);
  socket.messages.listen(({ type, challenge }) => {
    if (challenge || type === "state") drawOwn();
    if (challenge && latest.invitations.length + socket.challenges.size) refresh();
  }, signal);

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
      ownPanels,
      waitingPanel,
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
