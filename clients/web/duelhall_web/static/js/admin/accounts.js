import { api, path } from "../api.js";
import { copyable, dialog, field, form } from "../controls.js";
import { h, spoken } from "../dom.js";
import { note, panel, queryOf, tag } from "../layout.js";
import { go } from "../router.js";
import { socket } from "../socket.js";
import { playerLink, timeOf } from "../words.js";
import { act, actWithReason, item, pagedList } from "./acts.js";

/** @param {string} name */
async function resetPassword(name) {
  const { password } = await api("POST", path`/admin/accounts/${name}/password`);
  dialog(
    `${name}'s new password`,
    note("Pass it on now: it is shown only this once."),
    copyable("Password", password),
  );
}

/** @param {any} account */
function accountItem({
  name,
  kind,
  role,
  owner,
  created_at,
  banned,
  owner_banned,
  benched,
  roster_name,
}) {
  const address = path`/admin/accounts/${name}`;
  const [isOperator, isBot] = [role === "operator", kind === "bot"];
  const isMember = !isBot && !name.startsWith("guest-");
  /** @type {(sanction: string) => (reason: string) => unknown} */
  const impose = (sanction) => (reason) => api("PUT", `${address}/${sanction}`, { reason });
  const lift = (/** @type {string} */ what) => () => api("DELETE", `${address}/${what}`);
  const buttons = [
    !isOperator &&
      (banned
        ? act("Unban", name, lift("ban"))
        : actWithReason(
            "Ban",
            name,
            "It and its bots are shut out, and leave the standings of ladders that are still open. Nobody else's rating changes, and the marks of a ladder that has ended stay as they are; to disqualify a bot there, withdraw it.",
            impose("ban"),
          )),
    isBot &&
      (benched
        ? act("Unbench", name, lift("bench"))
        : actWithReason(
            "Bench",
            name,
            "No ladder pairs it. It is told the reason.",
            impose("bench"),
          )),
    act("Revoke tokens", name, lift("tokens"), "It is signed out everywhere."),
    isMember &&
      act("Reset password", name, () => resetPassword(name), "They are signed out everywhere."),
    isMember &&
      (isOperator
        ? act("Dismiss", name, lift("operator"), "They become a player again.")
        : act(
            "Make operator",
            name,
            () => api("PUT", `${address}/operator`),
            "They can then do all that you can.",
          )),
  ];
  return item(
    [
      playerLink(name),
      roster_name && ` (${roster_name})`,
      isOperator && tag("operator", true),
      isBot && tag(owner ? `${owner}'s bot` : "house bot"),
    ],
    [
      timeOf(created_at),
      banned &&
        ` · ${owner_banned ? `Shut out, as its owner ${owner} is banned` : "Banned"}: ${banned}`,
      benched && ` · Benched: ${benched.reason}`,
    ],
    h(
      "a",
      { class: "button", href: path`/admin/matches?player=${name}` },
      "Matches",
      spoken(`of ${name}`),
    ),
    name !== socket.account?.name && buttons,
  );
}

export async function accountsSection() {
  const search = new URLSearchParams(location.search).get("search") ?? "";
  const sought = h("input", {
    type: "search",
    value: search,
    maxlength: 64,
    autocapitalize: "none",
  });
  const find = () => go(`/admin/accounts?${queryOf({ search: sought.value.trim() })}`);
  return panel(
    "Accounts",
    h(
      "div",
      { class: "filters" },
      form(field("Name, or a roster's name, email or id", sought), "Find", find),
    ),
    await pagedList("accounts", { search }, accountItem, "Nobody fits."),
  );
}
