import { api, path } from "../api.js";
import { button, field, PRIMARY, select } from "../controls.js";
import { h } from "../dom.js";
import { fields, momentIn, panel, row, tag, timeInput } from "../layout.js";
import { timeOf } from "../words.js";
import { act, formDialog, item, list } from "./acts.js";
import { numberIn, numberInput, termsFields } from "./terms.js";

const HOUR_MS = 3_600_000;

async function create() {
  const [terms, { ladders }] = await Promise.all([termsFields(), api("GET", "/ladders")]);
  const format = select(
    [
      ["round-robin", "Round robin"],
      ["knockout", "Knockout"],
    ],
    "",
  );
  const start = timeInput(new Date(Date.now() + HOUR_MS).toISOString(), true);
  const [games, checkIn, absence] = [2, 60, 120].map((value) =>
    numberInput(value, { required: true }),
  );
  const atOnce = numberInput(null, { placeholder: "no limit" });
  const seeding = select(
    [["", "The game's own"], ...ladders.map((/** @type {any} */ { name }) => [name, name])],
    "",
  );
  const own = fields(
    field("Format", format),
    field("Start", start),
    field("Games for each pairing", games),
    field("Minutes to check in", checkIn),
    field("Seconds away that forfeit", absence),
    field("Matches at once", atOnce),
    field("Seeds from the ladder", seeding),
  );
  formDialog("A new tournament", [terms.inputs, own], "Create", () =>
    api("POST", "/admin/tournaments", {
      ...terms.read(),
      format: format.value,
      starts_at: momentIn(start),
      games: +games.value,
      check_in_ms: +checkIn.value * 60_000,
      absence_ms: +absence.value * 1000,
      at_once: numberIn(atOnce),
      seeding: seeding.value || null,
    }),
  );
}

/** @param {any} tournament */
function tournamentItem({ name, game, format, status, starts_at }) {
  const address = path`/admin/tournaments/${name}`;
  return item(
    [h("a", { href: path`/tournaments/${name}` }, name), tag(status, status === "running")],
    [`${game}, ${format}. Start: `, timeOf(starts_at)],
    status === "upcoming" &&
      act(
        "Start now",
        name,
        () => api("POST", `${address}/start`, {}),
        "Only those who have checked in play.",
      ),
    ["upcoming", "running"].includes(status) &&
      act("Call off", name, () => api("POST", `${address}/cancel`), "No more games begin."),
  );
}

export async function tournamentsSection() {
  const { tournaments } = await api("GET", "/tournaments");
  return panel(
    "Tournaments",
    list(tournaments.map(tournamentItem), "None yet."),
    row(button("New tournament", create, PRIMARY)),
  );
}
