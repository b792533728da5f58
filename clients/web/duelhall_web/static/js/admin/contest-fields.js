// The form fields that ladders and tournaments share.

import { field, select } from "../controls.js";
import { fill, h } from "../dom.js";
import { listAllGames } from "../games.js";
import { fields } from "../layout.js";
import { idToLabel } from "../format.js";

/** @param {number | null} [value] @param {object} [properties] */
export const numberInput = (value, properties) =>
  h("input", { type: "number", min: 1, value, ...properties });

/** @param {HTMLInputElement} input */
export const readNumberInput = (input) => (input.value ? +input.value : null);

/**
 * Split an input's text at commas and spaces.
 * @param {HTMLInputElement} input
 */
const readNameList = (input) => input.value.split(/[\s,]+/).filter(Boolean);

/**
 * Return the shared inputs, and a `read` function that turns them into a request body.
 * @param {any} [old] The terms to change. Without them it also asks for a name, a game
 * and, where the game leaves a choice, the number of seats.
 */
export async function contestFields(old) {
  const games = await listAllGames();
  const name = h("input", { required: true, autocapitalize: "none", autofocus: true });
  const game = select(
    games.map(({ id, title }) => [id, title]),
    old?.game ?? "",
    drawOptionFields,
  );
  const optionFields = fields();
  /** @type {[string, () => unknown][]} */
  let options = [];
  let seats = select([], "");
  function drawOptionFields() {
    const chosen = games.find(({ id }) => id === game.value);
    const counts = chosen?.seat_counts ?? [];
    seats = select(
      counts.map((count) => [`${count}`, `${count}`]),
      "",
    );
    const offered = Object.entries(chosen?.options ?? {});
    const controls = offered.map(([option, values]) =>
      select(
        values.map((value) => [`${value}`, `${value}`]),
        `${old?.options[option]}`,
      ),
    );
    options = offered.map(([option, values], n) => [
      option,
      () => values[controls[n].selectedIndex],
    ]);
    fill(
      optionFields,
      !old && counts.length > 1 && field("Players in each match", seats),
      offered.map(([option], n) => field(idToLabel(option), controls[n])),
    );
  }
  drawOptionFields();
  const seconds = { required: true, step: "any" };
  const initial = numberInput((old?.clock.initial_ms ?? 60_000) / 1000, {
    ...seconds,
    max: 10_800,
  });
  const increment = numberInput((old?.clock.increment_ms ?? 1000) / 1000, {
    ...seconds,
    min: 0,
    max: 600,
  });
  const [groups, names] = ["groups", "names"].map((list) =>
    h("input", { value: old?.[list].join(", "), autocapitalize: "none" }),
  );
  const entries = numberInput(old?.entries_per_owner, { placeholder: "no limit", max: 1000 });
  return {
    inputs: [
      !old && fields(field("Name", name), field("Game", game)),
      optionFields,
      fields(
        field("Clock, in seconds", initial),
        field("Seconds added each move", increment),
        field("Only these groups", groups),
        field("Or these accounts", names),
        field("Entries for each owner", entries),
      ),
    ],
    read: () => ({
      ...(!old && { name: name.value.trim(), game: game.value, seats: +seats.value }),
      options: Object.fromEntries(options.map(([option, value]) => [option, value()])),
      clock: {
        initial_ms: Math.round(1000 * +initial.value),
        increment_ms: Math.round(1000 * +increment.value),
      },
      groups: readNameList(groups),
      names: readNameList(names),
      entries_per_owner: readNumberInput(entries),
    }),
  };
}
