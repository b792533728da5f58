// The sign-in page that a private server shows to non-members. The address is kept, so the page
// that they asked for opens once they sign in.

import { button, PRIMARY } from "../controls.js";
import { openAccountDialog } from "../dialogs/account.js";
import { h } from "../dom.js";
import { HOW_TO_JOIN, isMember, fetchPolicy } from "../policy.js";
import { redraw } from "../router.js";
import { socket } from "../socket.js";

/** @param {import("../policy.js").Policy} policy */
export const signInButtons = ({ registration }) => [
  button("Sign in", () => openAccountDialog(false), PRIMARY),
  registration === "invitation" && button("Use an invitation", () => openAccountDialog(true)),
];

/** @param {import("../policy.js").Policy} policy */
function signInPage(policy) {
  const isInvited = location.pathname.startsWith("/invite/");
  const title = isInvited ? "Sign in to accept this game" : "This server is private";
  const content = [
    h("h1", null, title),
    h("p", null, HOW_TO_JOIN[policy.registration]),
    h("div", { class: "row" }, signInButtons(policy)),
  ];
  return { title: "Sign in", body: h("section", { class: "panel notice" }, content) };
}

/**
 * Wrap `page` so that a user who may not see it gets the sign-in page.
 * @param {Page} page @returns {Page}
 */
export const requireAccess = (page) => async (argument, signal) => {
  if (isMember()) return page(argument, signal);
  const policy = await fetchPolicy();
  // A server that turns private closes strangers' sockets.
  socket.status.listen(async (up) => {
    const now = up && (await fetchPolicy().catch(() => null));
    if (now && now.private !== policy.private && !signal.aborted) redraw();
  }, signal);
  // A guest may finish the matches that began before the server turned private.
  const isOwnMatch = socket.running.has(argument);
  return policy.private && !isOwnMatch ? signInPage(policy) : page(argument, signal);
};
