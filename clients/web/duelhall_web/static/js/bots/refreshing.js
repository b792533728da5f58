// Redraws a part of a page only when its data has changed, so that polling disturbs nobody.

import { fillKeepingFocus } from "../dom.js";

/**
 * Return a function that draws its arguments into `element`, unless they are the same as last time.
 * The focus and the scroll position of a list survive.
 * @template {unknown[]} A @param {HTMLElement} element @param {(...data: A) => Child} draw
 */
export function redrawOnChange(element, draw) {
  let shown = "";
  const list = () => element.querySelector(".scroll-region");
  return (/** @type {A} */ ...data) => {
    if (shown === (shown = JSON.stringify(data))) return;
    const top = list()?.scrollTop;
    fillKeepingFocus(element, draw(...data));
    list()?.scrollTo({ top });
  };
}

/**
 * Return a function that calls `load` and passes the result to `show`. A result is dropped if a
 * later call has been shown, as a slow poll must not undo what the user has just done.
 * @template T @param {() => Promise<T>} load @param {(data: T) => unknown} show
 */
export function refresher(load, show) {
  let [asked, shown] = [0, 0];
  return async () => {
    const number = ++asked;
    const data = await load();
    if (number < shown) return;
    shown = number;
    await show(data);
  };
}
