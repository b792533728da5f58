// Lists the user's bots, with buttons to rename and delete them and to manage their tokens.

import { api, path } from "../api.js";
import { askToConfirm, button, dialog, field, form } from "../controls.js";
import { h, srOnly } from "../dom.js";
import { playerLink, timeElement } from "../format.js";
import { note, row, tag } from "../layout.js";
import { benchNotice, statusParagraphs } from "./status.js";

/**
 * @typedef {object} Actions
 * @property {() => Promise<unknown>} refresh
 * @property {(address: string) => Promise<unknown>} issueToken
 */

/** @param {string} name @param {Actions} actions */
function rename(name, { refresh }) {
  const input = h("input", {
    required: true,
    autocapitalize: "none",
    value: name,
    autofocus: true,
  });
  async function submit() {
    await api("PATCH", path`/bots/${name}`, { name: input.value.trim() });
    box.close();
    await refresh();
  }
  const box = dialog(
    `Rename ${name}`,
    note("It keeps its tokens, uploads, ratings, history and places in contests."),
    form(field("New name", input), "Rename", submit),
  );
  input.select();
}

/** @param {string} name @param {boolean} hasUploads @param {Actions} actions */
async function remove(name, hasUploads, { refresh }) {
  const uploads = hasUploads ? " Its uploads and logs are deleted." : "";
  const effect = `It resigns its running matches, and leaves the ladders that are still open.${uploads} Its finished matches stay, without its name. This cannot be undone.`;
  if (!(await askToConfirm(`Delete ${name}?`, effect, "Delete"))) return;
  await api("DELETE", path`/bots/${name}`);
  await refresh();
}

/** @param {OwnBot} bot @param {Actions} actions */
function tokenList({ name, tokens }, { refresh }) {
  /** @param {string} id */
  async function revoke(id) {
    const effect = `${name} is disconnected if it is using it.`;
    if (!(await askToConfirm("Revoke this token?", effect, "Revoke"))) return;
    await api("DELETE", path`/bots/${name}/tokens/${id}`);
    await refresh();
  }
  const items = tokens.map(({ id, created_at }) =>
    h(
      "li",
      null,
      h("span", null, "Token made ", timeElement(created_at)),
      button("Revoke", () => revoke(id), { "data-key": id }),
    ),
  );
  return h("ul", { class: "list" }, items);
}

/**
 * @param {OwnBot} bot
 * @param {Hosting | undefined} hosting Missing if the bot has no upload.
 * @param {boolean} mayUpload
 * @param {Actions} actions
 */
export function botPanel(bot, hosting, mayUpload, actions) {
  const { name, online, hosted, benched, tokens } = bot;
  /** @param {string} label @param {string} subject @param {() => unknown} action */
  const botButton = (label, subject, action) =>
    button([label, srOnly(subject)], action, { "data-key": `${label} ${subject}` });
  const href = path`/bots/${name}`;
  const link = h(
    "a",
    { class: hosting ? "button primary" : "button", href, "data-key": href },
    hosting ? "Manage" : "Upload",
    srOnly(name),
  );
  return h(
    "section",
    { class: "panel stack" },
    h(
      "h2",
      null,
      playerLink(name),
      hosted && tag("hosted"),
      tag(online ? "online" : "offline", online),
    ),
    hosting && statusParagraphs(hosting),
    benchNotice(benched),
    tokens.length
      ? tokenList(bot, actions)
      : !hosting && note("It has no token, so it cannot connect."),
    row(
      (hosting || mayUpload) && link,
      // While a bot is hosted, the server refuses its owner's tokens.
      !hosted && botButton("New token", `for ${name}`, () => actions.issueToken(`${href}/tokens`)),
      botButton("Rename", name, () => rename(name, actions)),
      botButton("Delete", name, () => remove(name, !!hosting, actions)),
    ),
  );
}
