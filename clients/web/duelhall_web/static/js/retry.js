// Which failures are worth another try.

import { unreachable } from "./api.js";

/** @param {import("./api.js").Refusal} refusal */
export const isTemporary = ({ code }) => code === "unavailable" || code === "rate_limited";

/**
 * Awaits an `import()`. A browser remembers a module that it failed to fetch, so the only way to
 * try again is a reload, which the script in index.html sees to.
 * @template T @param {Promise<T>} loading
 */
export const imported = (loading) =>
  loading.catch((problem) => {
    if (!(problem instanceof TypeError)) throw problem;
    dispatchEvent(new Event("importerror"));
    throw unreachable();
  });
