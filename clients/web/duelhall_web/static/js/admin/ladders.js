// The admin page's Ladders section: create, edit, pause and close ladders, and start seasons.

import { api, path } from "../api.js";
import { button, askToConfirm, checkbox, dialog, field, PRIMARY } from "../controls.js";
import { h, srOnly } from "../dom.js";
import { fields, localTime, readTimeInput, note, panel, row, tag, timeInput } from "../layout.js";
import { isDefaultLadder } from "../standings/default-ladders.js";
import { entryRulesText } from "../standings/entry-rules.js";
import { capitalize, clockText, playerLink, timeElement } from "../format.js";
import { actionButton, formDialog, listItem, actionList } from "./action-lists.js";
import { contestFields } from "./contest-fields.js";
import { showVersions } from "./ladder-versions.js";

/**
 * Return the start and end inputs, and a `read` function for the ones that changed.
 * @param {any} [old]
 */
function dateFields(old) {
  const inputs = { starts_at: timeInput(old?.starts_at), ends_at: timeInput(old?.ends_at) };
  // A field shows no seconds, so a time that was left alone must not be sent back.
  const changed = () =>
    Object.entries(inputs).filter(([name, { value }]) => value !== localTime(old?.[name]));
  return {
    inputs: fields(field("Start", inputs.starts_at), field("End", inputs.ends_at)),
    read: () => Object.fromEntries(changed().map(([name, input]) => [name, readTimeInput(input)])),
  };
}

/**
 * Open the form that edits the ladder `old`, or creates a ladder without it.
 * @param {any} [old]
 */
async function openLadderDialog(old) {
  const [terms, dates] = [await contestFields(old), dateFields(old)];
  let house = old?.house ?? false;
  const houseField = checkbox("The house bots join it", house, (on) => (house = on));
  const body = () => ({ ...terms.read(), ...dates.read(), house });
  formDialog(
    old?.name ?? "A new ladder",
    [terms.inputs, dates.inputs, houseField],
    old ? "Save" : "Create",
    () => (old ? saveLadder(old, body()) : api("POST", "/admin/ladders", body())),
  );
}

/**
 * Save a ladder's terms, asking first if its new end time would close it.
 * @param {any} old @param {any} terms
 */
async function saveLadder({ name, status }, terms) {
  const closes = status !== "closed" && terms.ends_at && new Date(terms.ends_at) <= new Date();
  const effect = "That end has passed, so no more matches will start.";
  if (closes && !(await askToConfirm(`Close ${name} now?`, effect, "Close the ladder"))) return;
  await api("PATCH", path`/admin/ladders/${name}`, terms);
}

/** @param {any} ladder */
function openSeasonDialog({ name, clock }) {
  const dates = dateFields();
  const effect = note("Everyone starts afresh. The old season stays readable.");
  formDialog(`A new season of ${name}`, [effect, clock && dates.inputs], "Start the season", () =>
    api("POST", path`/admin/ladders/${name}/seasons`, dates.read()),
  );
}

/**
 * List a ladder's bots in a dialog, each with a button that withdraws it.
 * @param {string} ladder
 */
async function showEntries(ladder) {
  const { entries, trouble, waiting } = await api("GET", path`/ladders/${ladder}/entries`);
  const items = entries.map((/** @type {any} */ { name, owner, joined, benched, hosted }) => {
    const withdraw = async () => {
      await api("DELETE", path`/ladders/${ladder}/entries/${name}`);
      line.remove();
    };
    const line = listItem(
      [
        playerLink(name),
        hosted && tag("hosted"),
        tag(benched ? "benched" : joined ? "connected" : "away", joined && !benched),
      ],
      [owner, benched && ` · ${benched.reason}`],
      actionButton(
        "Withdraw",
        name,
        withdraw,
        "It loses its place in the standings and marks, even after the deadline, until it joins again.",
      ),
    );
    return line;
  });
  const slowed = trouble && note(`It has been slowed down: ${trouble}.`);
  const stalled = waiting && note(`${capitalize(waiting)}.`);
  dialog(`Entries in ${ladder}`, slowed, stalled, actionList(items, "No bot has joined yet."));
}

/** @param {any} ladder */
function ladderItem(ladder) {
  const { name, game, seats, clock, status, paused, ends_at } = ladder;
  const address = path`/admin/ladders/${name}`;
  const isLive = !!clock && status !== "closed";
  return listItem(
    [h("a", { href: path`/ladders/${name}` }, name), !!clock && tag(status, status === "running")],
    [
      `${game}, ${seats > 2 ? `${seats} players, ` : ""}${clock ? clockText(clock) : "for rated challenges"}. `,
      entryRulesText(ladder),
      ends_at && ["End: ", timeElement(ends_at)],
    ],
    clock && button(["Edit", srOnly(name)], () => openLadderDialog(ladder)),
    clock && button(["Entries", srOnly(name)], () => showEntries(name)),
    clock && button(["Versions", srOnly(name)], () => showVersions(name)),
    isLive &&
      actionButton(paused ? "Resume" : "Pause", name, () =>
        api("PATCH", address, { paused: !paused }),
      ),
    isLive &&
      actionButton(
        "Close",
        name,
        () => api("POST", `${address}/close`),
        "No more matches start. Running ones count.",
      ),
    button(["New season", srOnly(name)], () => openSeasonDialog(ladder)),
  );
}

export async function laddersSection() {
  /** @type {any[]} */
  const ladders = (await api("GET", "/ladders")).ladders;
  const isCustom = (/** @type {Ladder} */ ladder) => !isDefaultLadder(ladder);
  return [
    panel(
      "Your ladders",
      actionList(ladders.filter(isCustom).map(ladderItem), "None yet."),
      row(button("New ladder", () => openLadderDialog(), PRIMARY)),
    ),
    panel("Each game's own", actionList(ladders.filter(isDefaultLadder).map(ladderItem), "")),
  ];
}
