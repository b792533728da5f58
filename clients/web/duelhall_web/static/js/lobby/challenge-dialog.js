// The dialog that asks whom to challenge, and with which clock.

import { dialog, field, form } from "../controls.js";
import { h } from "../dom.js";
import { challenge } from "./start-match.js";

/**
 * @param {string} title The game's.
 * @param {string[]} suggested A name, or an empty text, for each opponent.
 * @param {Child} clockField
 * @param {() => Offer} readOffer
 */
export function openChallengeDialog(title, suggested, clockField, readOffer) {
  const names = suggested.map((value, place) =>
    h("input", { value, required: true, autofocus: !place, autocapitalize: "none" }),
  );
  const fields = names.map((name, place) =>
    field(names.length > 1 ? `Opponent ${place + 1}` : "Their name", name),
  );
  const note = h(
    "p",
    { class: "muted" },
    "With days for each move, you can challenge someone who is not online.",
  );
  async function send() {
    await challenge(
      names.map(({ value }) => value.trim()),
      readOffer(),
    );
    box.close();
  }
  const box = dialog(
    `Challenge to ${title}`,
    form([fields, clockField, note], "Send the challenge", send),
  );
}
