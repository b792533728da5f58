// Decides which failed requests to retry, and recovers from a failed import.

import { unreachableError } from "./api.js";

/** @param {import("./api.js").Refusal} refusal */
export const isTemporary = ({ code }) => code === "unavailable" || code === "rate_limited";

/**
 * Await an `import()`. If the file cannot be fetched, ask the script in index.html to reload the
 * page: a browser never retries a module that has failed.
 * @template T @param {Promise<T>} loading
 */
export const importOrReload = (loading) =>
  loading.catch((problem) => {
    if (!(problem instanceof TypeError)) throw problem;
    dispatchEvent(new Event("importerror"));
    throw unreachableError();
  });
