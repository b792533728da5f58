// The Bots page, where a user creates, renames and deletes bots and manages their tokens.

import { api, path } from "../api.js";
import { button, askToConfirm, copyField, dialog, field, form, PRIMARY } from "../controls.js";
import { openAccountDialog } from "../dialogs/account.js";
import { h, fillKeepingFocus, srOnly } from "../dom.js";
import { downloadButton } from "../downloads.js";
import { listGames } from "../games.js";
import { row } from "../layout.js";
import { isMember } from "../policy.js";
import { poll } from "../polling.js";
import { startCommand } from "../start-command.js";
import { playerLink, timeElement } from "../format.js";

const REFRESH_MS = 2000;

const EXAMPLE = `from duelhall import Bot, Turn

class MyBot(Bot):
    def choose(self, turn: Turn) -> str:
        return turn.rng.choice(turn.legal)`;

/** @param {{name: string, token: string}} issued @param {string} ladder */
function showToken({ name, token }, ladder) {
  const command = `duelhall bot run greedy --url ${location.origin} --ladder ${ladder}`;
  dialog(
    `${name}'s token`,
    h("p", null, "Copy it now: it is shown only this once."),
    copyField("Token", token),
    startCommand(command, "DUELHALL_TOKEN", token),
    h(
      "p",
      { class: "muted" },
      "That runs a built-in bot. Put your own file in place of ",
      h("code", null, "greedy"),
      ".",
    ),
  );
}

/** @param {AbortSignal} signal */
async function ownBots(signal) {
  // Fetched first, so that no failure comes between getting a token and showing it.
  const [{ id: ladder }] = await listGames();
  const list = h("div", { class: "stack" });
  /** @param {string} address @param {object} [body] */
  async function issueToken(address, body) {
    showToken(await api("POST", address, body), ladder);
    await refresh();
  }
  /** @param {string} name */
  function rename(name) {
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
      h("p", { class: "muted" }, "It keeps its tokens, ratings, history and places in contests."),
      form(field("New name", input), "Rename", submit),
    );
    input.select();
  }
  /** @param {string} name */
  async function remove(name) {
    const effect =
      "It resigns its running matches, and leaves the ladders that are still open. Its finished matches stay, without its name. This cannot be undone.";
    if (!(await askToConfirm(`Delete ${name}?`, effect, "Delete"))) return;
    await api("DELETE", path`/bots/${name}`);
    await refresh();
  }
  /**
   * Return a button that keeps the focus through a refresh.
   * @param {string} label @param {string} subject @param {() => unknown} action
   */
  const botButton = (label, subject, action) =>
    button([label, srOnly(subject)], action, { "data-key": `${label} ${subject}` });
  /** @param {string} name @param {string} id */
  async function revoke(name, id) {
    if (
      !(await askToConfirm(
        "Revoke this token?",
        `${name} is disconnected if it is using it.`,
        "Revoke",
      ))
    )
      return;
    await api("DELETE", path`/bots/${name}/tokens/${id}`);
    await refresh();
  }
  /** @param {{name: string, online: boolean, benched: {reason: string, until: string | null} | null, tokens: {id: string, created_at: string}[]}} bot */
  const panel = ({ name, online, benched, tokens }) =>
    h(
      "section",
      { class: "panel stack" },
      h(
        "div",
        { class: "row spread" },
        h(
          "h2",
          null,
          playerLink(name),
          " ",
          h("span", { class: online ? "tag good" : "tag" }, online ? "online" : "offline"),
        ),
        row(
          botButton("New token", `for ${name}`, () => issueToken(path`/bots/${name}/tokens`)),
          botButton("Rename", name, () => rename(name)),
          botButton("Delete", name, () => remove(name)),
        ),
      ),
      benched &&
        h(
          "p",
          { class: "failure" },
          "Benched",
          benched.until && [" until ", timeElement(benched.until)],
          `: ${benched.reason}`,
        ),
      tokens.length
        ? h(
            "ul",
            { class: "list" },
            tokens.map(({ id, created_at }) =>
              h(
                "li",
                null,
                h("span", null, "Token made ", timeElement(created_at)),
                button("Revoke", () => revoke(name, id), { "data-key": id }),
              ),
            ),
          )
        : h("p", { class: "muted" }, "It has no token, so it cannot connect."),
    );
  let [shown, requestCount] = ["", 0];
  async function refresh() {
    const requestNumber = ++requestCount;
    const { bots } = await api("GET", "/bots");
    const isLatest = requestNumber === requestCount;
    if (isLatest && shown !== (shown = JSON.stringify(bots)))
      fillKeepingFocus(list, bots.map(panel));
  }
  await refresh();
  poll(refresh, () => REFRESH_MS, signal);

  const name = h("input", { required: true, autocapitalize: "none" });
  const create = () =>
    issueToken("/bots", { name: name.value.trim() }).then(() => (name.value = ""));
  return [
    h(
      "section",
      { class: "panel" },
      h("h2", null, "A new bot"),
      form(field("Bot name", name), "Create the bot", create),
    ),
    list,
  ];
}

/** @type {Page} */
export async function botsPage(_, signal) {
  const registerPrompt = h(
    "section",
    { class: "panel stack" },
    h("h2", null, "A bot needs an owner"),
    h("p", null, "Register, and you can create bots here and put them on a ladder."),
    h(
      "div",
      { class: "row" },
      button("Register", () => openAccountDialog(true), PRIMARY),
      button("Sign in", () => openAccountDialog(false)),
    ),
  );
  const body = h(
    "div",
    { class: "page stack" },
    h("h1", null, "Your bots"),
    h(
      "div",
      { class: "columns" },
      h("div", { class: "stack" }, isMember() ? await ownBots(signal) : registerPrompt),
      h(
        "section",
        { class: "panel stack" },
        h("h2", null, "This is a whole bot"),
        h("pre", null, EXAMPLE),
        h(
          "p",
          null,
          "Save it as ",
          h("code", null, "my_bot.py"),
          " and give that to ",
          h("code", null, "duelhall bot run"),
          ". The server lists the legal moves, so any language with a websocket will do as well.",
        ),
        row(downloadButton("Download the HTTP routes, as OpenAPI", "/openapi.json")),
      ),
    ),
  );
  return { title: "Bots", body };
}
