// Lists a hosted bot's versions, with buttons to read their logs, download, restore or delete them.

import { api, asSentence, path } from "../api.js";
import { askToConfirm, button } from "../controls.js";
import { h, srOnly } from "../dom.js";
import { download } from "../downloads.js";
import { timeElement } from "../format.js";
import { note, tag } from "../layout.js";
import { showVersionLogs } from "./logs.js";
import { sizeText } from "./sizes.js";
import { isPending } from "./status.js";

/**
 * @param {string} bot
 * @param {BotVersion} version
 * @param {number | null} liveNumber
 * @param {() => Promise<unknown>} refresh
 */
function versionItem(bot, version, liveNumber, refresh) {
  const { number, status, live, label, filename, size, uploaded_at, problem, frozen_for } = version;
  const address = path`/bots/${bot}/versions/${number}`;
  /** @param {string} text @param {string} joiner @param {() => unknown} action */
  const versionButton = (text, joiner, action) =>
    button([text, srOnly(`${joiner} version ${number}`)], action, {
      "data-key": `${text} ${number}`,
    });
  async function makeLive() {
    await api("PATCH", path`/bots/${bot}/hosting`, { live: number });
    await refresh();
    // The button that had the focus is gone.
    /** @type {HTMLElement | null} */ (
      document.querySelector(`[data-key="Logs ${number}"]`)
    )?.focus();
  }
  async function remove() {
    const effect = "Its files and its build log are lost. Its matches and ratings stay.";
    if (!(await askToConfirm(`Delete version ${number}?`, effect, "Delete"))) return;
    await api("DELETE", address);
    await refresh();
  }
  return h(
    "li",
    null,
    h(
      "span",
      null,
      h("b", null, `Version ${number}`),
      tag(live ? "live" : status, live),
      h("small", null, `${filename} · ${sizeText(size)} · `, timeElement(uploaded_at)),
      status === "rejected" && problem && h("small", null, asSentence(problem)),
      label && h("small", null, `Its matches are recorded as ${label}.`),
      frozen_for.length > 0 && h("small", null, `Frozen for ${frozen_for.join(", ")}.`),
    ),
    h(
      "div",
      { class: "row" },
      !isPending(version) && versionButton("Logs", "of", () => showVersionLogs(bot, number)),
      versionButton("Download", "", () => download(`${address}/package`)),
      status === "passed" &&
        !live &&
        (number < (liveNumber ?? 0)
          ? versionButton("Roll back", "to", makeLive)
          : versionButton("Make live", "", makeLive)),
      !live && !frozen_for.length && versionButton("Delete", "", remove),
    ),
  );
}

/** @param {string} bot @param {BotVersion[]} versions @param {() => Promise<unknown>} refresh */
export function versionList(bot, versions, refresh) {
  const live = versions.find((version) => version.live)?.number ?? null;
  const items = versions.map((version) => versionItem(bot, version, live, refresh));
  return items.length ? h("ul", { class: "list versions" }, items) : note("None yet.");
}
