// The functions of start-match.js, which is fetched when one of them is first called.

import { Emitter } from "../emitter.js";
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

/** Emits when the user has sent a correspondence challenge. @type {Emitter<null>} */
export const offerStored = new Emitter();

export const acceptChallenge = lazy("acceptChallenge");
export const challenge = lazy("challenge");
export const createInvitation = lazy("createInvitation");
export const joinQueue = lazy("joinQueue");
export const openSandbox = lazy("openSandbox");
