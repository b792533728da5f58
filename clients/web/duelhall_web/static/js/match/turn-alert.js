// Tells a player, on every page and in the tab's title, that a match waits for their move.

import { PRIMARY } from "../controls.js";
import { fill, h } from "../dom.js";
import { pageDrawn } from "../router.js";
import { socket } from "../socket.js";
import { setTitleAlert } from "../title.js";
import { listText, opponentsOf, pluralize } from "../format.js";
import { clockFace, readClock } from "./clock.js";

/** @param {State} state */
const isOnScreen = ({ match }) => location.pathname === `/match/${match}`;

/** Nobody waits at a sandbox or a correspondence match. @param {State} state */
const isLiveElsewhere = (state) =>
  state.players.length > 1 && !state.clock?.days && !isOnScreen(state);

/** @param {State} state */
const opponentsIn = (state) => listText(opponentsOf(state));

/** @param {State} state */
const timeLeft = (state) => (state.clocks ? readClock(state, state.to_move).ms : Number.MAX_VALUE);

/** Return the matches on other pages where it is the player's move, most urgent first. */
function waitingElsewhere() {
  // An untimed match is no reason to disturb another match.
  const isAtBoard = location.pathname.startsWith("/match/");
  return [...socket.running.values()]
    .filter((state) => state.legal.length && isLiveElsewhere(state))
    .filter((state) => state.clocks || !isAtBoard)
    .sort((one, other) => timeLeft(one) - timeLeft(other));
}

/** @param {State} state @param {Child} text @param {Child} clock @param {string} label */
const alertContent = (state, text, clock, label) => [
  h("span", null, text),
  clock,
  h("a", { ...PRIMARY, href: `/match/${state.match}` }, label),
];

export function showTurnAlerts() {
  const bar = h("div", { class: "turn-alert", role: "status" });
  document.querySelector(".site-header")?.after(bar);
  /** The account's matches that were running when the connection was last up. @type {State[]} */
  let running = [];
  /**
   * A match that ended on another page. It is announced until the user navigates.
   * @type {State | undefined}
   */
  let ended;
  let drawnKey = "";
  /** @type {string | undefined} */
  let player;

  function draw() {
    if (!socket.isUp) return;
    const gone = running.filter((state) => !socket.running.has(state.match));
    ended = gone.find(isLiveElsewhere) ?? ended;
    if (player !== socket.account?.name) ended = undefined;
    player = socket.account?.name;
    running = [...socket.running.values()];

    const [first, ...others] = waitingElsewhere();
    const isOwnMove = !!first || running.some((state) => isOnScreen(state) && state.legal.length);
    setTitleAlert("turn", isOwnMove ? "Your move" : "");
    // Redrawing the same alert would replace its link in the middle of a click.
    const key = JSON.stringify([first?.match, first?.receivedAt, others.length, ended?.match]);
    if (key === drawnKey) return;
    drawnKey = key;
    if (first) {
      const more = others.length ? ` and in ${pluralize(others.length, "other game")}` : "";
      const text = [h("b", null, "Your move"), ` vs ${opponentsIn(first)}${more}`];
      const clock = !!first.clocks && clockFace(first.to_move, () => first);
      fill(bar, alertContent(first, text, clock, "Go to it"));
    } else {
      const text = ended && `Your match against ${opponentsIn(ended)} has ended`;
      fill(bar, ended && alertContent(ended, text, null, "See how"));
    }
  }
  socket.messages.listen(({ type }) => type === "state" && draw());
  socket.status.listen(draw);
  pageDrawn.listen(() => ((ended = undefined), draw()));
}
