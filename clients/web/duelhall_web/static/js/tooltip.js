// The page's one tooltip, shown on hover, on keyboard focus and on a long press.

import { fill, h } from "./dom.js";

const HOVER_MS = 350;
const PRESS_MS = 450;
const GAP = 8;

const tip = h("div", { class: "tooltip", id: "tooltip", role: "tooltip", popover: "manual" });
document.body.append(tip);

let timer = 0;
let longPressed = false;
/** @type {Element | null} */
let currentAnchor = null;

export function hideTooltip() {
  clearTimeout(timer);
  currentAnchor?.removeAttribute("aria-describedby");
  currentAnchor = null;
  tip.hidePopover();
}

/** @param {Element} anchor @param {() => Child} content */
function show(anchor, content) {
  hideTooltip();
  const shown = anchor.isConnected && content();
  if (!shown) return;
  fill(tip, shown).showPopover();
  (currentAnchor = anchor).setAttribute("aria-describedby", tip.id);
  place(anchor.getBoundingClientRect());
}

/**
 * Put the tooltip on the first side of the anchor that has room for it.
 * @param {DOMRect} anchor
 */
function place(anchor) {
  const { clientWidth, clientHeight } = document.documentElement;
  Object.assign(tip.style, { left: "0", top: "0", maxHeight: "" });
  const { width, height } = tip.getBoundingClientRect();
  /** @type {(wanted: number, most: number) => number} */
  const clamp = (wanted, limit) => Math.max(GAP, Math.min(wanted, limit - GAP));
  let x = clamp(anchor.left + (anchor.width - width) / 2, clientWidth - width);
  let y = clamp(anchor.top + (anchor.height - height) / 2, clientHeight - height);
  const [above, below] = [anchor.top - 2 * GAP, clientHeight - anchor.bottom - 2 * GAP];
  if (above >= height) y = anchor.top - GAP - height;
  else if (below >= height) y = anchor.bottom + GAP;
  else if (clientWidth - anchor.right >= width + 2 * GAP) x = anchor.right + GAP;
  else if (anchor.left >= width + 2 * GAP) x = anchor.left - GAP - width;
  else {
    y = above > below ? GAP : anchor.bottom + GAP;
    tip.style.maxHeight = `${Math.max(above, below)}px`;
  }
  Object.assign(tip.style, { left: `${x}px`, top: `${y}px` });
}

/**
 * Give `anchor` a tooltip and return it.
 * @template {HTMLElement} T
 * @param {T} anchor
 * @param {() => Child} content If it returns nothing, no tooltip is shown.
 */
export function addTooltip(anchor, content) {
  /** @param {number} ms @param {boolean} pressed */
  function showAfter(ms, pressed) {
    clearTimeout(timer);
    timer = setTimeout(() => ((longPressed = pressed), show(anchor, content)), ms);
  }
  /** @param {PointerEvent} event */
  const isTouch = (event) => event.pointerType === "touch";
  anchor.classList.add("has-tooltip");
  anchor.addEventListener("pointerenter", (event) => isTouch(event) || showAfter(HOVER_MS, false));
  anchor.addEventListener("pointerleave", (event) => isTouch(event) || hideTooltip());
  anchor.addEventListener("pointerdown", (event) => isTouch(event) && showAfter(PRESS_MS, true));
  anchor.addEventListener(
    "focus",
    () => anchor.matches(":focus-visible") && showAfter(HOVER_MS, false),
  );
  anchor.addEventListener("blur", () => longPressed || hideTooltip());
  anchor.addEventListener("contextmenu", (event) => longPressed && event.preventDefault());
  return anchor;
}

/** @param {Child} title @param {Child} text */
export const titledTooltip = (title, text) => [h("strong", null, title), h("p", null, text)];

const capturing = { capture: true };
addEventListener("pointerdown", () => ((longPressed = false), hideTooltip()), capturing);
addEventListener("pointerup", () => clearTimeout(timer), capturing);
addEventListener("pointercancel", () => clearTimeout(timer), capturing);
addEventListener("keydown", () => ((longPressed = false), hideTooltip()), capturing);
addEventListener(
  "scroll",
  (event) => /** @type {Node} */ (event.target).contains(currentAnchor) && hideTooltip(),
  capturing,
);
// Lifting the finger after a long press must not count as a click.
addEventListener(
  "click",
  (event) => longPressed && (event.preventDefault(), event.stopPropagation()),
  capturing,
);
// An anchor that is redrawn gets no `pointerleave`.
new MutationObserver(() => currentAnchor?.isConnected === false && hideTooltip()).observe(
  document.body,
  { childList: true, subtree: true },
);
