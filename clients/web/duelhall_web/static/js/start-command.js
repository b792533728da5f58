// Shows a command that needs a token, in the syntax of the user's shell.

import { copyField, radioGroup } from "./controls.js";
import { fill, h } from "./dom.js";

/**
 * Return a field to copy `command` from, with `token` in an environment variable. As an argument,
 * the token would show in the process list to every user of the machine.
 * @param {string} command @param {string} variable @param {string} token
 */
export function startCommand(command, variable, token) {
  /** @type {Record<string, string>} */
  const lines = {
    posix: `${variable}=${token} ${command}`,
    powershell: `$env:${variable}="${token}"; ${command}`,
  };
  const line = h("div");
  const show = (/** @type {string} */ shell) =>
    fill(line, copyField("Start command", lines[shell]));
  const usual = navigator.userAgent.includes("Windows") ? "powershell" : "posix";
  /** @type {[string, string][]} */
  const shells = [
    ["posix", "Linux or macOS"],
    ["powershell", "PowerShell"],
  ];
  return [radioGroup("Shell", shells, usual, show), show(usual)];
}
