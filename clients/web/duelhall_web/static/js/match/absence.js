// Says which of the other players are disconnected, and counts down until they lose by it.

import { fill, h } from "../dom.js";
import { durationText, listText } from "../format.js";
import { TimerElement } from "./clock.js";

// A player who only reloads the page is back sooner than this.
const DELAY_MS = 1500;

class AbsenceNotice extends TimerElement {}
customElements.define("absence-notice", AbsenceNotice);

/** @param {State} state @param {NonNullable<State["away"]>} away */
function absenceText({ players, awayAt, receivedAt }, away) {
  if (!away.length) return "";
  const names = listText(away.map(({ seat }) => players[seat]));
  const gone = `${names} ${away.length > 1 ? "are" : "is"} offline`;
  const [first] = away
    .flatMap(({ seat, left_ms }) => (left_ms === null ? [] : { seat, left_ms }))
    .sort((one, other) => one.left_ms - other.left_ms);
  if (!first) return `${gone}.`;
  const now = performance.now();
  const left = durationText(Math.max(0, first.left_ms - (now - (awayAt ?? receivedAt ?? now))));
  return `${gone}${away.length > 1 ? `. ${players[first.seat]}` : ", and"} loses in ${left}.`;
}

export class Absences {
  notice = new AbsenceNotice();
  /** Tells a screen reader once of each change, and not of each second. */
  announcement = h("div", { class: "sr-only", role: "status" });
  /** The seats that are shown as disconnected. @type {number[]} */
  seats = [];
  /** When each disconnected seat was first seen to be so. @type {Map<number, number>} */
  #since = new Map();

  /** @param {() => State} getState @param {() => void} onChange Called when `seats` changes. */
  constructor(getState, onChange) {
    this.notice.tick = () => {
      const state = getState();
      const away = this.#lasting(state);
      const text = absenceText(state, away);
      if (this.notice.textContent !== text) fill(this.notice, text);
      const seats = away.map(({ seat }) => seat);
      if (String(seats) === String(this.seats)) return;
      this.seats = seats;
      fill(this.announcement, text || (!state.result && "Nobody is offline now."));
      onChange();
    };
  }

  /** Return the others' absences that have lasted long enough to show. @param {State} state */
  #lasting({ away = [], seat: own, result }) {
    const now = performance.now();
    const others = result ? [] : away.filter(({ seat }) => seat !== own);
    this.#since = new Map(others.map(({ seat }) => [seat, this.#since.get(seat) ?? now]));
    return others.filter(({ seat }) => now - (this.#since.get(seat) ?? now) >= DELAY_MS);
  }
}
