// Who is using the page.

import { api } from "./api.js";
import { Channel } from "./channel.js";
import { socket } from "./socket.js";
import { remember } from "./storage.js";

/** @type {Promise<void> | null} */
let entering = null;

/**
 * The server has greeted someone other than before, through this tab's doing or another's.
 * Becoming a guest here does not count: that is part of something that the page is in the middle of.
 * @type {Channel<Account | null>}
 */
export const accountChanges = new Channel();

/** @type {string | undefined} */
let greeted;
socket.status.listen((up) => {
  if (!up || greeted === socket.account?.name) return;
  greeted = socket.account?.name;
  if (!entering) accountChanges.emit(socket.account);
});

/** @param {string | null} token */
function use(token) {
  remember("token", token);
  return socket.connect();
}

/** Nobody has to sign up first: whoever has no account becomes a guest. */
export async function ensureAccount() {
  await (entering ?? socket.ready());
  if (socket.account) return;
  entering ??= api("POST", "/guests")
    .then(({ token }) => use(token))
    .finally(() => (entering = null));
  await entering;
}

/** @param {{name: string, password: string}} credentials */
export async function signIn(credentials) {
  await use((await api("POST", "/login", credentials)).token);
}

/** A guest keeps all that they have. @param {{name: string, password: string, invitation?: string}} credentials */
export async function register(credentials) {
  const answer = await api("POST", socket.account ? "/me/registration" : "/accounts", credentials);
  // The invitation is spent, so its page has nothing more to offer.
  if (location.pathname === "/join") history.replaceState(null, "", "/bots");
  await (answer.token ? use(answer.token) : socket.connect());
}

export async function signOut() {
  await api("POST", "/logout");
  await forgetToken();
}

export const forgetToken = () => use(null);
