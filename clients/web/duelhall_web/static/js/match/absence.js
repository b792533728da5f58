// Says which of the other players are disconnected, and counts down until they lose by it.

import { fill, h } from "../dom.js";
import { durationText, listText } from "../format.js";
import { TimerElement } from "./clock.js";

class AbsenceNotice extends TimerElement {}
customElements.define("absence-notice", AbsenceNotice);

/** Return the disconnected seats. In correspondence nobody need be connected. @param {State} state */
export const absentees = ({ away = [], seat, result, clock }) =>
  result || clock?.days ? [] : away.filter((each) => each.seat !== seat);

/** @param {State} state @param {number} elapsedMs The time since the state arrived. */
function absenceText(state, elapsedMs) {
  const away = absentees(state);
  if (!away.length) return "";
  const nameOf = (/** @type {{seat: number}} */ { seat }) => state.players[seat];
  const gone = `${listText(away.map(nameOf))} ${away.length > 1 ? "are" : "is"} offline`;
  const [first] = away
    .flatMap(({ seat, left_ms }) => (left_ms === null ? [] : { seat, left_ms }))
    .sort((one, other) => one.left_ms - other.left_ms);
  if (!first) return `${gone}.`;
  const left = durationText(Math.max(0, first.left_ms - elapsedMs));
  return `${gone}${away.length > 1 ? `. ${nameOf(first)}` : ", and"} loses in ${left}.`;
}

/**
 * Return the notice, and a live region that tells a screen reader once of each change.
 * @param {() => State} getState
 */
export function absenceNotice(getState) {
  const notice = new AbsenceNotice();
  const announcement = h("div", { class: "sr-only", role: "status" });
  let announcedKey = "";
  notice.tick = () => {
    const state = getState();
    const text = absenceText(state, performance.now() - (state.receivedAt ?? performance.now()));
    if (notice.textContent !== text) fill(notice, text);
    const key = String(absentees(state).map(({ seat }) => seat));
    if (key === announcedKey) return;
    announcedKey = key;
    fill(announcement, text || (!state.result && "Everyone is connected again."));
  };
  return { notice, announcement };
}
