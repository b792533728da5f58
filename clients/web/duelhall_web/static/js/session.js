// Who is using the page.

import { api, asSentence, tokenRefusals } from "./api.js";
import { Channel } from "./channel.js";
import { announceSignOut, clearSignOut } from "./sign-out-notice.js";
import { socket } from "./socket.js";
import { recall, remember } from "./storage.js";

/** @type {Promise<void> | null} */
let entering = null;
/** True while the person gives up their token on purpose, which needs no explanation. */
let isLeaving = false;

/**
 * The server has greeted someone other than before, through this tab's doing or another's.
 * Becoming a guest here does not count: that is part of something that the page is in the middle of.
 * @type {Channel<Account | null>}
 */
export const accountChanges = new Channel();

/** The names that guests had before they registered, with their new ones. @type {Map<string, string>} */
const renamed = new Map();

/** What an account is called today, if it has registered since this page loaded. @param {string} name */
export const currentName = (name) => renamed.get(name.toLowerCase()) ?? name;

/** @type {{name?: string, token?: string}} */
let greeted = {};
socket.status.listen((up) => {
  if (!up) return;
  const before = greeted;
  const { name, token } = (greeted = { name: socket.account?.name, token: recall("token") });
  if (name) clearSignOut();
  if (name === before.name) return;
  if (name && before.name && token === before.token) renamed.set(before.name.toLowerCase(), name);
  if (!entering) accountChanges.emit(socket.account);
});

socket.signedOut.listen((why) => {
  // A tab that was asleep or closed hears only that its token is gone, in words meant for programs.
  const cause = /^this token (is unknown|has been revoked)/i.test(why)
    ? "The password has been changed, or this sign-in was ended from somewhere else."
    : asSentence(why);
  if (!isLeaving) announceSignOut(`You have been signed out. ${cause}`);
});

// A new greeting is refused too, which drops the token and tells the person why.
tokenRefusals.listen(() => socket.isUp && !isLeaving && socket.connect());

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

/** @param {string} route One that revokes the token. @param {object} [body] */
async function leave(route, body) {
  isLeaving = true;
  try {
    await api("POST", route, body);
    await use(null);
  } finally {
    isLeaving = false;
  }
}

export const signOut = () => leave("/logout");

/** @param {string} name @param {string} password */
export async function deleteAccount(name, password) {
  await leave("/me/deletion", { password });
  announceSignOut(`The account ${name} has been deleted.`);
}
