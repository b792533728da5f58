// Beginning a game, setting up a position, and saving.

import { button, dialog, field, form, select } from "/static/js/controls.js";
import { h } from "/static/js/dom.js";
import { capital } from "/static/js/words.js";
import { download } from "./files.js";
import { markSaved } from "./memory.js";
import { ask, refusal, welcome } from "./server.js";

/** @typedef {import("./study.js").Study} Study */

/** A field for each of the game's options, which changes it in `options`. @param {Options} options */
const optionFields = (options) =>
  Object.entries(welcome.options).map(([name, values]) => {
    const labels = welcome.guide.options[name] ?? {};
    const choice = select(
      values.map((value, index) => [String(index), labels[String(value)] ?? String(value)]),
      String(values.indexOf(options[name])),
      (index) => (options[name] = values[+index]),
    );
    return field(capital(name.replaceAll("_", " ")), choice);
  });

/** @param {Study} study @param {string} kind */
const nextName = (study, kind) =>
  `${kind} ${new Set(study.lines.map(({ root }) => root)).size + 1}`;

/** @param {Study} study */
export async function newGame(study) {
  const options = { ...study.record.options };
  const begin = async () =>
    study.add({ [nextName(study, "Game")]: await ask("begin", { options }) });
  const fields = optionFields(options);
  if (!fields.length) return begin();
  const box = dialog(
    "New game",
    form(fields, "Begin", async () => (await begin(), box.close())),
  );
}

/** @param {Study} study @param {Table} table @param {BoardModule} drawing */
export async function setUp(study, table, drawing) {
  const options = { ...study.record.options };
  const current = await ask("position", { record: study.record });
  const text = h("textarea", { rows: drawing.editor ? 3 : 14, spellcheck: "false" });
  /** @param {unknown} position */
  const write = (position) => (text.value = JSON.stringify(position, null, drawing.editor ? 0 : 2));
  write(current);
  const editor = await drawing.editor?.(current, table, write);

  async function begin() {
    const record = await ask("begin", { options, position: parsed(text.value) });
    await study.add({ [nextName(study, "Position")]: record });
    box.close();
  }
  const fields = [editor, field("The position as JSON", text), optionFields(options)];
  const box = dialog("Set up a position", form(fields, "Analyse it", begin));
}

/** @param {string} text */
function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    throw refusal("This is not JSON. Check its brackets, quotation marks and commas.");
  }
}

/** The whole line, whichever turn is on show. @param {Study} study @param {string | null} numbering */
export async function save(study, numbering) {
  /** @param {string | null} pdn */
  async function write(pdn) {
    const { line } = study;
    download(await ask("write-game", { record: line.record, pdn }));
    markSaved(`line.${study.lines.indexOf(line)}`);
  }
  if (!numbering) return write(null);
  /** @type {(label: string, pdn: string | null, text: string) => Child} */
  const way = (label, pdn, text) =>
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
      way("PDN", numbering, `With the squares numbered ${numbering}, as on the board.`),
      way("Replay", null, "The file that duelhall replay verifies."),
    ),
  );
}

/** Says which games of a file could not be opened. @param {string[]} faults */
export function listFaults(faults) {
  const items = faults.map((fault) => h("li", null, fault));
  dialog("Left out", h("p", null, "The file's other games are open."), h("ul", null, items));
}
