// Signing in, registering and signing out, and becoming a guest when an account is needed.

import { api, asSentence, tokenRefusals } from "./api.js";
import { Emitter } from "./emitter.js";
import { announceSignOut, clearSignOut } from "./sign-out-notice.js";
import { socket } from "./socket.js";
import { readStored, writeStored } from "./storage.js";

/** @type {Promise<void> | null} */
let guestSignUp = null;
/** True while the person gives up their token on purpose, which needs no explanation. */
let isSigningOut = false;

/**
 * Emits when the signed-in account changes, in this tab or another. Becoming a guest here does not
 * count, as that happens in the middle of another action.
 * @type {Emitter<Account | null>}
 */
export const accountChanges = new Emitter();

/**
 * The names that guests had before they registered, with their new ones.
 * @type {Map<string, string>}
 */
const renamed = new Map();

/**
 * Return an account's name, following a guest who has registered since the page loaded.
 * @param {string} name
 */
export const currentName = (name) => renamed.get(name.toLowerCase()) ?? name;

/** @type {{name?: string, token?: string}} */
let lastIdentity = {};
socket.status.listen((up) => {
  if (!up) return;
  const before = lastIdentity;
  const { name, token } = (lastIdentity = {
    name: socket.account?.name,
    token: readStored("token"),
  });
  if (name) clearSignOut();
  if (name === before.name) return;
  if (name && before.name && token === before.token) renamed.set(before.name.toLowerCase(), name);
  if (!guestSignUp) accountChanges.emit(socket.account);
});

socket.signedOut.listen((why) => {
  // A tab that was asleep or closed learns only that its token is gone, so name the usual causes.
  const cause = /^this token (is unknown|has been revoked)/i.test(why)
    ? "The password has been changed, or this sign-in was ended from somewhere else."
    : asSentence(why);
  if (!isSigningOut) announceSignOut(`You have been signed out. ${cause}`);
});

// A new hello is refused too, which drops the token and tells the person why.
tokenRefusals.listen(() => socket.isUp && !isSigningOut && socket.connect());

/** @param {string | null} token */
function connectWithToken(token) {
  writeStored("token", token);
  return socket.connect();
}

/** Make the user a guest if they have no account. */
export async function ensureAccount() {
  await (guestSignUp ?? socket.ready());
  if (socket.account) return;
  guestSignUp ??= api("POST", "/guests")
    .then(({ token }) => connectWithToken(token))
    .finally(() => (guestSignUp = null));
  await guestSignUp;
}

/** @param {{name: string, password: string}} credentials */
export async function signIn(credentials) {
  await connectWithToken((await api("POST", "/login", credentials)).token);
}

/**
 * Register an account. A guest keeps their decks, settings and history.
 * @param {{name: string, password: string, invitation?: string}} credentials
 */
export async function register(credentials) {
  const answer = await api("POST", socket.account ? "/me/registration" : "/accounts", credentials);
  // The invitation is spent, so its page has nothing more to offer.
  if (location.pathname === "/join") history.replaceState(null, "", "/bots");
  await (answer.token ? connectWithToken(answer.token) : socket.connect());
}

/** @param {string} route A route that revokes the token. @param {object} [body] */
async function revokeToken(route, body) {
  isSigningOut = true;
  try {
    await api("POST", route, body);
    await connectWithToken(null);
  } finally {
    isSigningOut = false;
  }
}

export const signOut = () => revokeToken("/logout");

/** @param {string} name @param {string} password */
export async function deleteAccount(name, password) {
  await revokeToken("/me/deletion", { password });
  announceSignOut(`The account ${name} has been deleted.`);
}
