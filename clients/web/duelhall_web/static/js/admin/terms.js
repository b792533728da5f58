// The fields that ladders and tournaments share.

import { field, select } from "../controls.js";
import { fill, h } from "../dom.js";
import { listGames } from "../games.js";
import { fields } from "../layout.js";
import { labelOf } from "../words.js";

/** @param {number | null} [value] @param {object} [properties] */
export const numberInput = (value, properties) =>
  h("input", { type: "number", min: 1, value, ...properties });

/** @param {HTMLInputElement} input */
export const numberIn = (input) => (input.value ? +input.value : null);

/** @param {HTMLInputElement} input */
const wordsIn = (input) => input.value.split(/[\s,]+/).filter(Boolean);

/** @param {any} [old] The terms to change. Without them it also asks for a name and a game. */
export async function termsFields(old) {
  const games = await listGames();
  const name = h("input", { required: true, autocapitalize: "none", autofocus: true });
  const game = select(
    games.map(({ id, title }) => [id, title]),
    old?.game ?? "",
    offerOptions,
  );
  const optionFields = fields();
  /** @type {[string, () => unknown][]} */
  let options = [];
  function offerOptions() {
    const offered = Object.entries(games.find(({ id }) => id === game.value)?.options ?? {});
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
      offered.map(([option], n) => field(labelOf(option), controls[n])),
    );
  }
  offerOptions();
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
      ...(!old && { name: name.value.trim(), game: game.value }),
      options: Object.fromEntries(options.map(([option, value]) => [option, value()])),
      clock: {
        initial_ms: Math.round(1000 * +initial.value),
        increment_ms: Math.round(1000 * +increment.value),
      },
      groups: wordsIn(groups),
      names: wordsIn(names),
      entries_per_owner: numberIn(entries),
    }),
  };
}
