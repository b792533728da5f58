// The admin page's Tournaments section: create, start, reschedule and cancel tournaments.

import { api, path } from "../api.js";
import { button, field, PRIMARY, select } from "../controls.js";
import { h, srOnly } from "../dom.js";
import { fields, readTimeInput, note, panel, row, tag, timeInput } from "../layout.js";
import { timeElement } from "../format.js";
import { actionButton, formDialog, listItem, actionList } from "./action-lists.js";
import { readNumberInput, numberInput, contestFields } from "./contest-fields.js";

const HOUR_MS = 3_600_000;
const WEEK_MINUTES = 7 * 24 * 60;

const inAnHour = () => new Date(Date.now() + HOUR_MS).toISOString();

async function openCreateDialog() {
  const [terms, { ladders }] = await Promise.all([contestFields(), api("GET", "/ladders")]);
  const rounds = numberInput(null, { placeholder: "automatic", max: 255, disabled: true });
  const format = select(
    [
      ["round-robin", "Round robin"],
      ["swiss", "Swiss"],
      ["knockout", "Knockout"],
    ],
    "",
    (chosen) => (rounds.disabled = chosen !== "swiss"),
  );
  const start = timeInput(inAnHour(), true);
  const games = numberInput(null, { placeholder: "one a seat", max: 1000 });
  const checkIn = numberInput(60, { required: true, max: WEEK_MINUTES });
  const absence = numberInput(120, { required: true, min: 0, max: WEEK_MINUTES * 60 });
  const atOnce = numberInput(null, { placeholder: "no limit", max: 1000 });
  const seeding = select(
    [["", "The game's own"], ...ladders.map((/** @type {any} */ { name }) => [name, name])],
    "",
  );
  const tournamentFields = fields(
    field("Format", format),
    field("Rounds of a Swiss", rounds),
    field("Start", start),
    field("Games for each pairing", games),
    field("Minutes to check in", checkIn),
    field("Seconds away that forfeit", absence),
    field("Matches at once", atOnce),
    field("Seeds from the ladder", seeding),
  );
  formDialog("A new tournament", [terms.inputs, tournamentFields], "Create", () =>
    api("POST", "/admin/tournaments", {
      ...terms.read(),
      format: format.value,
      starts_at: readTimeInput(start),
      games: readNumberInput(games),
      rounds: rounds.disabled ? null : readNumberInput(rounds),
      check_in_ms: +checkIn.value * 60_000,
      absence_ms: +absence.value * 1000,
      at_once: readNumberInput(atOnce),
      seeding: seeding.value || null,
    }),
  );
}

/** @param {any} tournament */
function openRescheduleDialog({ name, status, starts_at }) {
  const start = timeInput(Date.parse(starts_at) > Date.now() ? starts_at : inAnHour(), true);
  const effect = `${status === "cancelled" ? "It is on again. " : ""}Those who have checked in stay checked in.`;
  formDialog(`Reschedule: ${name}`, [note(effect), field("Start", start)], "Reschedule", () =>
    api("POST", path`/admin/tournaments/${name}/start`, { starts_at: readTimeInput(start) }),
  );
}

/** @param {any} tournament */
function tournamentItem(tournament) {
  const { name, game, format, status, starts_at } = tournament;
  const address = path`/admin/tournaments/${name}`;
  return listItem(
    [h("a", { href: path`/tournaments/${name}` }, name), tag(status, status === "running")],
    [`${game}, ${format}. Start: `, timeElement(starts_at)],
    status === "upcoming" &&
      actionButton(
        "Start now",
        name,
        () => api("POST", `${address}/start`, {}),
        "Only those who have checked in play.",
      ),
    ["upcoming", "cancelled"].includes(status) &&
      button(["Reschedule", srOnly(name)], () => openRescheduleDialog(tournament)),
    ["upcoming", "running"].includes(status) &&
      actionButton(
        "Call off",
        name,
        () => api("POST", `${address}/cancel`),
        "No more games begin, and its name can be used again.",
      ),
  );
}

export async function tournamentsSection() {
  const { tournaments } = await api("GET", "/tournaments");
  return panel(
    "Tournaments",
    actionList(tournaments.map(tournamentItem), "None yet."),
    row(button("New tournament", openCreateDialog, PRIMARY)),
  );
}
