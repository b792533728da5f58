// Shows and changes the ladders and tournaments that a hosted bot enters.

import { api, path } from "../api.js";
import { askToConfirm, button, dialog, form } from "../controls.js";
import { fillKeepingFocus, h, srOnly } from "../dom.js";
import { timeElement } from "../format.js";
import { loadTitleLookup } from "../games.js";
import { note, panel, row } from "../layout.js";

/**
 * A ladder or a tournament. `isRestricted` says that it has an entry list, as a class's does.
 * `isMain` says that every server has it.
 * @typedef {{name: string, game: string, label: string, details: Child, isRestricted: boolean, isMain: boolean}} Contest
 */

/** @typedef {Record<"ladders" | "tournaments", Contest[]>} Contests */

/** Fetch every ladder and tournament. @returns {Promise<Contests>} */
export async function loadContests() {
  const [{ ladders }, { tournaments }, title] = await Promise.all([
    api("GET", "/ladders"),
    api("GET", "/tournaments"),
    loadTitleLookup(),
  ]);
  /** @param {{name: string, game: string, seats: number}} contest */
  const isMain = ({ name, game, seats }) => [game, `${game}-${seats}`].includes(name);
  /** @param {any} contest @param {string} verb @param {string | null} time @returns {Contest} */
  const describe = ({ name, game, seats, groups, names }, verb, time) => ({
    name,
    game,
    label: name === game ? title(game) : name,
    details: [
      name === game ? "Main ladder" : title(game),
      seats > 2 && ` · ${seats} players`,
      time && [` · ${verb} `, timeElement(time)],
    ],
    isRestricted: groups.length + names.length > 0,
    isMain: isMain({ name, game, seats }),
  });
  return {
    ladders: ladders.map((/** @type {any} */ each) => describe(each, "ends", each.ends_at)),
    tournaments: tournaments.map((/** @type {any} */ each) =>
      describe(each, "starts", each.starts_at),
    ),
  };
}

/** @param {Contest[]} contests @param {string[]} names */
export const named = (contests, names) => contests.filter(({ name }) => names.includes(name));

/** @param {{name: string}[]} contests */
export const namesOf = (contests) => contests.map(({ name }) => name);

/**
 * Return a group of checkboxes as `element`, and a function that reads the names that are ticked.
 * @param {string} legend @param {Contest[]} contests @param {string[]} ticked
 */
export function contestChoices(legend, contests, ticked) {
  const boxes = contests.map(({ name }) =>
    h("input", { type: "checkbox", value: name, checked: ticked.includes(name) }),
  );
  const labels = contests.map(({ label, details }, index) =>
    h(
      "label",
      { class: "check" },
      boxes[index],
      h("span", null, label, " ", h("small", null, details)),
    ),
  );
  return {
    element: h(
      "fieldset",
      { class: "contest-choices" },
      h("legend", null, legend),
      labels.length ? h("div", null, labels) : note("None is open to it just now."),
    ),
    read: () => boxes.filter(({ checked }) => checked).map(({ value }) => value),
  };
}

/** @param {string} bot @param {() => Promise<unknown>} refresh */
async function openChoiceDialog(bot, refresh) {
  const address = path`/bots/${bot}/hosting`;
  /** @type {[Hosting, HostingOverview, Contests]} */
  const [entered, admitting, all] = await Promise.all([
    api("GET", address),
    api("GET", path`/hosting?bot=${bot}`),
    loadContests(),
  ]);
  /** @param {string} legend @param {"ladders" | "tournaments"} kind */
  const choices = (legend, kind) =>
    contestChoices(
      legend,
      named(all[kind], [...entered[kind], ...namesOf(admitting[kind])]),
      entered[kind],
    );
  const [ladders, tournaments] = [
    choices("Ladders", "ladders"),
    choices("Tournaments", "tournaments"),
  ];
  async function save() {
    const left = entered.ladders.filter((name) => !ladders.read().includes(name)).join(", ");
    const effect = "It loses its place in the standings and marks there, until it enters again.";
    if (left && !(await askToConfirm(`Withdraw from ${left}?`, effect, "Withdraw"))) return;
    await api("PATCH", address, { ladders: ladders.read(), tournaments: tournaments.read() });
    box.close();
    await refresh();
  }
  const box = dialog(
    `Where ${bot} plays`,
    form([ladders.element, tournaments.element], "Save", save),
  );
}

/**
 * List the contests that a bot has entered, with a button that changes them.
 * @param {Pick<Hosting, "name" | "ladders" | "tournaments">} hosting
 * @param {string[] | null} games What its live version plays, or null for every game.
 * @param {Contests} all
 * @param {() => Promise<unknown>} refresh
 */
function contestList(hosting, games, all, refresh) {
  const items = /** @type {const} */ (["ladders", "tournaments"]).flatMap((kind) =>
    named(all[kind], hosting[kind]).map(({ name, game, label, details }) => {
      const href = path`/${kind}/${name}`;
      return h(
        "li",
        null,
        h(
          "span",
          null,
          h("a", { href, "data-key": href }, label),
          h("small", null, kind === "tournaments" && "Tournament · ", details),
          games?.includes(game) === false &&
            h("small", { class: "failure" }, "The live version does not play this game."),
        ),
      );
    }),
  );
  const change = () => openChoiceDialog(hosting.name, refresh);
  return [
    items.length
      ? h("ul", { class: "list" }, items)
      : note("It is on no ladder, so it plays only when someone challenges it."),
    row(button(["Change", srOnly("where it plays")], change, { "data-key": "contests" })),
  ];
}

/**
 * Return the panel of a bot's contests as `element`, and a function that updates it.
 * @param {() => Promise<unknown>} refresh
 */
export function contestPanel(refresh) {
  const list = h("div", { class: "stack" });
  let shown = "";
  /** @param {Hosting} hosting */
  async function show({ name, ladders, tournaments, versions }) {
    const games = versions.find(({ live }) => live)?.games ?? null;
    const wanted = JSON.stringify([ladders, tournaments, games]);
    if (wanted === shown) return;
    // Fetched anew, as the bot may have entered a contest that is newer than this page.
    const all = await loadContests();
    fillKeepingFocus(list, contestList({ name, ladders, tournaments }, games, all, refresh));
    shown = wanted;
  }
  return { element: panel("Where it plays", list), show };
}
