// The How to play text: a panel beside the board on wide screens, and a dialog on narrow ones.

import { dialog, iconButton } from "../controls.js";
import { h } from "../dom.js";
import { readStored, writeStored } from "../storage.js";

const TITLE = "How to play";

/** @param {Guide} guide */
const seenKey = (guide) => `learnt.${guide.game}`;

/** @param {Guide} guide */
export const markHelpSeen = (guide) => writeStored(seenKey(guide), true);

/**
 * Return the panel and the dialog's button. Both are highlighted until the user has closed the help
 * or finished a match.
 * @param {Guide} guide @param {NonNullable<BoardModule["keys"]>} keys
 */
export function howToPlay(guide, keys) {
  const isNew = !readStored(seenKey(guide));
  const content = () =>
    h(
      "div",
      { class: "help-text" },
      h(
        "ol",
        null,
        guide.how_to_play.map((step) => h("li", null, step)),
      ),
      h(
        "dl",
        { class: "keys", "aria-label": "Keys" },
        keys.map(([key, does]) => [h("dt", null, h("kbd", null, key)), h("dd", null, does)]),
      ),
    );
  const panel = h("details", { class: "help", open: isNew }, h("summary", null, TITLE), content());
  panel.ontoggle = () => writeStored(seenKey(guide), !panel.open);
  function open() {
    markHelpSeen(guide);
    opener.classList.remove("primary");
    dialog(TITLE, content());
  }
  const opener = iconButton("help", TITLE, open, {
    class: `button square help-opener ${isNew ? "primary" : ""}`,
  });
  return { panel, opener };
}
