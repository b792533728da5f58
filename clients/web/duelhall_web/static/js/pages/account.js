// The Account page, and the Join page that a roster invitation links to.

import { api } from "../api.js";
import { button, askToConfirm, form, passwordField, passwordInput, PRIMARY } from "../controls.js";
import { openAccountDialog } from "../dialogs/account.js";
import { h } from "../dom.js";
import { downloadButton } from "../downloads.js";
import { note, page, panel, row } from "../layout.js";
import { navigate } from "../router.js";
import { deleteAccount } from "../session.js";
import { socket } from "../socket.js";
import { toast } from "../toast.js";

function passwordPanel() {
  const [old, next] = [passwordInput("current-password"), passwordInput("new-password")];
  async function change() {
    await api("POST", "/me/password", { password: old.value, new_password: next.value });
    old.value = next.value = "";
    toast("Your password is changed, and you are signed out everywhere else.");
  }
  const inputs = [
    passwordField("Current password", old),
    passwordField("New password (8 characters or more)", next),
  ];
  return panel("Password", form(inputs, "Change the password", change));
}

/** @param {Account} account */
function deletionPanel({ name, guest }) {
  const password = passwordInput("current-password");
  async function remove() {
    if (!(await askToConfirm(`Delete ${name}?`, "This cannot be undone.", "Delete"))) return;
    await deleteAccount(name, password.value);
  }
  return panel(
    "Delete this account",
    note(
      "Your bots, decks, settings and notes go too. Your matches stay in your opponents' history, without your name. A teacher's roster keeps its entry for you.",
    ),
    form(!guest && passwordField("Your password", password), "Delete my account", remove),
  );
}

/** @type {Page} */
export async function accountPage() {
  const { account } = socket;
  if (!account)
    return page("Your account", row(button("Sign in", () => openAccountDialog(false), PRIMARY)));
  return page(
    "Your account",
    h(
      "div",
      { class: "columns" },
      !account.guest && passwordPanel(),
      panel(
        "Your data",
        note("All that this server holds of you and your bots, matches included, as JSON Lines."),
        row(downloadButton("Download my data", "/me/export")),
      ),
      deletionPanel(account),
    ),
  );
}

/** @type {Page} */
export async function joinPage() {
  const invitation = location.hash.slice(1);
  const { account } = socket;
  async function join() {
    const { group } = await api("POST", "/me/groups", { invitation });
    await navigate("/bots");
    toast(`You are in ${group}.`);
  }
  const choices =
    account && !account.guest
      ? [button(`Join as ${account.name}`, join, PRIMARY)]
      : [
          button("Register", () => openAccountDialog(true, invitation), PRIMARY),
          button("I have an account", () => openAccountDialog(false)),
        ];
  return page(
    "You are invited",
    panel("Join your group", note("This invitation is yours alone, and works once."), row(choices)),
  );
}
