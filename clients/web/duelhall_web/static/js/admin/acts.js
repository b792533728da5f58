// Lists of things, with buttons that change one and then show the page as it now is.

import { api } from "../api.js";
import { button, confirmed, dialog, field, form } from "../controls.js";
import { h, spoken } from "../dom.js";
import { note, queryOf } from "../layout.js";
import { redraw } from "../router.js";

async function redrawInPlace() {
  const place = scrollY;
  await redraw();
  scrollTo(0, place);
}

/** @param {string} label @param {string} subject @param {() => unknown} change @param {string} [warning] Asks first. */
export const act = (label, subject, change, warning) =>
  button([label, spoken(subject)], async () => {
    if (warning && !(await confirmed(`${label}: ${subject}?`, warning, label))) return;
    await change();
    await redrawInPlace();
  });

/** @param {string} title @param {Child} inputs @param {string} verb @param {() => unknown} change */
export function formDialog(title, inputs, verb, change) {
  const box = dialog(
    title,
    form(inputs, verb, async () => {
      await change();
      box.close();
      await redrawInPlace();
    }),
  );
}

/** @param {string} label @param {string} subject @param {string} effect @param {(reason: string) => unknown} change */
export const actWithReason = (label, subject, effect, change) =>
  button([label, spoken(subject)], () => {
    const reason = h("input", { required: true, maxlength: 200, autofocus: true });
    formDialog(`${label}: ${subject}`, [note(effect), field("Reason", reason)], label, () =>
      change(reason.value),
    );
  });

/** @param {Child} what @param {Child} details @param {Child[]} buttons */
export const item = (what, details, ...buttons) =>
  h(
    "li",
    null,
    h("span", null, what, h("small", null, details)),
    h("div", { class: "row end" }, buttons),
  );

/** @param {Child[]} items @param {string} otherwise */
export const list = (items, otherwise) =>
  items.length ? h("ul", { class: "list acts" }, items) : note(otherwise);

/**
 * @param {string} name Of a route under /admin, and of the list in its answer.
 * @param {Record<string, string>} query @param {(each: any) => HTMLElement} draw @param {string} otherwise
 */
export async function pagedList(name, query, draw, otherwise) {
  const fetchPage = (cursor = "") => api("GET", `/admin/${name}?${queryOf({ ...query, cursor })}`);
  let page = await fetchPage();
  const shown = list(page[name].map(draw), otherwise);
  async function showOlder() {
    page = await fetchPage(page.next);
    shown.append(...page[name].map(draw));
    more.hidden = !page.next;
  }
  const more = button("Older", showOlder, { hidden: !page.next });
  return [shown, more];
}
