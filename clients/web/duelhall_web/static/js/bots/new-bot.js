// The form that makes a bot: either by uploading it, or with a token for the user's own machine.

import { api, asSentence, path } from "../api.js";
import { askToConfirm, field, form, radioGroup } from "../controls.js";
import { fill, h } from "../dom.js";
import { note, panel } from "../layout.js";
import { navigate } from "../router.js";
import { contestChoices, loadContests, named, namesOf } from "./contests.js";
import { packageField } from "./package-field.js";

/** @type {[string, string][]} */
const WAYS = [
  ["upload", "Upload it"],
  ["token", "Run it myself"],
];

/**
 * Rank a ladder by how likely it is to be the one that the user came for, lowest first: one with an
 * entry list is their class's, and one that an operator has added is some event.
 * @param {import("./contests.js").Contest} ladder
 */
const rank = ({ isRestricted, isMain }) => (isRestricted ? 0 : isMain ? 2 : 1);

/**
 * Return the checkboxes of the ladders that admit the user, with those of the best rank ticked.
 * @param {HostingOverview} overview
 */
async function ladderChoices(overview) {
  const ladders = named((await loadContests()).ladders, namesOf(overview.ladders));
  ladders.sort((one, other) => rank(one) - rank(other));
  const likeliest = ladders.filter((ladder) => rank(ladder) === rank(ladders[0]));
  return contestChoices("Ladders", ladders, namesOf(likeliest));
}

/**
 * Ask before an upload goes to a bot that the user already has.
 * @param {string} wanted
 */
async function confirmName(wanted) {
  /** @type {{bots: OwnBot[]}} */
  const { bots } = await api("GET", "/bots");
  const bot = bots.find(({ name }) => name.toLowerCase() === wanted.toLowerCase());
  const effect =
    "You have a bot of that name. If this upload passes, it plays in that bot's place.";
  return !bot || askToConfirm(`A new version of ${bot.name}?`, effect, "Upload");
}

/**
 * @param {HostingOverview} overview
 * @param {(name: string) => Promise<unknown>} createWithToken
 * @param {AbortSignal} signal
 */
export async function newBotPanel(overview, createWithToken, signal) {
  const name = h("input", { required: true, autocapitalize: "none", spellcheck: "false" });
  const tokenForm = () => [
    note("You get a token, and the bot plays for as long as you run it on your own machine."),
    form(field("Bot name", name), "Create the bot", async () => {
      await createWithToken(name.value.trim());
      name.value = "";
    }),
  ];
  if (!overview.may_upload)
    return panel(
      "A new bot",
      tokenForm(),
      h("p", { class: "muted divided" }, uploadRefusal(overview)),
    );

  const [file, ladders] = [packageField(overview.limits, signal), await ladderChoices(overview)];
  async function upload() {
    const bot = name.value.trim();
    if (!(await confirmName(bot))) return;
    await file.upload(bot, ladders.read());
    if (!signal.aborted) await navigate(path`/bots/${bot}`);
  }
  const trial = h("small", null, "Tick only games that it plays: it must pass a trial in each.");
  const uploadForm = () => [
    note("The server builds it and plays it day and night, with your own machine switched off."),
    form(
      [
        field("Bot name", name),
        file.element,
        h("div", { class: "hinted" }, ladders.element, trial),
      ],
      "Upload the bot",
      upload,
    ),
  ];
  const chosen = h("div", { class: "stack" }, uploadForm());
  const choose = (/** @type {string} */ way) =>
    fill(chosen, way === "upload" ? uploadForm() : tokenForm());
  return panel("A new bot", radioGroup("How it plays", WAYS, "upload", choose), chosen);
}

/** @param {HostingOverview} overview */
export const uploadRefusal = ({ reason }) => [
  h("strong", null, "You cannot upload a bot here."),
  reason && ` ${asSentence(reason)}`,
];
