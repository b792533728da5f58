// One side's parameters and the limits of its search, with the form that sets them.

import { Refusal } from "/static/js/api.js";
import { Channel } from "/static/js/channel.js";
import { button, field } from "/static/js/controls.js";
import { fill, h } from "/static/js/dom.js";
import { download, pickFile } from "./files.js";
import { toolButton } from "./icons.js";
import { markSaved, markUnsaved, recall, remember } from "./memory.js";
import { ask, welcome } from "./server.js";

export class Side {
  /** Always one that the server has accepted. @type {SideSettings} */
  judge;
  /** @type {Channel<void>} */
  changes = new Channel();
  #key;
  #failure = h("p", { class: "failure", role: "alert" });
  /** @type {Map<string, {input: HTMLInputElement, reset: HTMLButtonElement}>} */
  #rows = new Map();
  #pending = Promise.resolve();

  /** @param {number} seat */
  constructor(seat) {
    this.#key = `judge.${seat}`;
    this.judge = recall(this.#key) ?? welcome.judge;
    const name = welcome.guide.sides[seat];
    const rows = Object.keys(welcome.parameters).map((parameter) => this.#row(parameter, seat));
    this.element = h(
      "section",
      { class: "judge", "aria-label": `Parameters of ${name}` },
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
        button("Reset all", () => this.#set(welcome.judge.parameters)),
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
      value: this.judge[limit],
    });
    input.onchange = () =>
      this.#change(
        () => ({ [limit]: typed(input) }),
        () => (input.value = String(this.judge[limit])),
      );
    return field(label, input);
  }

  /** @param {string} name @param {number} seat */
  #row(name, seat) {
    const { default: usual, meaning } = welcome.parameters[name];
    const id = `parameter-${seat}-${name}`;
    const type = typeof usual === "boolean" ? "checkbox" : "number";
    const input = h("input", {
      id,
      type,
      step: type === "number" && "any",
      "aria-describedby": `${id}-meaning`,
    });
    /** @param {unknown} value */
    const set = (value) => this.#set({ [name]: value });
    input.onchange = () => (markUnsaved(this.#key), set(typed(input)));
    const reset = toolButton("reset", `Reset ${name} to ${usual}`, () => set(usual));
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
    const change = () => ({ parameters: { ...this.judge.parameters, ...values } });
    return this.#change(change, () => this.#draw(Object.keys(values)));
  }

  /**
   * One at a time, each on top of the last. A refused change leaves the old values in force.
   * @param {() => object} change @param {() => void} draw
   */
  #change(change, draw) {
    return (this.#pending = this.#pending.then(async () => {
      try {
        this.judge = await ask("judge", { ...this.judge, ...change() });
        remember(this.#key, this.judge);
        fill(this.#failure);
        this.changes.emit();
      } catch (problem) {
        if (!(problem instanceof Refusal)) throw problem;
        fill(this.#failure, problem.message);
      }
      draw();
    }));
  }

  /** Only those named, as another may be half typed. @param {string[]} names */
  #draw(names) {
    for (const [name, { input, reset }] of this.#rows) {
      if (!names.includes(name)) continue;
      const value = this.judge.parameters[name];
      if (typeof value === "boolean") input.checked = value;
      else input.value = String(value);
      reset.disabled = value === welcome.parameters[name].default;
    }
  }

  /** @param {object} file */
  async #load(file) {
    await this.#set(await ask("read-parameters", file));
  }

  /** @param {number} seat */
  async #save(seat) {
    await this.#pending;
    download(await ask("write-parameters", { seat, parameters: this.judge.parameters }));
    markSaved(this.#key);
  }
}

/** What is no number goes as text, for the server to refuse. @param {HTMLInputElement} input */
const typed = (input) =>
  input.type === "checkbox" ? input.checked : input.value === "" ? "" : input.valueAsNumber;
