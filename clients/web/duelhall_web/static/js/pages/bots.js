// Where a developer makes a bot's account, and gets and revokes its tokens.

import { api, path } from "../api.js";
import { button, confirmed, copyable, dialog, field, form, PRIMARY } from "../controls.js";
import { openAccountDialog } from "../dialogs/account.js";
import { fill, h, spoken } from "../dom.js";
import { listGames } from "../games.js";
import { socket } from "../socket.js";
import { playerLink, timeOf } from "../words.js";

const EXAMPLE = `from duelhall import Bot, Turn

class MyBot(Bot):
    def choose(self, turn: Turn) -> str:
        return turn.rng.choice(turn.legal)`;

/** @param {{name: string, token: string}} issued */
async function showToken({ name, token }) {
  const [{ id }] = await listGames();
  const command = `duelhall bot run greedy --url ${location.origin} --token ${token} --ladder ${id}`;
  dialog(
    `${name}'s token`,
    h("p", null, "Copy it now: it is shown only this once."),
    copyable("Token", token),
    copyable("Start command", command),
    h(
      "p",
      { class: "muted" },
      "That runs a built-in bot. Put your own file in place of ",
      h("code", null, "greedy"),
      ".",
    ),
  );
}

async function ownBots() {
  const list = h("div", { class: "stack" });
  /** @param {string} address @param {object} [body] */
  async function issue(address, body) {
    await showToken(await api("POST", address, body));
    await refresh();
  }
  /** @param {string} name @param {string} id */
  async function revoke(name, id) {
    if (
      !(await confirmed(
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
        { class: "row apart" },
        h(
          "h2",
          null,
          playerLink(name),
          " ",
          h("span", { class: online ? "tag good" : "tag" }, online ? "online" : "offline"),
        ),
        button(["New token", spoken(`for ${name}`)], () => issue(path`/bots/${name}/tokens`)),
      ),
      benched &&
        h(
          "p",
          { class: "failure" },
          "Benched",
          benched.until && [" until ", timeOf(benched.until)],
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
                h("span", null, "Token made ", timeOf(created_at)),
                button("Revoke", () => revoke(name, id)),
              ),
            ),
          )
        : h("p", { class: "muted" }, "It has no token, so it cannot connect."),
    );
  const refresh = async () => fill(list, (await api("GET", "/bots")).bots.map(panel));

  const name = h("input", { required: true, autocapitalize: "none" });
  const create = () => issue("/bots", { name: name.value.trim() }).then(() => (name.value = ""));
  return [
    h(
      "section",
      { class: "panel" },
      h("h2", null, "A new bot"),
      form(field("Bot name", name), "Create the bot", create),
    ),
    await refresh(),
  ];
}

/** @type {Page} */
export async function botsPage() {
  const invitation = h(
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
  const isMember = socket.account && !socket.account.guest;
  const body = h(
    "div",
    { class: "page stack" },
    h("h1", null, "Your bots"),
    h(
      "div",
      { class: "columns" },
      h("div", { class: "stack" }, isMember ? await ownBots() : invitation),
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
        h("a", { href: "/api/v1/openapi.json" }, "The HTTP routes, as OpenAPI"),
      ),
    ),
  );
  return { title: "Bots", body };
}
