// The Bots page, where a user makes a bot and sees those that they have.

import { api } from "../api.js";
import { botPanel } from "../bots/bot-list.js";
import { newBotPanel } from "../bots/new-bot.js";
import { redrawOnChange, refresher } from "../bots/refreshing.js";
import { runnerWarning } from "../bots/status.js";
import { stylesLoaded } from "../bots/stylesheet.js";
import { showToken } from "../bots/token-dialog.js";
import { button, PRIMARY } from "../controls.js";
import { openAccountDialog } from "../dialogs/account.js";
import { h } from "../dom.js";
import { downloadButton } from "../downloads.js";
import { listGames } from "../games.js";
import { page, panel, row } from "../layout.js";
import { isMember } from "../policy.js";
import { poll } from "../polling.js";
import { botPage } from "./bot.js";

const REFRESH_MS = 2000;

const EXAMPLE = `from duelhall import Bot, Turn

class MyBot(Bot):
    def choose(self, turn: Turn) -> str:
        return turn.rng.choice(turn.legal)`;

/** @param {string} text */
const code = (text) => h("code", null, text);

const examplePanel = () =>
  panel(
    "This is a whole bot",
    h("pre", null, EXAMPLE),
    h(
      "p",
      null,
      "Save it as ",
      code("my_bot.py"),
      ". Upload that, or give it to ",
      code("duelhall bot run"),
      ".",
    ),
    h(
      "p",
      null,
      "In another language, a bot reads each position as a line of JSON and prints one of the legal moves. ",
      code("duelhall bot new"),
      " writes a starter in C++, Rust, Java, Go or JavaScript.",
    ),
    row(downloadButton("Download the HTTP routes, as OpenAPI", "/openapi.json")),
  );

const registerPrompt = () =>
  panel(
    "A bot needs an owner",
    h("p", null, "Register, and you can create bots here and put them on a ladder."),
    row(
      button("Register", () => openAccountDialog(true), PRIMARY),
      button("Sign in", () => openAccountDialog(false)),
    ),
  );

/** @param {Child[]} contents */
const columns = (...contents) =>
  h(
    "div",
    { class: "columns" },
    contents.map((content) => h("div", { class: "stack" }, content)),
  );

/** @param {AbortSignal} signal */
async function ownBots(signal) {
  /** @returns {Promise<[{bots: OwnBot[]}, HostingOverview]>} */
  const load = () => Promise.all([api("GET", "/bots"), api("GET", "/hosting")]);
  // The games are fetched now, so that no failure comes between getting a token and showing it.
  const [first, [{ id: ladder }]] = await Promise.all([load(), listGames(), stylesLoaded]);

  /** @param {string} address @param {object} [body] */
  async function issueToken(address, body) {
    showToken(await api("POST", address, body), ladder);
    await refresh();
  }
  const list = h("div", { class: "stack bot-list" });
  const drawList = redrawOnChange(
    list,
    /** @param {OwnBot[]} bots @param {Hosting[]} uploaded @param {boolean} mayUpload */
    (bots, uploaded, mayUpload) =>
      bots.map((bot) => {
        const hosting = uploaded.find(({ name }) => name === bot.name);
        return botPanel(bot, hosting, mayUpload, { refresh, issueToken });
      }),
  );
  const warning = runnerWarning();
  /** @param {typeof first} data */
  function show([{ bots }, overview]) {
    drawList(bots, overview.bots, overview.may_upload);
    warning.show(overview);
  }
  const refresh = refresher(load, show);
  show(first);
  const newBot = await newBotPanel(first[1], (name) => issueToken("/bots", { name }), signal);
  poll(refresh, () => REFRESH_MS, signal);
  return [
    warning.element,
    first[0].bots.length
      ? columns(list, [newBot, examplePanel()])
      : columns([newBot, list], examplePanel()),
  ];
}

/** @type {Page} */
export async function botsPage(name, signal) {
  if (name && isMember()) return botPage(name, signal);
  const content = isMember() ? await ownBots(signal) : columns(registerPrompt(), examplePanel());
  return { ...page("Your bots", content), title: "Bots" };
}
