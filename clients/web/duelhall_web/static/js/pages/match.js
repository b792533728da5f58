// Any match, live or finished, for a player or a spectator. The game's own board draws the table.

import { api, path } from "../api.js";
import { button, confirmed } from "../controls.js";
import { fill, h, icon } from "../dom.js";
import { loadGame } from "../games.js";
import { ICONS } from "../icons.js";
import { Feed } from "../match/feed.js";
import { howToPlay, markLearnt } from "../match/help.js";
import { MoveList } from "../match/move-list.js";
import { MoveSender } from "../match/move-sender.js";
import * as noBoard from "../match/no-board.js";
import { dealCheck, outcome } from "../match/outcome.js";
import { plate } from "../match/plate.js";
import { Playback } from "../match/playback.js";
import { stepper, STEPPER_KEYS } from "../match/stepper.js";
import { socket } from "../socket.js";
import { attempt } from "../toast.js";
import { termsText } from "../words.js";

/** @param {State} state @returns {Promise<{guide: Guide, board: BoardModule}>} */
async function gameOf({ rules, boardless }) {
  const game = await loadGame(rules);
  if (!boardless) return game;
  // Today's words for the game's own endings may not be true of the rules that it was played under.
  const { resignation, timeout, aborted, void: voided } = game.guide.endings;
  const endings = { resignation, timeout, aborted, void: voided };
  return { guide: { ...game.guide, endings }, board: noBoard };
}

/** @type {Page} */
export async function matchPage(id, signal) {
  const feed = new Feed(id, signal);
  await feed.sync();
  const { seat, players, commitment, boardless } = feed.latest;
  const { guide, board: drawing } = await gameOf(feed.latest);
  const near = seat ?? 0;
  function redraw() {
    if (signal.aborted) return;
    // The server was upgraded under this page, whose board cannot draw what it now sends.
    if (feed.latest.boardless && !boardless) return location.reload();
    playback.update();
  }
  const sender = new MoveSender(feed, redraw);
  let isSettled = false;

  const ended = new AbortController();

  const isOwnMove = () => feed.latest.legal.length > 0 && sender.isReady;
  /** A player always sees the clocks as they are, and anyone else as they were at the turn shown. */
  function timed() {
    const { latest, states } = feed;
    const isLive = !latest.result && (seat !== null || playback.shown === latest.turn);
    return isLive ? latest : { ...states[playback.shown], receivedAt: undefined };
  }
  /** @type {HTMLElement[]} */
  let plates = [];
  /** @type {Table} */
  const table = {
    guide,
    near,
    plate: (seat) => plates[seat],
    play: attempt((move) => sender.send(move)),
    preview: (moves) =>
      socket.request("preview", { match: id, turn: feed.latest.turn, moves }).then(
        (ok) => ok.previews,
        () => [],
      ),
  };
  const board = drawing.createBoard(table);
  const linked = /^#(\d+)$/.exec(location.hash);
  const start = linked ? +linked[1] : Infinity;
  const playback = new Playback(feed, board, start, onShow, () => sender.isReady);
  plates = players.map((_, each) => plate(each, near, timed));

  const moves = new MoveList(
    (turn) => drawing.describe(feed.states[turn], feed.states[turn + 1], table),
    (turn) => (playback.goTo(turn + 1), board.element.scrollIntoView({ block: "nearest" })),
  );
  const ending = h("div", { class: "ending", role: "status" });
  const status = h("p", { role: "status" });
  const back = button("Latest move", () => playback.goTo(Infinity));
  const help = howToPlay(guide, [...(seat === null ? [] : (drawing.keys ?? [])), ...STEPPER_KEYS]);
  const statusBar = h("div", { class: "status" }, status, back, help.opener);
  const steps = stepper(playback, signal);
  const lastMove = h("div", { class: "spoken", role: "status" });
  const closing = h("div");
  if (seat !== null) {
    const resign = async () => {
      const question =
        players.length > 1 ? "The match counts as a loss." : "This ends the sandbox.";
      if (await confirmed("Resign?", question, "Resign", ended.signal))
        await socket.request("resign", { match: id });
    };
    fill(closing, button([icon(ICONS.flag), "Resign"], resign));
  }

  function statusText() {
    const state = feed.states[playback.shown];
    const { shown, reached, isBrowsing } = playback;
    const { pending } = sender;
    if (pending && (pending.isSlow || !socket.isUp)) {
      const name = drawing.nameMove?.(pending.move, feed.latest, table) ?? pending.move;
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
    if (state.paused) return `The clocks wait for ${players[state.to_move]} to return.`;
    if (state.to_move === seat) return playback.isCurrent ? board.prompt(state) : "Your move.";
    return `${players[state.to_move]} is to move.`;
  }

  function onShow() {
    const { shown, reached, isBrowsing } = playback;
    const state = feed.states[shown];
    if (status.textContent !== statusText()) fill(status, statusText());
    statusBar.hidden = !statusText();
    statusBar.classList.toggle("own", isOwnMove() && (playback.isCurrent || shown < reached));
    back.hidden =
      shown === reached && !isBrowsing && (seat !== null || feed.latest.turn - shown < 2);
    back.classList.toggle("primary", isOwnMove());
    steps.update();
    plates.forEach((each, index) =>
      each.classList.toggle("to-move", index === state.to_move && !state.result),
    );
    moves.update(feed.states, reached, near, shown ? shown - 1 : null);
    if (shown && lastMove.dataset.turn !== String(shown)) {
      lastMove.dataset.turn = String(shown);
      fill(
        lastMove,
        h("span", null, drawing.describe(feed.states[shown - 1], state, table)).textContent,
      );
    }
    const hash = isBrowsing ? `#${shown}` : "";
    if (hash !== location.hash && !signal.aborted)
      history.replaceState(null, "", location.pathname + hash);
    const { result, turn } = feed.latest;
    if (result && reached === turn && !isSettled) settle(result);
  }

  /** Only after the last animation. @param {Result} result */
  async function settle(result) {
    isSettled = true;
    if (seat !== null) markLearnt(guide);
    fill(closing, dealCheck(feed.latest, commitment));
    const record = await api("GET", path`/matches/${id}`).catch(() => null);
    fill(ending, outcome(feed.latest, result, guide, record)).scrollIntoView({ block: "nearest" });
    moves.annotate(record?.notes ?? [], (text, turn) =>
      drawing.drawNote?.(text, feed.states[turn + 1], table),
    );
    onShow();
  }

  feed.changes.listen(() => {
    if (feed.latest.result) ended.abort();
    redraw();
  }, signal);
  // Whoever was following wants the position as it is, and not each move that they missed.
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
      { class: "panel beside", "aria-label": "About this match" },
      h(
        "div",
        null,
        h("h1", null, guide.title, players.length === 1 && " sandbox"),
        h("p", { class: "muted" }, termsText(feed.latest, guide), seat === null && " · Watching"),
      ),
      help.panel,
      steps.element,
      moves.element,
      closing,
    ),
  );
  return { title: `${guide.title}: ${players.join(" vs ")}`, body };
}
