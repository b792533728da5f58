// Layout elements, and helpers for query strings and time inputs, that several pages share.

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

/**
 * Wrap a table that may be wider or longer than the screen.
 * @param {string} label @param {Child} table
 */
export const scrollRegion = (label, table) =>
  h("div", { class: "scroll-region", role: "region", "aria-label": label, tabindex: 0 }, table);

/**
 * @param {string} label
 * @param {[string, Child, boolean][]} links Address, text, and whether it is the current page.
 */
export const tabs = (label, links) =>
  h(
    "nav",
    { class: "tabs", "aria-label": label },
    links.map(([href, text, isCurrent]) =>
      h("a", { href, "aria-current": isCurrent ? "page" : null }, text),
    ),
  );

/** @param {string} title @param {Child[]} content */
export const page = (title, ...content) => ({
  title,
  body: h("div", { class: "page stack" }, h("h1", null, title), content),
});

/**
 * Build a query string, leaving out empty values.
 * @param {Record<string, string | undefined>} values
 */
export const toQuery = (values) =>
  new URLSearchParams(/** @type {string[][]} */ (Object.entries(values).filter(([, v]) => v)));

/**
 * Convert an ISO time to the value of a `datetime-local` input.
 * @param {string | null | undefined} isoTime
 */
export function localTime(isoTime) {
  const time = new Date(isoTime ?? NaN);
  if (Number.isNaN(+time)) return "";
  return new Date(+time - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

// Without a limit the field takes a year of five digits, which `Date` cannot read.
const LATEST_TIME = "2999-12-31T23:59";

/** @param {string | null} [isoTime] @param {boolean} [required] */
export const timeInput = (isoTime, required) =>
  h("input", { type: "datetime-local", value: localTime(isoTime), max: LATEST_TIME, required });

/**
 * Return a `datetime-local` input's value as an ISO time, or null if it is empty.
 * @param {HTMLInputElement} input
 */
export const readTimeInput = (input) => (input.value ? new Date(input.value).toISOString() : null);
