// The admin page's Rosters section: the registration mode, the groups and their invitations.

import { api, path } from "../api.js";
import { radioGroup } from "../controls.js";
import { h } from "../dom.js";
import { downloadButton } from "../downloads.js";
import { note, panel, row, tabs } from "../layout.js";
import { withErrorToast, toast } from "../toast.js";
import { playerLink } from "../format.js";
import { actionButton, listItem, actionList } from "./action-lists.js";
import { rosterImportPanel } from "./roster-import.js";

/** @type {[string, string][]} */
const MODES = [
  ["open", "Open"],
  ["invitation", "By invitation"],
  ["closed", "Closed"],
];

/** @param {string} group */
async function memberList(group) {
  const address = path`/admin/groups/${group}`;
  const { people } = await api("GET", address);
  const items = people.map(
    (/** @type {any} */ { id, name, email, reference, invitation, account, account_deleted }) => {
      const known = [...new Set([name, email, reference])].filter(Boolean);
      const effect = account
        ? "Their bots lose their places in the standings and marks of this group's ladders, even after the deadline. Nobody else's rating changes."
        : "Their invitation stops working.";
      return listItem(
        known.join(" · "),
        account_deleted
          ? "Their account is deleted. This entry keeps their name in the marks."
          : account
            ? ["Joined as ", playerLink(account)]
            : ["Invitation ", h("code", null, invitation)],
        actionButton("Remove", known[0], () => api("DELETE", `${address}/${id}`), effect),
      );
    },
  );
  return [
    row(downloadButton("Download the invitations", `${address}/export`)),
    actionList(items, ""),
  ];
}

export async function rostersSection() {
  const [{ registration }, { groups }] = await Promise.all([
    api("GET", "/registration"),
    api("GET", "/admin/groups"),
  ]);
  const wanted = new URLSearchParams(location.search).get("group")?.toLowerCase();
  const shown = (
    groups.find((/** @type {any} */ { name }) => name.toLowerCase() === wanted) ?? groups[0]
  )?.name;
  const setMode = withErrorToast(async (/** @type {string} */ registration) => {
    await api("PUT", "/admin/registration", { registration });
    toast("Saved.");
  });
  const links = groups.map((/** @type {any} */ { name, people, joined }) => [
    path`/admin/rosters?group=${name}`,
    `${name}: ${joined} of ${people} joined`,
    name === shown,
  ]);
  return [
    panel(
      "Registration",
      radioGroup("Who can make an account", MODES, registration, setMode),
      note("Unless it is open, there are no new guests, and only members can see the server."),
    ),
    rosterImportPanel(shown),
    shown && panel("Groups", tabs("Groups", links), await memberList(shown)),
  ];
}
