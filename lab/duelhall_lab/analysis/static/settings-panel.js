// The form for one side's evaluation parameters and search limits.

import { Refusal } from "/static/js/api.js";
import { Emitter } from "/static/js/emitter.js";
import { button, field } from "/static/js/controls.js";
import { fill, h } from "/static/js/dom.js";
import { download, pickFile } from "./files.js";
import { toolButton } from "./icons.js";
import { markSaved, markUnsaved, readStored, writeStored } from "./storage.js";
import { callApi, config } from "./api.js";

export class SettingsPanel {
  /** The settings that the server last accepted. @type {SideSettings} */
  settings;
  /** @type {Emitter<void>} */
  changes = new Emitter();
  #key;
  #failure = h("p", { class: "failure", role: "alert" });
  /** @type {Map<string, {input: HTMLInputElement, reset: HTMLButtonElement}>} */
  #rows = new Map();
  #pending = Promise.resolve();

  /** @param {number} seat */
  constructor(seat) {
    this.#key = `judge.${seat}`;
    this.settings = readStored(this.#key) ?? config.judge;
    const name = config.guide.sides[seat];
    const rows = Object.keys(config.parameters).map((parameter) => this.#row(parameter, seat));
    this.element = h(
      "section",
      { class: "settings-panel", "aria-label": `Parameters of ${name}` },
      h(
        "div",
        { class: "limits" },
        this.#limit("depth", "Depth, at most"),
        this.#limit("seconds", "Seconds, at most"),
      ),
      this.#failure,
      h(
        "ul",
        { class: "parameters" },
        rows.length
          ? rows
          : h("li", { class: "muted" }, "This game's evaluator has no parameters."),
      ),
      h(
        "div",
        { class: "stepper" },
        button("Load", () => pickFile((file) => this.#load(file))),
        button("Save", () => this.#save(seat)),
        button("Reset all", () => this.#set(config.judge.parameters)),
      ),
    );
    this.#draw([...this.#rows.keys()]);
  }

  /** @param {"depth" | "seconds"} limit @param {string} label */
  #limit(limit, label) {
    const input = h("input", {
      type: "number",
      min: 0,
      step: limit === "depth" ? 1 : "any",
      value: this.settings[limit],
    });
    input.onchange = () =>
      this.#change(
        () => ({ [limit]: readInput(input) }),
        () => (input.value = String(this.settings[limit])),
      );
    return field(label, input);
  }

  /** @param {string} name @param {number} seat */
  #row(name, seat) {
    const { default: defaultValue, meaning } = config.parameters[name];
    const id = `parameter-${seat}-${name}`;
    const type = typeof defaultValue === "boolean" ? "checkbox" : "number";
    const input = h("input", {
      id,
      type,
      step: type === "number" && "any",
      "aria-describedby": `${id}-meaning`,
    });
    /** @param {unknown} value */
    const set = (value) => this.#set({ [name]: value });
    input.onchange = () => (markUnsaved(this.#key), set(readInput(input)));
    const reset = toolButton("reset", `Reset ${name} to ${defaultValue}`, () => set(defaultValue));
    this.#rows.set(name, { input, reset });
    const words = h(
      "div",
      null,
      h("label", { for: id }, name),
      h("small", { id: `${id}-meaning` }, meaning),
    );
    return h("li", null, words, input, reset);
  }

  /** @param {Record<string, unknown>} values */
  #set(values) {
    const change = () => ({ parameters: { ...this.settings.parameters, ...values } });
    return this.#change(change, () => this.#draw(Object.keys(values)));
  }

  /**
   * Have the server check a change, then apply it. Changes run one at a time, and a refused one
   * leaves the old values in force.
   * @param {() => object} change @param {() => void} draw
   */
  #change(change, draw) {
    return (this.#pending = this.#pending.then(async () => {
      try {
        this.settings = await callApi("judge", { ...this.settings, ...change() });
        writeStored(this.#key, this.settings);
        fill(this.#failure);
        this.changes.emit();
      } catch (problem) {
        if (!(problem instanceof Refusal)) throw problem;
        fill(this.#failure, problem.message);
      }
      draw();
    }));
  }

  /**
   * Redraw the named parameters only, as another may be half typed.
   * @param {string[]} names
   */
  #draw(names) {
    for (const [name, { input, reset }] of this.#rows) {
      if (!names.includes(name)) continue;
      const value = this.settings.parameters[name];
      if (typeof value === "boolean") input.checked = value;
      else input.value = String(value);
      reset.disabled = value === config.parameters[name].default;
    }
  }

  /** @param {object} file */
  async #load(file) {
    await this.#set(await callApi("read-parameters", file));
  }

  /** @param {number} seat */
  async #save(seat) {
    await this.#pending;
    download(await callApi("write-parameters", { seat, parameters: this.settings.parameters }));
    markSaved(this.#key);
  }
}

/**
 * Return an input's value. An empty one is sent as text, for the server to refuse.
 * @param {HTMLInputElement} input
 */
const readInput = (input) =>
  input.type === "checkbox" ? input.checked : input.value === "" ? "" : input.valueAsNumber;
