// The admin page's Accounts section: search accounts, then ban, bench or promote them.

import { api, path } from "../api.js";
import { copyField, dialog, field, form } from "../controls.js";
import { h, srOnly } from "../dom.js";
import { note, panel, toQuery, tag } from "../layout.js";
import { navigate } from "../router.js";
import { socket } from "../socket.js";
import { playerLink, timeElement } from "../format.js";
import { actionButton, actionButtonWithReason, listItem, pagedList } from "./action-lists.js";

/**
 * Reset a person's password and show the new one in a dialog.
 * @param {string} name
 */
async function resetPassword(name) {
  const { password } = await api("POST", path`/admin/accounts/${name}/password`);
  dialog(
    `${name}'s new password`,
    note("Pass it on now: it is shown only this once."),
    copyField("Password", password),
  );
}

/**
 * Draw one account, with a button for each action that applies to it.
 * @param {any} account
 */
function accountItem({
  name,
  kind,
  role,
  owner,
  created_at,
  banned,
  owner_banned,
  benched,
  hosted,
  roster_name,
}) {
  const address = path`/admin/accounts/${name}`;
  const [isOperator, isBot] = [role === "operator", kind === "bot"];
  const isMember = !isBot && !name.startsWith("guest-");
  /** @type {(sanction: string) => (reason: string) => unknown} */
  const imposeSanction = (sanction) => (reason) => api("PUT", `${address}/${sanction}`, { reason });
  /** Return a function that deletes the account's ban, bench, tokens or operator role. */
  const remover = (/** @type {string} */ what) => () => api("DELETE", `${address}/${what}`);
  const buttons = [
    !isOperator &&
      (banned
        ? actionButton("Unban", name, remover("ban"))
        : actionButtonWithReason(
            "Ban",
            name,
            "It and its bots are shut out, and leave the standings of ladders that are still open. Nobody else's rating changes, and the marks of a ladder that has ended stay as they are; to disqualify a bot there, withdraw it.",
            imposeSanction("ban"),
          )),
    isBot &&
      (benched
        ? actionButton("Unbench", name, remover("bench"))
        : actionButtonWithReason(
            "Bench",
            name,
            "No ladder pairs it. It is told the reason.",
            imposeSanction("bench"),
          )),
    actionButton("Revoke tokens", name, remover("tokens"), "It is signed out everywhere."),
    isMember &&
      actionButton(
        "Reset password",
        name,
        () => resetPassword(name),
        "They are signed out everywhere.",
      ),
    isMember &&
      (isOperator
        ? actionButton("Dismiss", name, remover("operator"), "They become a player again.")
        : actionButton(
            "Make operator",
            name,
            () => api("PUT", `${address}/operator`),
            "They can then do all that you can.",
          )),
  ];
  return listItem(
    [
      playerLink(name),
      roster_name && ` (${roster_name})`,
      isOperator && tag("operator", true),
      isBot && tag(owner ? `${owner}'s bot` : "house bot"),
      hosted && tag("hosted"),
    ],
    [
      timeElement(created_at),
      banned &&
        ` · ${owner_banned ? `Shut out, as its owner ${owner} is banned` : "Banned"}: ${banned}`,
      benched && ` · Benched: ${benched.reason}`,
    ],
    h(
      "a",
      { class: "button", href: path`/admin/matches?player=${name}` },
      "Matches",
      srOnly(`of ${name}`),
    ),
    name !== socket.account?.name && buttons,
  );
}

export async function accountsSection() {
  const search = new URLSearchParams(location.search).get("search") ?? "";
  const searchInput = h("input", {
    type: "search",
    value: search,
    maxlength: 64,
    autocapitalize: "none",
  });
  const find = () => navigate(`/admin/accounts?${toQuery({ search: searchInput.value.trim() })}`);
  return panel(
    "Accounts",
    h(
      "div",
      { class: "filters" },
      form(field("Name, or a roster's name, email or id", searchInput), "Find", find),
    ),
    await pagedList("accounts", { search }, accountItem, "Nobody fits."),
  );
}
