// Shows a bot's new token, with the command that starts a bot with it.

import { copyField, dialog, radioGroup } from "../controls.js";
import { fill, h } from "../dom.js";
import { note } from "../layout.js";

/** @type {[string, string][]} */
const SHELLS = [
  ["posix", "Linux or macOS"],
  ["powershell", "PowerShell"],
];

/**
 * Return a field to copy `command` from, with `token` in an environment variable. As an argument,
 * the token would show in the process list to every user of the machine.
 * @param {string} command @param {string} token
 */
function startCommand(command, token) {
  /** @type {Record<string, string>} */
  const lines = {
    posix: `DUELHALL_TOKEN=${token} ${command}`,
    powershell: `$env:DUELHALL_TOKEN="${token}"; ${command}`,
  };
  const line = h("div");
  const show = (/** @type {string} */ shell) =>
    fill(line, copyField("Start command", lines[shell]));
  const usual = navigator.userAgent.includes("Windows") ? "powershell" : "posix";
  return [radioGroup("Shell", SHELLS, usual, show), show(usual)];
}

/** @param {{name: string, token: string}} issued @param {string} ladder */
export function showToken({ name, token }, ladder) {
  const command = `duelhall bot run greedy --url ${location.origin} --ladder ${ladder}`;
  dialog(
    `${name}'s token`,
    h("p", null, "Copy it now: it is shown only this once."),
    copyField("Token", token),
    startCommand(command, token),
    note(
      "That runs a built-in bot. Put your own file in place of ",
      h("code", null, "greedy"),
      ".",
    ),
  );
}
