import { api, path } from "../api.js";
import { button, confirmed, dialog, field, PRIMARY } from "../controls.js";
import { h, spoken } from "../dom.js";
import { fields, localTime, momentIn, note, panel, row, tag, timeInput } from "../layout.js";
import { admissionText } from "../standings/terms.js";
import { clockText, playerLink, timeOf } from "../words.js";
import { act, formDialog, item, list } from "./acts.js";
import { termsFields } from "./terms.js";

/** @param {any} [old] */
function spanFields(old) {
  const inputs = { starts_at: timeInput(old?.starts_at), ends_at: timeInput(old?.ends_at) };
  // A field shows no seconds, so a time that was left alone must not be sent back.
  const changed = () =>
    Object.entries(inputs).filter(([name, { value }]) => value !== localTime(old?.[name]));
  return {
    inputs: fields(field("Start", inputs.starts_at), field("End", inputs.ends_at)),
    read: () => Object.fromEntries(changed().map(([name, input]) => [name, momentIn(input)])),
  };
}

/** @param {any} [old] */
async function edit(old) {
  const [terms, span] = [await termsFields(old), spanFields(old)];
  const body = () => ({ ...terms.read(), ...span.read() });
  formDialog(
    old?.name ?? "A new ladder",
    [terms.inputs, span.inputs],
    old ? "Save" : "Create",
    () => (old ? change(old, body()) : api("POST", "/admin/ladders", body())),
  );
}

/** Saves a ladder's terms, and asks first if they would close it. @param {any} old @param {any} terms */
async function change({ name, status }, terms) {
  const closes = status !== "closed" && terms.ends_at && new Date(terms.ends_at) <= new Date();
  const effect = "That end has passed, so no more matches will start.";
  if (closes && !(await confirmed(`Close ${name} now?`, effect, "Close the ladder"))) return;
  await api("PATCH", path`/admin/ladders/${name}`, terms);
}

/** @param {any} ladder */
function newSeason({ name, clock }) {
  const span = spanFields();
  const effect = note("Everyone starts afresh. The old season stays readable.");
  formDialog(`A new season of ${name}`, [effect, clock && span.inputs], "Start the season", () =>
    api("POST", path`/admin/ladders/${name}/seasons`, span.read()),
  );
}

/** @param {string} ladder */
async function showEntries(ladder) {
  const { entries, trouble } = await api("GET", path`/ladders/${ladder}/entries`);
  const items = entries.map((/** @type {any} */ { name, owner, joined, benched }) => {
    const withdraw = async () => {
      await api("DELETE", path`/ladders/${ladder}/entries/${name}`);
      line.remove();
    };
    const line = item(
      [
        playerLink(name),
        tag(benched ? "benched" : joined ? "connected" : "away", joined && !benched),
      ],
      [owner, benched && ` · ${benched.reason}`],
      act(
        "Withdraw",
        name,
        withdraw,
        "It loses its place in the standings and marks, even after the deadline, until it joins again.",
      ),
    );
    return line;
  });
  const slowed = trouble && note(`It has been slowed down: ${trouble}.`);
  dialog(`Entries in ${ladder}`, slowed, list(items, "No bot has joined yet."));
}

/** @param {any} ladder */
function ladderItem(ladder) {
  const { name, game, clock, status, paused, ends_at } = ladder;
  const address = path`/admin/ladders/${name}`;
  const isLive = !!clock && status !== "closed";
  return item(
    [h("a", { href: path`/ladders/${name}` }, name), !!clock && tag(status, status === "running")],
    [
      `${game}, ${clock ? clockText(clock) : "for rated challenges"}. `,
      admissionText(ladder),
      ends_at && ["End: ", timeOf(ends_at)],
    ],
    clock && button(["Edit", spoken(name)], () => edit(ladder)),
    clock && button(["Entries", spoken(name)], () => showEntries(name)),
    isLive &&
      act(paused ? "Resume" : "Pause", name, () => api("PATCH", address, { paused: !paused })),
    isLive &&
      act(
        "Close",
        name,
        () => api("POST", `${address}/close`),
        "No more matches start. Running ones count.",
      ),
    button(["New season", spoken(name)], () => newSeason(ladder)),
  );
}

export async function laddersSection() {
  /** @type {any[]} */
  const ladders = (await api("GET", "/ladders")).ladders;
  const isOwn = (/** @type {any} */ { name, game, clock }) => clock && name !== game;
  return [
    panel(
      "Your ladders",
      list(ladders.filter(isOwn).map(ladderItem), "None yet."),
      row(button("New ladder", () => edit(), PRIMARY)),
    ),
    panel("Each game's own", list(ladders.filter((ladder) => !isOwn(ladder)).map(ladderItem), "")),
  ];
}
