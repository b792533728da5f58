// Shows a hosted bot's logs: those of a version's build and trial, and that of a match.

import { api, path, Refusal } from "../api.js";
import { button, dialog } from "../controls.js";
import { h, saveFile } from "../dom.js";
import { note, row } from "../layout.js";
import { stylesLoaded } from "./stylesheet.js";

// A terminal's colour codes, which compilers and logging libraries write.
const COLOUR_CODES = /\x1b\[[\d;]*[mK]/g;

/** @param {string} label @param {string} text */
const logView = (label, text) =>
  h(
    "pre",
    { class: "log", role: "region", "aria-label": label, tabindex: 0 },
    text.replace(COLOUR_CODES, ""),
  );

/** @param {string} title @param {Child[]} content */
const logDialog = (title, ...content) => dialog(title, content).classList.add("wide");

/**
 * Fetch and draw those logs of a version that are not empty.
 * @param {string} bot @param {number} number
 */
export async function versionLogs(bot, number) {
  const { build_log, trial_log } = await api("GET", path`/bots/${bot}/versions/${number}`);
  return Object.entries({ "Build log": build_log, "Trial log": trial_log })
    .filter(([, text]) => text.trim())
    .map(([label, text]) =>
      h("div", { class: "titled-log" }, h("h3", null, label), logView(label, text)),
    );
}

/** @param {string} bot @param {number} number */
export async function showVersionLogs(bot, number) {
  const logs = await versionLogs(bot, number);
  logDialog(`${bot}, version ${number}`, logs.length ? logs : note("Nothing was logged."));
}

/** @param {string} bot @param {string} match */
export async function showMatchLog(bot, match) {
  const title = `${bot}'s log`;
  const found = await api("GET", path`/bots/${bot}/logs/${match}`).catch((problem) => {
    if (!(problem instanceof Refusal && problem.code === "not_found")) throw problem;
  });
  await stylesLoaded;
  if (!found)
    return logDialog(
      title,
      note(
        "There is no log of this match. A log arrives a moment after a hosted bot's match ends, and only its newest logs are kept.",
      ),
    );
  if (!found.log.trim())
    return logDialog(title, note("It wrote nothing to standard error, and made no fault."));
  const save = () => saveFile(`${bot}-${match}.log`, new Blob([found.log]));
  logDialog(
    title,
    note("What it wrote to standard error, and its faults. The server shows this to you alone."),
    logView("Match log", found.log),
    row(button("Download", save)),
  );
}

/**
 * Return a button that opens a match's log for each of the user's hosted bots among `players`.
 * @param {string} match @param {string[]} players
 */
export async function ownLogButtons(match, players) {
  /** @type {HostingOverview} */
  const { bots } = await api("GET", "/hosting");
  return bots
    .filter(({ name }) => players.includes(name))
    .map(({ name }) => button(`${name}'s log`, () => showMatchLog(name, match)));
}
