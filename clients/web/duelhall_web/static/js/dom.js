// Builds elements. Children are nodes or text, never markup, so users' text stays text.

/**
 * Apply properties and children to an element. `on...` properties are listeners, `--...` ones are
 * CSS variables, and the rest are attributes.
 * @template {Element & ElementCSSInlineStyle} T
 * @param {T} element
 * @param {Record<string, any> | null} properties
 * @param {Child[]} children
 */
function build(element, properties, children) {
  for (const [name, value] of Object.entries(properties ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else setAttribute(element, name, value);
  }
  return fill(element, children);
}

/**
 * Set an attribute, or remove it if the value is null or false. ARIA keeps "false".
 * @param {Element} element @param {string} name @param {unknown} value
 */
export function setAttribute(element, name, value) {
  const isAria = name.startsWith("aria-");
  if (value == null || (value === false && !isAria)) element.removeAttribute(name);
  else element.setAttribute(name, value === true && !isAria ? "" : String(value));
}

/** @param {Child} child @returns {(Node | string)[]} */
function toNodes(child) {
  if (Array.isArray(child)) return child.flatMap(toNodes);
  if (child == null || child === false) return [];
  return [child instanceof Node ? child : String(child)];
}

/**
 * Replace an element's children, skipping null and false, and return the element.
 * @template {Element} T @param {T} element @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...toNodes(children));
  return element;
}

/**
 * Create an HTML element.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Record<string, any> | null} [properties]
 * @param {Child[]} children
 */
export const h = (tag, properties = null, ...children) =>
  build(document.createElement(tag), properties, children);

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Record<string, any> | null} [properties]
 * @param {Child[]} children
 */
export const svg = (tag, properties = null, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), properties, children);

/** @param {string} path Strokes on a 24 by 24 grid. */
export const icon = (path) =>
  svg(
    "svg",
    { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true },
    svg("path", { d: path }),
  );

/**
 * Return text that only screen readers present.
 * @param {Child} text
 */
export const srOnly = (text) => h("span", { class: "sr-only" }, text);

/**
 * Like `fill`, but move the focus to the new child with the focused one's `data-key`.
 * @param {Element} element @param {Child[]} children
 */
export function fillKeepingFocus(element, ...children) {
  const focused = document.activeElement;
  const key = element.contains(focused) && focused?.getAttribute("data-key");
  fill(element, children);
  const replacement = key && element.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (replacement instanceof HTMLElement) replacement.focus({ preventScroll: true });
}

/**
 * Resolve after `ms`, or as soon as `signal` aborts.
 * @param {number} ms @param {AbortSignal} [signal]
 */
export function sleep(ms, signal) {
  return new Promise((resolve) => {
    if (signal?.aborted || ms <= 0) return resolve(undefined);
    setTimeout(resolve, ms);
    signal?.addEventListener("abort", resolve, { once: true });
  });
}

/**
 * Return whether a key press belongs to a field, a dialog or the browser.
 * @param {KeyboardEvent} event
 */
export function shouldIgnoreKey(event) {
  const target = /** @type {Element} */ (event.target);
  const modified = event.ctrlKey || event.metaKey || event.altKey;
  return modified || event.defaultPrevented || !!target.closest("input, textarea, select, dialog");
}

/**
 * Add a stylesheet to the page. Resolves when it has loaded or failed.
 * @param {string} href
 */
export const loadStylesheet = (href) =>
  new Promise((done) =>
    document.head.append(h("link", { rel: "stylesheet", href, onload: done, onerror: done })),
  );

/**
 * Have the browser save `content` as a file.
 * @param {string} name @param {Blob} content
 */
export function saveFile(name, content) {
  const href = URL.createObjectURL(content);
  h("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}
