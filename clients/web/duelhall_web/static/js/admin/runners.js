// The admin page's Runners section: the runners that are online, and the tokens that they use.

import { api, path } from "../api.js";
import { button, copyField, dialog, field, PRIMARY } from "../controls.js";
import { h } from "../dom.js";
import { pluralize, timeElement } from "../format.js";
import { note, panel, row, tag } from "../layout.js";
import { actionButton, actionList, formDialog, listItem } from "./action-lists.js";

/** @param {{name: string, token: string}} issued */
function showToken({ name, token }) {
  const command = `DUELHALL_RUNNER_TOKEN=${token} duelhall runner --url ${location.origin}`;
  dialog(
    `The runner token ${name}`,
    h("p", null, "Copy it now: it is shown only this once."),
    copyField("Token", token),
    copyField("Start command", command),
    note("Whoever has it can fetch uploaded bots and play as them, and can do nothing else."),
  );
}

function openTokenDialog() {
  const name = h("input", { required: true, autofocus: true, autocapitalize: "none" });
  const inputs = [note("Name it after the machine that will use it."), field("Name", name)];
  formDialog("A new runner token", inputs, "Create", async () =>
    showToken(await api("POST", "/admin/runner-tokens", { name: name.value.trim() })),
  );
}

/** @param {any} runner */
const runnerItem = ({ name, token, bots, builds }) =>
  listItem(
    [name, tag("online", true)],
    `${pluralize(bots, "bot")} · ${pluralize(builds, "build")} under way · token ${token}`,
  );

/** @param {any} token */
const tokenItem = ({ id, name, created_at, last_seen_at }) =>
  listItem(
    name,
    [
      ["Made ", timeElement(created_at), " · "],
      last_seen_at ? ["last seen ", timeElement(last_seen_at)] : "never used",
    ],
    actionButton(
      "Revoke",
      name,
      () => api("DELETE", path`/admin/runner-tokens/${id}`),
      "The runners that use it stop at once, and their bots move to other runners, if there are any. No bot loses a rating.",
    ),
  );

/** @param {string} uploads */
const uploadPolicy = (uploads) =>
  h(
    "p",
    null,
    uploads === "all"
      ? "Everyone with an account. To allow only operators and people on a roster, start the server with "
      : [
          "Operators, and people on a ",
          h("a", { href: "/admin/rosters" }, "roster"),
          ". To allow everyone with an account, start the server with ",
        ],
    h("code", null, `DUELHALL_UPLOADS=${uploads === "all" ? "roster" : "all"}`),
    ".",
  );

export async function runnersSection() {
  const [{ runners }, { tokens }, { uploads }] = await Promise.all([
    api("GET", "/admin/runners"),
    api("GET", "/admin/runner-tokens"),
    api("GET", "/hosting"),
  ]);
  return [
    panel(
      "Runners",
      note("A runner builds uploaded bots and plays them. More can join from other machines."),
      actionList(
        runners.map(runnerItem),
        "None is online, so uploads wait and no hosted bot plays.",
      ),
    ),
    panel(
      "Runner tokens",
      actionList(tokens.map(tokenItem), "None yet."),
      row(button("New token", openTokenDialog, PRIMARY)),
    ),
    panel("Who can upload", uploadPolicy(uploads)),
  ];
}
