// The dialogs for starting a game, setting up a position and saving a game.

import { button, dialog, field, form, select } from "/static/js/controls.js";
import { h } from "/static/js/dom.js";
import { idToLabel } from "/static/js/format.js";
import { download } from "./files.js";
import { markSaved } from "./storage.js";
import { callApi, verbatimRefusal, config } from "./api.js";

/** @typedef {import("./session.js").AnalysisSession} AnalysisSession */

/**
 * Return a field for each of the game's options. Each writes its value into `options`.
 * @param {Options} options
 */
const optionFields = (options) =>
  Object.entries(config.options).map(([name, values]) => {
    const labels = config.guide.options[name] ?? {};
    const choice = select(
      values.map((value, index) => [String(index), labels[String(value)] ?? String(value)]),
      String(values.indexOf(options[name])),
      (index) => (options[name] = values[+index]),
    );
    return field(idToLabel(name), choice);
  });

/** @param {AnalysisSession} session @param {string} kind */
const nextName = (session, kind) =>
  `${kind} ${new Set(session.lines.map(({ root }) => root)).size + 1}`;

/** @param {AnalysisSession} session */
export async function newGame(session) {
  const options = { ...session.record.options };
  const begin = async () =>
    session.add({ [nextName(session, "Game")]: await callApi("begin", { options }) });
  const fields = optionFields(options);
  if (!fields.length) return begin();
  const box = dialog(
    "New game",
    form(fields, "Begin", async () => (await begin(), box.close())),
  );
}

/** @param {AnalysisSession} session @param {Table} table @param {BoardModule} boardModule */
export async function setUpPosition(session, table, boardModule) {
  const options = { ...session.record.options };
  const current = await callApi("position", { record: session.record });
  const text = h("textarea", { rows: boardModule.editor ? 3 : 14, spellcheck: "false" });
  /** @param {unknown} position */
  const write = (position) =>
    (text.value = JSON.stringify(position, null, boardModule.editor ? 0 : 2));
  write(current);
  const editor = await boardModule.editor?.(current, table, write);

  async function begin() {
    const record = await callApi("begin", { options, position: parseJson(text.value) });
    await session.add({ [nextName(session, "Position")]: record });
    box.close();
  }
  const fields = [editor, field("The position as JSON", text), optionFields(options)];
  const box = dialog("Set up a position", form(fields, "Analyse it", begin));
}

/** @param {string} text */
function parseJson(text) {
  try {
    return JSON.parse(text);
  } catch {
    throw verbatimRefusal("This is not JSON. Check its brackets, quotation marks and commas.");
  }
}

/**
 * Download the whole line, whichever turn is shown.
 * @param {AnalysisSession} session @param {string | null} numbering
 */
export async function saveGame(session, numbering) {
  /** @param {string | null} pdn */
  async function write(pdn) {
    const { line } = session;
    download(await callApi("write-game", { record: line.record, pdn }));
    markSaved(`line.${session.lines.indexOf(line)}`);
  }
  if (!numbering) return write(null);
  /** @type {(label: string, pdn: string | null, text: string) => Child} */
  const formatOption = (label, pdn, text) =>
    h(
      "li",
      null,
      h("span", null, h("b", null, label), h("small", null, text)),
      button("Save", async () => (await write(pdn), box.close()), {
        "aria-label": `Save as ${label}`,
      }),
    );
  const box = dialog(
    "Save the game",
    h(
      "ul",
      { class: "list" },
      formatOption("PDN", numbering, `With the squares numbered ${numbering}, as on the board.`),
      formatOption("Replay", null, "The file that duelhall replay verifies."),
    ),
  );
}

/**
 * Says which games of a file could not be opened.
 * @param {string[]} faults
 */
export function showSkippedGames(faults) {
  const items = faults.map((fault) => h("li", null, fault));
  dialog("Left out", h("p", null, "The file's other games are open."), h("ul", null, items));
}
