// Short messages at the edge of the screen: toasts, which expire, and banners, which stay.

import { Refusal } from "./api.js";
import { h } from "./dom.js";

const SHOWN_MS = 6000;

const container = h("div", { class: "toasts", popover: "manual", role: "status" });
document.body.append(container);

/** @type {HTMLElement | undefined} */
let latest;

/** Move the toasts into the top dialog, because everything outside a modal dialog is inert. */
export function raiseToasts() {
  const uppermost = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
  if (container.parentElement !== uppermost) uppermost.append(container);
  if (!container.matches(":popover-open")) container.showPopover();
}

/**
 * Show a message until the caller removes the returned element.
 * @param {Child} content
 */
export function banner(content) {
  raiseToasts();
  return container.appendChild(h("div", { class: "toast" }, content));
}

/**
 * Show a message briefly. It replaces the previous toast, which it may contradict.
 * @param {Child} content
 */
export function toast(content) {
  clearToast();
  const element = (latest = banner(content));
  setTimeout(() => element.remove(), SHOWN_MS);
}

export const clearToast = () => latest?.remove();

/**
 * Wrap an event handler so that a `Refusal` is shown as a toast.
 * @template {unknown[]} A @param {(...args: A) => unknown} action
 */
export const withErrorToast =
  (action) =>
  async (/** @type {A} */ ...args) => {
    try {
      await action(...args);
    } catch (problem) {
      if (!(problem instanceof Refusal)) throw problem;
      toast(problem.message);
    }
  };
