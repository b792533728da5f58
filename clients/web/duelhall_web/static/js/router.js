// Draws the page that matches the address, and handles links without reloading.

import { Refusal } from "./api.js";
import { Emitter } from "./emitter.js";
import { button, closeDialogs } from "./controls.js";
import { fill, h, sleep } from "./dom.js";
import { importOrReload, isTemporary } from "./retry.js";
import { socket } from "./socket.js";
import { setTitle } from "./title.js";
import { clearToast } from "./toast.js";
import { hideTooltip } from "./tooltip.js";

const RETRY_MS = 3000;

/** Emits after a page has been drawn. @type {Emitter<void>} */
export const pageDrawn = new Emitter();

/** @type {[RegExp, Page][]} */
let routes = [];
let currentPage = new AbortController();

/** @param {string} url @param {{replace?: boolean}} [how] */
export function navigate(url, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", url);
  return openCurrentPage();
}

/** Close the previous page's dialogs and toast, and draw the page at the address. */
export function openCurrentPage() {
  closeDialogs();
  clearToast();
  return redraw();
}

/** Draw the page at the address again, aborting the signal of the one before. */
export async function redraw() {
  currentPage.abort();
  const { signal } = (currentPage = new AbortController());
  const { title, body } = await draw(signal);
  if (signal.aborted) return;
  hideTooltip();
  setTitle(title);
  for (const link of document.querySelectorAll(".site-header nav a")) {
    const here = location.pathname.split("/")[1] === link.getAttribute("href")?.slice(1);
    link.ariaCurrent = here ? "page" : null;
  }
  fill(/** @type {HTMLElement} */ (document.querySelector("main")), body).focus();
  scrollTo(0, 0);
  pageDrawn.emit();
}

/**
 * Return the current page's title and body, or an error page if it is refused.
 * @param {AbortSignal} signal
 */
async function draw(signal) {
  try {
    for (const [pattern, page] of routes) {
      const found = pattern.exec(location.pathname);
      if (found) return await page(decodeURIComponent(found[1] ?? ""), signal);
    }
    throw new Refusal({ code: "not_found", message: "there is no such page" });
  } catch (problem) {
    if (!(problem instanceof Refusal)) throw problem;
    socket.status.listen((up) => up && redraw(), signal);
    if (isTemporary(problem)) sleep(RETRY_MS, signal).then(() => void (signal.aborted || redraw()));
    const isMissing = problem.code === "not_found";
    const title = isMissing ? "Not found" : "That did not work";
    const notice = [
      h("h1", null, title),
      h("p", null, problem.message, isTemporary(problem) && " Trying again…"),
      !isMissing && button("Try again", redraw),
      h("a", { class: "button", href: "/" }, "Back to the lobby"),
    ];
    return { title, body: h("section", { class: "panel notice" }, notice) };
  }
}

/**
 * Return a page whose module is fetched when it is first opened.
 * @param {() => Promise<Page>} load @returns {Page}
 */
export const lazyPage = (load) => async (argument, signal) =>
  (await importOrReload(load()))(argument, signal);

/** @param {[RegExp, Page][]} pages */
export function startRouter(pages) {
  routes = pages;
  addEventListener("popstate", openCurrentPage);
  addEventListener("click", (event) => {
    const link = /** @type {Element} */ (event.target).closest("a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    if (
      link.origin === location.origin &&
      routes.some(([pattern]) => pattern.test(link.pathname))
    ) {
      event.preventDefault();
      navigate(link.href);
    }
  });
  return redraw();
}
