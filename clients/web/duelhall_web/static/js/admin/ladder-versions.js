// Lists the versions of a ladder's hosted bots, which its deadline freezes, for download.

import { api, path } from "../api.js";
import { dialog, field, select } from "../controls.js";
import { fill, h } from "../dom.js";
import { downloadButton } from "../downloads.js";
import { playerLink, timeElement } from "../format.js";
import { note, row } from "../layout.js";
import { withErrorToast } from "../toast.js";
import { actionList, listItem } from "./action-lists.js";

/** @param {any} entry */
const entryItem = ({ bot, owner, roster_name, number, uploaded_at }) =>
  listItem(
    [playerLink(bot), ` by ${owner}`, roster_name && ` (${roster_name})`],
    [`Version ${number}, uploaded `, timeElement(uploaded_at)],
  );

/** @param {string} ladder @param {string} season */
async function versionList(ladder, season) {
  const [address, query] = [path`/admin/ladders/${ladder}/versions`, path`?season=${season}`];
  const { frozen, deadline, entries } = await api("GET", address + query);
  return [
    frozen
      ? note("Frozen at the deadline, ", timeElement(deadline), ".")
      : note(
          "These are the versions that are live now. They freeze ",
          deadline ? ["at the deadline, ", timeElement(deadline), "."] : "when the ladder closes.",
        ),
    entries.length > 0 && row(downloadButton("Download them all", `${address}.zip${query}`)),
    actionList(entries.map(entryItem), "No hosted bot is on this ladder."),
  ];
}

/** @param {string} ladder */
export async function showVersions(ladder) {
  const { season, seasons } = await api("GET", path`/ladders/${ladder}`);
  const list = h("div", { class: "stack" }, await versionList(ladder, `${season}`));
  const chooser = select(
    seasons.map((/** @type {any} */ { number }) => [`${number}`, `${number}`]),
    `${season}`,
    withErrorToast(async (chosen) => fill(list, await versionList(ladder, chosen))),
  );
  dialog(`Versions in ${ladder}`, seasons.length > 1 && field("Season", chooser), list);
}
