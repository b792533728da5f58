// The dialog for signing in or registering, and the buttons that open it.

import { api } from "../api.js";
import {
  button,
  closeDialogs,
  dialog,
  field,
  form,
  passwordField,
  passwordInput,
} from "../controls.js";
import { h } from "../dom.js";
import { register, signIn } from "../session.js";
import { socket } from "../socket.js";
import { playerLink } from "../format.js";

/**
 * Open the Register dialog if `isNew`, and otherwise the Sign in dialog.
 * @param {boolean} isNew @param {string} [invitation]
 */
export async function openAccountDialog(isNew, invitation) {
  const needsInvitation =
    isNew && (!!invitation || (await api("GET", "/registration")).registration === "invitation");
  const code = h("input", { required: true, autocapitalize: "none", value: invitation });
  const name = h("input", {
    required: true,
    autofocus: true,
    autocomplete: "username",
    autocapitalize: "none",
  });
  const password = passwordInput(isNew ? "new-password" : "current-password");
  const title = isNew ? "Register" : "Sign in";
  const fields = [
    field(isNew ? "Name (3 to 32 letters, digits, - or _)" : "Name", name),
    passwordField(isNew ? "Password (8 characters or more)" : "Password", password),
    needsInvitation && field("Invitation", code),
  ];
  async function submit() {
    const invitation = code.value.split("#").at(-1)?.trim() || undefined;
    const credentials = { name: name.value.trim(), password: password.value, invitation };
    await (isNew ? register : signIn)(credentials);
    box.close();
  }
  const guestNote = isNew
    ? "Your decks, settings and history stay with you."
    : "What you have done as a guest stays behind. Register instead to keep it.";
  closeDialogs();
  const box = dialog(
    title,
    !!socket.account?.guest && h("p", { class: "muted" }, guestNote),
    form(fields, title, submit),
  );
}

export function accountButtons() {
  const { account } = socket;
  return [
    account && playerLink(account.name),
    (!account || !!account.guest) && [
      button("Sign in", () => openAccountDialog(false)),
      button("Register", () => openAccountDialog(true)),
    ],
  ];
}
