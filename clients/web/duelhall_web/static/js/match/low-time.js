// Warns a player once that their time is low, with a sound and in words for a screen reader.

import { fill, h } from "../dom.js";
import { pluralize } from "../format.js";
import { lowTimeMs, readClock } from "./clock.js";
import { playSound } from "./sounds.js";

/**
 * Return the live region in which the warning will appear.
 * @param {import("./feed.js").MatchFeed} feed @param {AbortSignal} signal
 */
export function lowTimeWarning(feed, signal) {
  const region = h("div", { class: "sr-only low-time", "aria-live": "assertive" });
  let timer = 0;
  function check() {
    clearTimeout(timer);
    const { seat, clock } = feed.latest;
    if (seat === null || !clock || region.textContent || signal.aborted) return;
    const { ms, running } = readClock(feed.latest, seat);
    if (!running) return;
    if (ms > lowTimeMs(clock)) return void (timer = setTimeout(check, ms - lowTimeMs(clock)));
    const [unitMs, unit] = clock.days ? [60_000, "minute"] : [1000, "second"];
    fill(region, `Your time is low: ${pluralize(Math.round(ms / unitMs), unit)} left.`);
    playSound("low");
  }
  feed.changes.listen(check, signal);
  signal.addEventListener("abort", check);
  // A live region speaks only of changes that are made once it is on the page.
  timer = setTimeout(check, 500);
  return region;
}
