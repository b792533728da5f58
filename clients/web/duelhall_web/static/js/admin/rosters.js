import { api, path } from "../api.js";
import { field, form, segments } from "../controls.js";
import { h } from "../dom.js";
import { downloadButton } from "../downloads.js";
import { fields, note, panel, row, tabs } from "../layout.js";
import { go } from "../router.js";
import { attempt, toast } from "../toast.js";
import { counted, playerLink } from "../words.js";
import { act, item, list } from "./acts.js";

/** @type {[string, string][]} */
const MODES = [
  ["open", "Open"],
  ["invitation", "By invitation"],
  ["closed", "Closed"],
];

/** @param {string} shown */
function importer(shown) {
  const group = h("input", {
    required: true,
    autocapitalize: "none",
    value: shown,
    pattern: "[\\w\\-]+",
  });
  const file = h("input", { required: true, type: "file", accept: ".csv,.tsv,.txt" });
  async function send() {
    const name = group.value.trim();
    const { added } = await api("POST", path`/admin/groups/${name}`, file.files?.[0]);
    await go(path`/admin/rosters?group=${name}`);
    toast(`${counted(added, "new invitation")}.`);
  }
  return panel(
    "Import a roster",
    note(
      "A CSV file with a column for name, email or id. Each person who is new to the group gets an invitation.",
    ),
    form(fields(field("Group, such as cs101", group), field("Roster", file)), "Import", send),
  );
}

/** @param {string} group */
async function members(group) {
  const address = path`/admin/groups/${group}`;
  const { people } = await api("GET", address);
  const items = people.map(
    (/** @type {any} */ { id, name, email, reference, invitation, account }) => {
      const known = [name, email, reference].filter(Boolean);
      const effect = account
        ? "Their bots leave the group's ladders."
        : "Their invitation stops working.";
      return item(
        known.join(" · "),
        account
          ? ["Joined as ", playerLink(account)]
          : ["Invitation ", h("code", null, invitation)],
        act("Remove", known[0], () => api("DELETE", `${address}/${id}`), effect),
      );
    },
  );
  return [row(downloadButton("Download the invitations", `${address}/export`)), list(items, "")];
}

export async function rostersSection() {
  const [{ registration }, { groups }] = await Promise.all([
    api("GET", "/registration"),
    api("GET", "/admin/groups"),
  ]);
  const wanted = new URLSearchParams(location.search).get("group");
  const shown = (groups.find((/** @type {any} */ { name }) => name === wanted) ?? groups[0])?.name;
  const setMode = attempt(async (/** @type {string} */ registration) => {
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
      segments("Who can make an account", MODES, registration, setMode),
      note("Unless it is open, there are no new guests either."),
    ),
    importer(shown),
    shown && panel("Groups", tabs("Groups", links), await members(shown)),
  ];
}
