// The functions of start-match.js, which is fetched when one of them is first called.

import { importOrReload } from "../retry.js";

/** @typedef {typeof import("./start-match.js")} StartMatch */

/**
 * @template {"acceptChallenge" | "challenge" | "createInvitation" | "joinQueue" | "openSandbox"} K
 * @param {K} name @returns {(...args: Parameters<StartMatch[K]>) => Promise<void>}
 */
const lazy =
  (name) =>
  async (...args) =>
    Reflect.apply((await importOrReload(import("./start-match.js")))[name], null, args);

export const acceptChallenge = lazy("acceptChallenge");
export const challenge = lazy("challenge");
export const createInvitation = lazy("createInvitation");
export const joinQueue = lazy("joinQueue");
export const openSandbox = lazy("openSandbox");
