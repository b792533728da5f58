// The lists of the admin page, and the buttons that change an item and then redraw the page.

import { api } from "../api.js";
import { button, askToConfirm, dialog, field, form } from "../controls.js";
import { h, srOnly } from "../dom.js";
import { note, toQuery } from "../layout.js";
import { redraw } from "../router.js";

/** Redraw the page and keep its scroll position. */
async function redrawInPlace() {
  const scrollTop = scrollY;
  await redraw();
  scrollTo(0, scrollTop);
}

/**
 * Return a button that runs `change` and redraws the page.
 * @param {string} label
 * @param {string} subject
 * @param {() => unknown} change
 * @param {string} [warning] If given, the operator must confirm it first.
 */
export const actionButton = (label, subject, change, warning) =>
  button([label, srOnly(subject)], async () => {
    if (warning && !(await askToConfirm(`${label}: ${subject}?`, warning, label))) return;
    await change();
    await redrawInPlace();
  });

/**
 * Open a dialog whose form runs `change`, then closes and redraws the page.
 * @param {string} title @param {Child} inputs @param {string} verb @param {() => unknown} change
 */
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

/**
 * Return a button that asks for a reason and passes it to `change`.
 * @param {string} label
 * @param {string} subject
 * @param {string} effect
 * @param {(reason: string) => unknown} change
 */
export const actionButtonWithReason = (label, subject, effect, change) =>
  button([label, srOnly(subject)], () => {
    const reason = h("input", { required: true, maxlength: 200, autofocus: true });
    formDialog(`${label}: ${subject}`, [note(effect), field("Reason", reason)], label, () =>
      change(reason.value),
    );
  });

/** @param {Child} title @param {Child} details @param {Child[]} buttons */
export const listItem = (title, details, ...buttons) =>
  h(
    "li",
    null,
    h("span", null, title, h("small", null, details)),
    h("div", { class: "row end" }, buttons),
  );

/** @param {Child[]} items @param {string} emptyText */
export const actionList = (items, emptyText) =>
  items.length ? h("ul", { class: "list action-list" }, items) : note(emptyText);

/**
 * Return the first page of an admin list, and a button that appends the next page.
 * @param {string} name The route under /admin, which is also the list's key in the response.
 * @param {Record<string, string>} query
 * @param {(each: any) => HTMLElement} draw
 * @param {string} emptyText
 */
export async function pagedList(name, query, draw, emptyText) {
  const fetchPage = (cursor = "") => api("GET", `/admin/${name}?${toQuery({ ...query, cursor })}`);
  let page = await fetchPage();
  const listElement = actionList(page[name].map(draw), emptyText);
  async function showOlder() {
    page = await fetchPage(page.next);
    listElement.append(...page[name].map(draw));
    more.hidden = !page.next;
  }
  const more = button("Older", showOlder, { hidden: !page.next });
  return [listElement, more];
}
