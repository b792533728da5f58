// The frames that the pages of tables and forms share.

import { h } from "./dom.js";

/** @param {Child} title @param {Child[]} content */
export const panel = (title, ...content) =>
  h("section", { class: "panel stack" }, h("h2", null, title), content);

/** @param {Child[]} content */
export const note = (...content) => h("p", { class: "muted" }, content);

/** @param {Child[]} content */
export const row = (...content) => h("div", { class: "row" }, content);

/** @param {Child[]} content */
export const fields = (...content) => h("div", { class: "fields" }, content);

/** @param {string} text @param {boolean} [isGood] */
export const tag = (text, isGood) => [" ", h("span", { class: isGood ? "tag good" : "tag" }, text)];

/** A table that may be wider or longer than the screen. @param {string} label @param {Child} table */
export const scrolling = (label, table) =>
  h("div", { class: "scrolling", role: "region", "aria-label": label, tabindex: 0 }, table);

/** @param {string} label @param {[string, Child, boolean][]} links Address, text and whether it is here. */
export const tabs = (label, links) =>
  h(
    "nav",
    { class: "tabs", "aria-label": label },
    links.map(([href, text, here]) => h("a", { href, "aria-current": here ? "page" : null }, text)),
  );

/** @param {string} title @param {Child[]} content */
export const page = (title, ...content) => ({
  title,
  body: h("div", { class: "page stack" }, h("h1", null, title), content),
});

/** Without the empty ones. @param {Record<string, string | undefined>} values */
export const queryOf = (values) =>
  new URLSearchParams(/** @type {string[][]} */ (Object.entries(values).filter(([, v]) => v)));

/** What a `datetime-local` field shows of a moment. @param {string | null | undefined} moment */
export function localTime(moment) {
  const time = new Date(moment ?? NaN);
  if (Number.isNaN(+time)) return "";
  return new Date(+time - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

// Without a limit the field takes a year of five digits, which `Date` cannot read.
const LATEST_TIME = "2999-12-31T23:59";

/** @param {string | null} [moment] @param {boolean} [required] */
export const timeInput = (moment, required) =>
  h("input", { type: "datetime-local", value: localTime(moment), max: LATEST_TIME, required });

/** @param {HTMLInputElement} input */
export const momentIn = (input) => (input.value ? new Date(input.value).toISOString() : null);
