import { Refusal } from "./api.js";
import { Channel } from "./channel.js";
import { button, closeDialogs } from "./controls.js";
import { fill, h, sleep } from "./dom.js";
import { imported, isTemporary } from "./retry.js";
import { socket } from "./socket.js";
import { setTitle } from "./title.js";
import { clearToast } from "./toast.js";
import { hideTooltip } from "./tooltip.js";

const RETRY_MS = 3000;

/** A page has been drawn. @type {Channel<void>} */
export const visits = new Channel();

/** @type {[RegExp, Page][]} */
let routes = [];
let visit = new AbortController();

/** @param {string} url @param {{replace?: boolean}} [how] */
export function go(url, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", url);
  return drawAfresh();
}

/** Also clears away what belonged to the page before. */
export function drawAfresh() {
  closeDialogs();
  clearToast();
  return redraw();
}

export async function redraw() {
  visit.abort();
  const { signal } = (visit = new AbortController());
  const { title, body } = await draw(signal);
  if (signal.aborted) return;
  hideTooltip();
  setTitle(title);
  for (const link of document.querySelectorAll(".masthead nav a")) {
    const here = location.pathname.split("/")[1] === link.getAttribute("href")?.slice(1);
    link.ariaCurrent = here ? "page" : null;
  }
  fill(/** @type {HTMLElement} */ (document.querySelector("main")), body).focus();
  scrollTo(0, 0);
  visits.emit();
}

/** @param {AbortSignal} signal */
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

/** A page that is fetched when it is first opened, and not by everyone who came to play. @param {() => Promise<Page>} load @returns {Page} */
export const lazily = (load) => async (argument, signal) =>
  (await imported(load()))(argument, signal);

/** @param {[RegExp, Page][]} pages */
export function startRouter(pages) {
  routes = pages;
  addEventListener("popstate", drawAfresh);
  addEventListener("click", (event) => {
    const link = /** @type {Element} */ (event.target).closest("a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    if (
      link.origin === location.origin &&
      routes.some(([pattern]) => pattern.test(link.pathname))
    ) {
      event.preventDefault();
      go(link.href);
    }
  });
  return redraw();
}
