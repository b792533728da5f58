// The server's registration policy: who may join it and who may see it.

import { api } from "./api.js";
import { socket } from "./socket.js";

/** @typedef {{registration: "open" | "invitation" | "closed", private?: boolean}} Policy */

/** Fetch the policy. It is not cached, as an operator can change it. @returns {Promise<Policy>} */
export const fetchPolicy = () => api("GET", "/registration");

/** Whether the reader has a registered account. */
export const isMember = () => !!socket.account && !socket.account.guest;

/** How someone without an account gets to play here. */
export const HOW_TO_JOIN = {
  open: "No account needed, and no manual.",
  invitation: "You need an invitation to join this server. If you have an account, sign in.",
  closed: "This server takes no new accounts. If you have one, sign in.",
};
