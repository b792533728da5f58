// Shows a bot's new token, with the command that starts a bot with it.

import { copyField, dialog } from "../controls.js";
import { h } from "../dom.js";
import { note } from "../layout.js";
import { startCommand } from "../start-command.js";

/** @param {{name: string, token: string}} issued @param {string} ladder */
export function showToken({ name, token }, ladder) {
  const command = `duelhall bot run greedy --url ${location.origin} --ladder ${ladder}`;
  dialog(
    `${name}'s token`,
    h("p", null, "Copy it now: it is shown only this once."),
    copyField("Token", token),
    startCommand(command, "DUELHALL_TOKEN", token),
    note(
      "That runs a built-in bot. Put your own file in place of ",
      h("code", null, "greedy"),
      ".",
    ),
  );
}
