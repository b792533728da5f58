// Buttons, form fields, tables and dialogs.

import { Refusal } from "./api.js";
import { fill, h, icon } from "./dom.js";
import { ICONS } from "./icons.js";
import { withErrorToast, raiseToasts, toast } from "./toast.js";
import { hideTooltip } from "./tooltip.js";

/**
 * Return a button that ignores clicks while `action` runs, and shows a refusal as a toast.
 * @param {Child} label @param {() => unknown} action @param {Record<string, any>} [properties]
 */
export function button(label, action, properties) {
  let busy = false;
  const onclick = withErrorToast(async () => {
    if (busy) return;
    busy = true;
    try {
      await action();
    } finally {
      busy = false;
    }
  });
  return h("button", { type: "button", class: "button", onclick, ...properties }, label);
}

export const PRIMARY = { class: "button primary" };

/**
 * @param {keyof typeof ICONS} name
 * @param {string} label
 * @param {() => unknown} action
 * @param {Record<string, any>} [properties]
 */
export const iconButton = (name, label, action, properties) =>
  button(icon(ICONS[name]), action, {
    class: "button square",
    "aria-label": label,
    title: label,
    ...properties,
  });

/** @param {Child} label @param {Child} control */
export const field = (label, control) =>
  h("label", { class: "field" }, h("span", null, label), control);

/**
 * A field with a button that reveals what has been typed.
 * @param {string} label @param {HTMLInputElement} input
 */
export function passwordField(label, input) {
  const toggle = button("Show", () => {
    const isHidden = input.type === "text";
    input.type = isHidden ? "password" : "text";
    fill(toggle, isHidden ? "Show" : "Hide");
  });
  return h("div", { class: "with-button" }, field(label, input), toggle);
}

/** @param {"current-password" | "new-password"} autocomplete */
export const passwordInput = (autocomplete) =>
  h("input", {
    type: "password",
    required: true,
    autocomplete,
    // Once it is revealed, a phone would correct it and a spelling service would read it.
    autocapitalize: "none",
    autocorrect: "off",
    spellcheck: "false",
  });

/**
 * @param {[string, string][]} choices Values and labels.
 * @param {string} chosen
 * @param {(value: string) => unknown} [onChange]
 */
export function select(choices, chosen, onChange) {
  const options = choices.map(([value, label]) =>
    h("option", { value, selected: value === chosen }, label),
  );
  const control = h("select", null, options);
  control.onchange = () => onChange?.(control.value);
  return control;
}

let radioGroupCount = 0;

const SLOW_MS = 2000;

/**
 * Return a row of radio buttons.
 * @param {string} legend
 * @param {[string, string][]} choices
 * @param {string} chosen
 * @param {(value: string) => unknown} onChange
 */
export function radioGroup(legend, choices, chosen, onChange) {
  const name = `radio-group-${++radioGroupCount}`;
  const radios = choices.map(([value, label]) => {
    const onchange = () => onChange(value);
    const radio = h("input", { type: "radio", name, checked: value === chosen, onchange });
    return h("label", null, radio, h("span", null, label));
  });
  return h("fieldset", { class: "radio-group" }, h("legend", null, legend), h("div", null, radios));
}

/**
 * @param {string} label @param {boolean} checked @param {(checked: boolean) => unknown} onChange
 */
export function checkbox(label, checked, onChange) {
  const box = h("input", { type: "checkbox", checked });
  box.onchange = () => onChange(box.checked);
  return h("label", { class: "check" }, box, label);
}

/**
 * Return a form that calls `submit`. It shows a refusal inline and keeps what was typed.
 * @param {Child} fields @param {string} label @param {() => unknown} submit
 */
export function form(fields, label, submit) {
  const failure = h("p", { class: "failure", role: "alert" });
  const send = h("button", PRIMARY, label);
  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    fill(failure);
    send.disabled = true;
    const waiting = setTimeout(() => fill(send, "Waiting for the server…"), SLOW_MS);
    try {
      await submit();
    } catch (problem) {
      if (!(problem instanceof Refusal)) throw problem;
      fill(failure, problem.message);
    } finally {
      clearTimeout(waiting);
      fill(send, label).disabled = false;
    }
  }
  return h("form", { class: "stack", onsubmit }, fields, failure, send);
}

/**
 * Return a read-only field with a button that copies its text.
 * @param {string} label @param {string} text
 */
export function copyField(label, text) {
  const box = h("textarea", { readonly: true, onfocus: () => box.select() });
  box.value = text;
  const copy = () => {
    box.select();
    // `navigator.clipboard` is missing over plain HTTP, which is how a LAN is served.
    toast(document.execCommand("copy") ? "Copied." : "Press Ctrl+C to copy it.");
  };
  const properties = { "aria-label": `Copy: ${label}` };
  return h(
    "div",
    { class: "with-button copy-field" },
    field(label, box),
    button("Copy", copy, properties),
  );
}

/** @param {Child[]} headings @param {Child[][]} rows @param {string} className */
export function table(headings, rows, className) {
  const head = h(
    "tr",
    null,
    headings.map((heading) => h("th", { scope: "col" }, heading)),
  );
  return h(
    "table",
    { class: className },
    h("thead", null, head),
    h("tbody", null, rows.map(tableRow)),
  );
}

/** @param {Child[]} cells */
export const tableRow = (cells) =>
  h(
    "tr",
    null,
    cells.map((cell) => h("td", null, cell)),
  );

/**
 * Open a modal dialog and return it. It is removed when it closes.
 * @param {string} title @param {Child[]} content
 */
export function dialog(title, ...content) {
  const close = iconButton("close", "Close", () => box.close());
  const head = h("div", { class: "dialog-head" }, h("h2", null, title), close);
  const box = h("dialog", { "aria-label": title }, h("div", { class: "stack" }, head, content));
  box.onclose = () => (hideTooltip(), box.remove(), raiseToasts());
  // A stray click must not lose what has been typed, or a secret that is shown only once.
  box.onmousedown = (event) =>
    event.target === box && !box.querySelector("form, .copy-field") && box.close();
  document.body.appendChild(box).showModal();
  raiseToasts();
  return box;
}

export const closeDialogs = () => document.querySelectorAll("dialog").forEach((box) => box.close());

/**
 * Ask a question in a dialog, and resolve to whether the user confirmed it.
 * @param {string} title
 * @param {string} text
 * @param {string} verb
 * @param {AbortSignal} [signal] Closes the dialog unanswered.
 * @param {object} [style] The properties of the button that confirms.
 * @returns {Promise<boolean>}
 */
export function askToConfirm(title, text, verb, signal, style = { class: "button danger" }) {
  return new Promise((resolve) => {
    const buttons = [
      button("Cancel", () => box.close(), { autofocus: true }),
      button(verb, () => box.close("yes"), style),
    ];
    const box = dialog(title, h("p", null, text), h("div", { class: "row end" }, buttons));
    box.addEventListener("close", () => resolve(box.returnValue === "yes"));
    signal?.addEventListener("abort", () => box.close());
  });
}
