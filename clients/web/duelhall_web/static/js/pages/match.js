// The page of a live or finished match, for a player or a spectator. The game's board module draws
// the position.

import { api, path } from "../api.js";
import { button, askToConfirm } from "../controls.js";
import { fill, h, icon } from "../dom.js";
import { Emitter } from "../emitter.js";
import { loadGame } from "../games.js";
import { ICONS } from "../icons.js";
import { MatchFeed } from "../match/feed.js";
import { howToPlay, markHelpSeen } from "../match/help.js";
import { MoveList } from "../match/move-list.js";
import { MoveSender } from "../match/move-sender.js";
import * as noBoard from "../match/no-board.js";
import { departureText, seedCheck, outcomePanel } from "../match/outcome.js";
import { playerLabel, updatePlayerLabel } from "../match/player-label.js";
import { Playback } from "../match/playback.js";
import { stepper, STEPPER_KEYS } from "../match/stepper.js";
import { movesOf } from "../match/steps.js";
import { isMember } from "../policy.js";
import { importOrReload } from "../retry.js";
import { socket } from "../socket.js";
import { toast, withErrorToast } from "../toast.js";
import { listText, ordinal, termsText } from "../format.js";

/**
 * Return the match's guide and board module, or a placeholder if it cannot be drawn.
 * @param {State} state @returns {Promise<{guide: Guide, board: BoardModule}>}
 */
async function loadGameFor({ rules, boardless }) {
  const game = await loadGame(rules);
  if (!boardless) return game;
  // The guide's texts for the game's own endings may be untrue of the older rules.
  const { resignation, timeout, aborted, void: voided } = game.guide.endings;
  const endings = { resignation, timeout, aborted, void: voided };
  return { guide: { ...game.guide, endings }, board: noBoard };
}

/** Say what resigning now would do. @param {State} state */
function resignationText({ players, out = [] }) {
  const playing = players.length - out.length;
  if (players.length === 1) return "This ends the sandbox.";
  if (players.length === 2) return "The match counts as a loss.";
  const others = playing > 2 ? "the others play on" : "the match ends";
  return `You take ${ordinal(playing)} place, and ${others}.`;
}

/** Say whose moves a running match waits for. @param {State} state */
function waitingText({ players, movers, paused }) {
  const names = listText(movers.map((seat) => players[seat]));
  if (paused) return `The clocks wait for ${names} to return.`;
  return `${names} ${movers.length > 1 ? "are" : "is"} to move.`;
}

/** @type {Page} */
export async function matchPage(id, signal) {
  const feed = new MatchFeed(id, signal);
  await feed.sync();
  const { seat, players, commitment, boardless } = feed.latest;
  const { guide, board: boardModule } = await loadGameFor(feed.latest);
  const near = seat ?? 0;
  function redraw() {
    if (signal.aborted) return;
    // The server was upgraded under this page, whose board cannot draw what it now sends.
    if (feed.latest.boardless && !boardless) return location.reload();
    playback.update();
  }
  const sender = new MoveSender(feed, redraw);
  let isResultShown = false;

  /** Aborted when the viewer has nothing left to resign. */
  const ended = new AbortController();
  const ownDeparture = () => feed.latest.out?.find((each) => each.seat === seat);
  let announcedDepartures = feed.latest.out?.length ?? 0;

  const isOwnMove = () => feed.latest.legal.length > 0 && sender.isReady;
  /** Return the state whose clocks to show: the latest for a player, else the turn shown. */
  function clockState() {
    const { latest, states } = feed;
    const isLive = !latest.result && (seat !== null || playback.shown === latest.turn);
    return isLive ? latest : { ...states[playback.shown], receivedAt: undefined };
  }
  /** @type {HTMLElement[]} */
  let playerLabels = [];
  /** @type {Table} */
  const table = {
    guide,
    near,
    plate: (seat) => playerLabels[seat],
    play: withErrorToast((move) => sender.send(move)),
    preview: (moves) =>
      socket.request("preview", { match: id, turn: feed.latest.turn, moves }).then(
        (ok) => ok.previews,
        () => [],
      ),
  };
  const board = boardModule.createBoard(table);
  const linked = /^#(\d+)$/.exec(location.hash);
  const start = linked ? +linked[1] : Infinity;
  const playback = new Playback(feed, board, start, onShow, () => sender.isReady);
  playerLabels = players.map((_, each) => playerLabel(each, near, clockState));

  const moves = new MoveList(
    (turn) => boardModule.describe(feed.states[turn], feed.states[turn + 1], table),
    (turn) => (playback.goTo(turn + 1), board.element.scrollIntoView({ block: "nearest" })),
  );
  const ending = h("div", { class: "ending", role: "status" });
  const status = h("p", { role: "status" });
  const back = button("Latest move", () => playback.goTo(Infinity));
  const help = howToPlay(guide, [
    ...(seat === null ? [] : (boardModule.keys ?? [])),
    ...STEPPER_KEYS,
  ]);
  const statusBar = h("div", { class: "status" }, status, back, help.opener);
  const steps = stepper(playback, signal);
  const lastMove = h("div", { class: "sr-only", role: "status" });
  const footer = h("div");
  const reviewArea = h("div");
  const guideArea = h("div", { class: "guide-area" });
  statusBar.prepend(guideArea);
  /** @type {Parameters<MatchView["suggest"]>[0]} */
  let suggestion = null;
  /** @type {Emitter<void>} */
  const draws = new Emitter();
  const drawSuggestion = () =>
    suggestion?.turn === playback.shown
      ? board.suggest?.(suggestion.move, suggestion.seat)
      : board.suggest?.(null, near);
  /** @type {MatchView} */
  const view = {
    id,
    table,
    boardModule,
    element: board.element,
    signal,
    get states() {
      return feed.states;
    },
    get shown() {
      return playback.shown;
    },
    get isCurrent() {
      return playback.isCurrent;
    },
    goTo: (turn) => playback.goTo(turn),
    onShow: (listener) => draws.listen(listener, signal),
    suggest: (chosen) => ((suggestion = chosen), drawSuggestion()),
    markMove: (turn, content) => moves.mark(turn, content),
    nameMove: (move, turn) => boardModule.nameMove?.(move, feed.states[turn], table) ?? move,
  };
  async function openReview() {
    const { reviewPanel } = await importOrReload(import("../review/panel.js"));
    fill(reviewArea, reviewPanel(view));
  }
  if (seat !== null && new URLSearchParams(location.search).has("guide")) {
    const { guidePanel } = await importOrReload(import("../guide/panel.js"));
    fill(guideArea, await guidePanel(view));
  }
  if (seat !== null) {
    const resign = async () => {
      if (await askToConfirm("Resign?", resignationText(feed.latest), "Resign", ended.signal))
        await socket.request("resign", { match: id });
    };
    fill(footer, button([icon(ICONS.flag), "Resign"], resign));
  }

  function statusText() {
    const state = feed.states[playback.shown];
    const { shown, reached, isBrowsing } = playback;
    const { pending } = sender;
    if (pending && (pending.isSlow || !socket.isUp)) {
      const name = boardModule.nameMove?.(pending.move, feed.latest, table) ?? pending.move;
      return `${socket.isUp ? "Sending" : "Waiting to send"} your move: ${name}.`;
    }
    if (!socket.isUp && seat !== null && !feed.latest.result)
      return "No connection. You can move when it is back.";
    if (shown < reached) {
      const place = shown ? `After move ${shown}` : "Before move 1";
      return `${place} of ${reached}.${isOwnMove() ? " It is your move." : ""}`;
    }
    if (isBrowsing && !state.result) return "Paused.";
    if (state.result) return "";
    const departure = ownDeparture();
    if (departure) return `You are out, in ${ordinal(departure.rank)} place. ${waitingText(state)}`;
    if (state.paused || !state.legal.length) return waitingText(state);
    return playback.isCurrent ? board.prompt(state) : "Your move.";
  }

  /** Tell of the seats that have just gone out. If the viewer's has, offer the way back. */
  function noteDepartures() {
    const { out = [], result } = feed.latest;
    const news = out.slice(announcedDepartures).filter((each) => each.seat !== seat);
    announcedDepartures = out.length;
    if (news.length && !result)
      toast(news.map((each) => `${players[each.seat]} ${departureText(each)}. `));
    if (ended.signal.aborted || !(result || ownDeparture())) return;
    ended.abort();
    if (result) return;
    fill(footer, h("a", { class: "button", href: "/" }, "Back to the lobby"));
    statusBar.scrollIntoView({ block: "nearest" });
  }

  function onShow() {
    const { shown, reached, isBrowsing } = playback;
    const state = feed.states[shown];
    board.showPending?.(playback.isBrowsing ? null : sender.madeAt(shown));
    drawSuggestion();
    if (status.textContent !== statusText()) fill(status, statusText());
    statusBar.hidden = !statusText();
    statusBar.classList.toggle("own", isOwnMove() && (playback.isCurrent || shown < reached));
    back.hidden =
      shown === reached && !isBrowsing && (seat !== null || feed.latest.turn - shown < 2);
    back.classList.toggle("primary", isOwnMove());
    steps.update();
    playerLabels.forEach((label, each) => updatePlayerLabel(label, each, state));
    moves.update(feed.states, reached, near, shown ? shown - 1 : null);
    if (shown && lastMove.dataset.turn !== String(shown)) {
      lastMove.dataset.turn = String(shown);
      fill(
        lastMove,
        h("span", null, boardModule.describe(feed.states[shown - 1], state, table)).textContent,
      );
    }
    const hash = isBrowsing ? `#${shown}` : "";
    if (hash !== location.hash && !signal.aborted)
      history.replaceState(null, "", location.pathname + location.search + hash);
    draws.emit();
    const { result, turn } = feed.latest;
    if (result && reached === turn && !isResultShown) showResult(result);
  }

  /**
   * Show the result and the bots' notes, once the last move has been animated.
   * @param {Result} result
   */
  async function showResult(result) {
    isResultShown = true;
    if (seat !== null) markHelpSeen(guide);
    fill(reviewArea, button("Review", openReview));
    fill(footer, seedCheck(feed.latest, commitment));
    const record = await api("GET", path`/matches/${id}`).catch(() => null);
    fill(ending, outcomePanel(feed.latest, result, guide, record)).scrollIntoView({
      block: "nearest",
    });
    /** @type {{turn: number, seat: number, text: string}[]} */
    const notes = record?.notes ?? [];
    const isShared = (/** @type {number} */ turn) =>
      turn < feed.latest.turn && movesOf(feed.states[turn + 1]).length > 1;
    const signed = notes.map((note) =>
      isShared(note.turn) ? { ...note, author: players[note.seat] } : note,
    );
    moves.annotate(signed, (text, turn) =>
      boardModule.drawNote?.(text, feed.states[turn + 1], table),
    );
    onShow();
    // Every hosted bot plays under a version's label, so other matches need no more requests.
    if (isMember() && record?.seats.some((/** @type {any} */ { version }) => version))
      await withErrorToast(addLogButtons)(record.players);
  }

  /**
   * Offer the logs of the user's own hosted bots in this match.
   * @param {string[]} names The players' names now, as a bot may have been renamed.
   */
  async function addLogButtons(names) {
    const { ownLogButtons } = await importOrReload(import("../bots/logs.js"));
    ending.querySelector(".row")?.append(...(await ownLogButtons(id, names)));
  }

  noteDepartures();
  feed.changes.listen(() => (noteDepartures(), redraw()), signal);
  // After a reconnection, jump to the latest position, unless the user is browsing earlier turns.
  feed.recoveries.listen(
    () => playback.isBrowsing || feed.latest.boardless || playback.goTo(Infinity),
    signal,
  );
  socket.status.listen(redraw, signal);
  signal.addEventListener("abort", () => playback.stop());
  if (location.hash === "#play") playback.play();
  else playback.update();
  requestAnimationFrame(onShow); // The list can only scroll to a linked move once it is on the page.

  const body = h(
    "div",
    { class: `match ${guide.game}` },
    h(
      "section",
      { class: "table", "aria-label": "Table" },
      ending,
      statusBar,
      board.element,
      lastMove,
    ),
    h(
      "section",
      { class: "panel side-panel", "aria-label": "About this match" },
      h(
        "div",
        null,
        h("h1", null, guide.title, players.length === 1 && " sandbox"),
        h("p", { class: "muted" }, termsText(feed.latest, guide), seat === null && " · Watching"),
      ),
      help.panel,
      steps.element,
      reviewArea,
      moves.element,
      footer,
    ),
  );
  return { title: `${guide.title}: ${players.join(" vs ")}`, body };
}
