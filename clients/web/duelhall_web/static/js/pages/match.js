// The page of a live or finished match, for a player or a spectator. The game's board module draws
// the position.

import { api, path } from "../api.js";
import { button, copyField, dialog, iconButton } from "../controls.js";
import { fill, h, icon, loadStylesheet, shouldIgnoreKey } from "../dom.js";
import { Emitter } from "../emitter.js";
import { termsText } from "../format.js";
import { loadGame } from "../games.js";
import { Absences } from "../match/absence.js";
import { PlayerActions } from "../match/actions.js";
import { MatchFeed } from "../match/feed.js";
import { howToPlay, markHelpSeen } from "../match/help.js";
import { Hint } from "../match/hint.js";
import { MATCH_ICONS } from "../match/icons.js";
import { lowTimeWarning } from "../match/low-time.js";
import { MoveList } from "../match/move-list.js";
import { MoveSender } from "../match/move-sender.js";
import { nextMatchLink } from "../match/next-match.js";
import * as noBoard from "../match/no-board.js";
import {
  departureText,
  followUps,
  outcomePanel,
  resultSound,
  seedCheck,
} from "../match/outcome.js";
import { Playback } from "../match/playback.js";
import { playerLabel, updatePlayerLabel, updateStanding } from "../match/player-label.js";
import { seriesText } from "../match/series.js";
import { soundSwitch } from "../match/sound-switch.js";
import { keepAudioReady, playSound } from "../match/sounds.js";
import { statusText } from "../match/status-text.js";
import { stepper, STEPPER_KEYS } from "../match/stepper.js";
import { movesOf } from "../match/steps.js";
import { isMember } from "../policy.js";
import { importOrReload } from "../retry.js";
import { socket } from "../socket.js";
import { toast, withErrorToast } from "../toast.js";

const stylesheetLoaded = loadStylesheet("/static/css/match.css");

/**
 * Return the match's guide and board module, or a placeholder if it cannot be drawn.
 * @param {State} state @returns {Promise<{guide: Guide, board: BoardModule}>}
 */
async function loadGameFor({ rules, boardless }) {
  const game = await loadGame(rules);
  if (!boardless) return game;
  // The guide's texts for the game's own endings may be untrue of the older rules.
  const { resignation, timeout, agreement, aborted, void: voided } = game.guide.endings;
  const endings = { resignation, timeout, agreement, aborted, void: voided };
  return { guide: { ...game.guide, endings }, board: noBoard };
}

/** @type {Page} */
export async function matchPage(id, signal) {
  const feed = new MatchFeed(id, signal);
  await feed.sync();
  const { seat, players, commitment, boardless, origin } = feed.latest;
  const [{ guide, board: boardModule }] = await Promise.all([
    loadGameFor(feed.latest),
    stylesheetLoaded,
  ]);
  const near = seat ?? 0;
  const wasRunning = !feed.latest.result;
  function redraw() {
    if (signal.aborted) return;
    // The server was upgraded under this page, whose board cannot draw what it now sends.
    if (feed.latest.boardless && !boardless) return location.reload();
    actions.update();
    playback.update();
  }
  const sender = new MoveSender(feed, redraw);
  const hint = new Hint(feed, sender, () => (playback.isBrowsing ? goToLatest() : redraw()));
  const goToLatest = () => playback.goTo(Infinity);
  let isResultShown = false;

  /** Aborted when the viewer has nothing left to resign. */
  const ended = new AbortController();
  let announcedDepartures = feed.latest.out?.length ?? 0;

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
    play: withErrorToast((move) =>
      sender.send(move).catch((refusal) => (playSound("refused"), Promise.reject(refusal))),
    ),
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
  const guideArea = h("div", { class: "guide-area" });
  const absence = new Absences(() => feed.latest, drawPlayers);
  const back = button("Latest move", goToLatest);
  const actions = new PlayerActions(feed, hint, ended.signal);
  const steps = stepper(playback, signal);
  const sounds = soundSwitch(signal);
  const lastMove = h("div", { class: "sr-only", role: "status" });
  const series = h("p", { class: "series-score" });
  const reviewArea = h("div", { class: "review-area" });
  const footer = h("div");

  let isFlipped = false;
  function flip() {
    board.flip?.((isFlipped = !isFlipped));
    flipButton.ariaPressed = String(isFlipped);
    redraw();
  }
  const flipButton = button(icon(MATCH_ICONS.flip), flip, {
    class: "button square",
    "aria-label": "Flip the board",
    "aria-pressed": false,
    title: "Flip the board (F)",
  });
  if (board.flip) steps.element.append(flipButton);

  /** @type {[key: string, does: string, action: () => unknown, isOffered: boolean][]} */
  const keys = [
    ["F", "flips the board", flip, !!board.flip],
    ["H", "asks for a hint, where there are hints", () => hint.ask(), seat !== null],
    ["M", "switches the sounds", () => sounds.click(), true],
  ];
  const shortcuts = keys.filter(([, , , isOffered]) => isOffered);
  const onKey = withErrorToast((/** @type {KeyboardEvent} */ event) => {
    if (shouldIgnoreKey(event) || event.repeat) return;
    return shortcuts.find(([key]) => key === event.key.toUpperCase())?.[2]();
  });
  addEventListener("keydown", onKey, { signal });
  const help = howToPlay(guide, [
    ...(seat === null ? [] : (boardModule.keys ?? [])),
    ...STEPPER_KEYS,
    ...shortcuts.map(([key, does]) => /** @type {[string, string]} */ ([key, does])),
  ]);
  const statusBar = h(
    "div",
    { class: "status" },
    h("div", { class: "status-text" }, guideArea, status, absence.notice),
    back,
    nextMatchLink(id, signal),
    help.opener,
  );

  /** @type {Parameters<MatchView["suggest"]>[0]} */
  let suggestion = null;
  function drawSuggestion() {
    const { turn, move } = hint.current ?? {};
    const chosen = move ? { turn, move, seat: near } : suggestion;
    if (chosen?.turn === playback.shown) board.suggest?.(chosen.move, chosen.seat);
    else board.suggest?.(null, near);
  }
  /** @type {Emitter<void>} */
  const draws = new Emitter();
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
    hold: (from, isHeld) => playback.hold(from, isHeld),
    redraw,
    onShow: (listener) => draws.listen(listener, signal),
    suggest: (chosen) => ((suggestion = chosen), drawSuggestion(), drawStatusBar()),
    markMove: (turn, content) => moves.mark(turn, content),
    nameMove: (move, turn) => boardModule.nameMove?.(move, feed.states[turn], table) ?? move,
  };

  /** Tell of the seats that have just gone out. If the viewer's has, offer the way back. */
  function noteDepartures() {
    const { out = [], result } = feed.latest;
    const news = out.slice(announcedDepartures).filter((each) => each.seat !== seat);
    announcedDepartures = out.length;
    if (news.length && !result)
      toast(news.map((each) => `${players[each.seat]} ${departureText(each)}. `));
    if (ended.signal.aborted || !(result || out.some((each) => each.seat === seat))) return;
    ended.abort();
    if (result) return;
    fill(actions.element, h("a", { class: "button", href: "/" }, "Back to the lobby"));
    statusBar.scrollIntoView({ block: "nearest" });
  }

  function drawStatusBar() {
    const { shown, reached, isBrowsing, isCurrent } = playback;
    const { legal, turn } = feed.latest;
    const { nameMove } = view;
    const text = statusText({ feed, playback, sender, hint, board, nameMove, suggestion });
    const isOwnMove = legal.length > 0 && sender.isReady;
    if (status.textContent !== text) fill(status, text);
    statusBar.classList.toggle("silent", !text);
    statusBar.classList.toggle("own", isOwnMove && (isCurrent || shown < reached));
    // These matter more than what a guide has to say.
    const isUrgent = hint.current || sender.pending?.isSlow || !socket.isUp || isBrowsing;
    statusBar.classList.toggle("urgent", !!(text && isUrgent));
    back.hidden = shown === reached && !isBrowsing && (seat !== null || turn - shown < 2);
    back.classList.toggle("primary", isOwnMove);
  }

  function drawPlayers() {
    const { latest, states } = feed;
    playerLabels.forEach((label, each) => {
      updatePlayerLabel(label, each, states[playback.shown]);
      updateStanding(label, absence.seats.includes(each), feed.ratings?.[each]);
    });
    fill(series, seriesText(latest));
  }

  function onShow() {
    const { shown, reached, isBrowsing } = playback;
    board.showPending?.(shown === reached ? sender.madeAt(shown) : null);
    drawSuggestion();
    drawStatusBar();
    drawPlayers();
    steps.update();
    moves.update(feed.states, reached, near, shown ? shown - 1 : null);
    if (shown && lastMove.dataset.turn !== String(shown)) {
      lastMove.dataset.turn = String(shown);
      const entry = boardModule.describe(feed.states[shown - 1], feed.states[shown], table);
      fill(lastMove, h("span", null, entry).textContent);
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
    if (wasRunning) playSound(resultSound(result, seat));
    fill(footer, seedCheck(feed.latest, commitment));
    const [record, game] = await Promise.all([
      api("GET", path`/matches/${id}`).catch(() => null),
      api("GET", path`/games/${feed.latest.game}`).catch(() => null),
    ]);
    const canReview = game?.can_review && !boardless && feed.latest.turn > 0 && players.length > 1;
    const reviewButton = button([icon(MATCH_ICONS.review), "Review"], openReview);
    fill(actions.element, canReview && reviewButton, followUps(feed.latest, guide, record));
    fill(ending, outcomePanel(feed.latest, result, guide, record, signal)).scrollIntoView({
      block: "nearest",
    });
    showNotes(record?.notes ?? []);
    onShow();
    if (canReview && new URLSearchParams(location.search).has("review")) await openReview();
    // Every hosted bot plays under a version's label, so other matches need no more requests.
    if (isMember() && record?.seats.some((/** @type {any} */ { version }) => version))
      await withErrorToast(addLogButtons)(record.players);
  }

  /** @param {{turn: number, seat: number, text: string}[]} notes */
  function showNotes(notes) {
    const isShared = (/** @type {number} */ turn) =>
      turn < feed.latest.turn && movesOf(feed.states[turn + 1]).length > 1;
    const signed = notes.map((note) =>
      isShared(note.turn) ? { ...note, author: players[note.seat] } : note,
    );
    moves.annotate(signed, (text, turn) =>
      boardModule.drawNote?.(text, feed.states[turn + 1], table),
    );
  }

  async function openReview() {
    const { reviewPanel } = await importOrReload(import("../review/panel.js"));
    help.panel.open = false;
    if (!reviewArea.firstChild) fill(reviewArea, reviewPanel(view));
    /** @type {HTMLElement} */ (reviewArea.firstChild).focus({ preventScroll: true });
    reviewArea.scrollIntoView({ block: "nearest" });
  }

  /**
   * Offer the logs of the user's own hosted bots in this match.
   * @param {string[]} names The players' names now, as a bot may have been renamed.
   */
  async function addLogButtons(names) {
    const { ownLogButtons } = await importOrReload(import("../bots/logs.js"));
    actions.element.append(...(await ownLogButtons(id, names)));
  }

  if (seat !== null && boardModule.lessons) {
    const { isGuided } = await importOrReload(import("../guide/progress.js"));
    const loaded = isGuided(id) && (await importOrReload(import("../guide/panel.js")));
    if (loaded) fill(guideArea, await loaded.guidePanel(view));
  }
  noteDepartures();
  actions.update();
  feed.changes.listen(() => (noteDepartures(), redraw()), signal);
  // After a reconnection, jump to the latest position, unless the user is browsing earlier turns.
  feed.recoveries.listen(
    () => playback.isBrowsing || playback.isHeld || feed.latest.boardless || goToLatest(),
    signal,
  );
  socket.status.listen(redraw, signal);
  playback.steps.listen((after) => playSound(boardModule.sound?.(after) ?? "move"), signal);
  keepAudioReady(signal);
  if (wasRunning && seat !== null && feed.latest.turn < players.length) playSound("start");
  signal.addEventListener("abort", () => playback.stop());
  if (location.hash === "#play") playback.play();
  else playback.update();
  requestAnimationFrame(onShow); // The list can only scroll to a linked move once it is on the page.

  const link = () => `${location.origin}${location.pathname}#${playback.shown}`;
  const share = () => dialog("Link to this move", copyField("Link", link()));
  const heading = h(
    "div",
    { class: "match-heading" },
    h("h1", null, guide.title, players.length === 1 && " sandbox"),
    h("p", { class: "muted" }, termsText(feed.latest, guide), seat === null && " · Watching"),
    origin &&
      h(
        "p",
        null,
        h(
          "a",
          { href: path`/match/${origin.match}?review#${origin.turn}` },
          `Played on from move ${origin.turn + 1}`,
        ),
      ),
    series,
    h("div", { class: "row" }, iconButton("link", "Link to this move", share), sounds),
  );
  const body = h(
    "div",
    { class: `match ${guide.game}` },
    h(
      "section",
      { class: "table", "aria-label": "Table" },
      h("div", { class: "headline" }, ending, statusBar),
      board.element,
      lastMove,
      absence.announcement,
      lowTimeWarning(feed, signal),
    ),
    h(
      "section",
      { class: "panel side-panel", "aria-label": "About this match" },
      h("div", { class: "toolbar" }, steps.element, actions.element, actions.offer),
      reviewArea,
      heading,
      help.panel,
      moves.element,
      footer,
    ),
  );
  return { title: `${guide.title}: ${players.join(" vs ")}`, body };
}
