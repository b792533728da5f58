// The Admin page. Hiding it from others is a courtesy: the server checks every request.

import { accountsSection } from "../admin/accounts.js";
import { laddersSection } from "../admin/ladders.js";
import { logSection } from "../admin/log.js";
import { matchesSection } from "../admin/matches.js";
import { poolsSection } from "../admin/pools.js";
import { rostersSection } from "../admin/rosters.js";
import { runnersSection } from "../admin/runners.js";
import { tournamentsSection } from "../admin/tournaments.js";
import { Refusal } from "../api.js";
import { h } from "../dom.js";
import { note, page, tabs } from "../layout.js";
import { socket } from "../socket.js";
import { capitalize } from "../format.js";

/** @type {Record<string, () => Promise<Child>>} */
const SECTIONS = {
  ladders: laddersSection,
  tournaments: tournamentsSection,
  rosters: rostersSection,
  accounts: accountsSection,
  matches: matchesSection,
  cards: poolsSection,
  runners: runnersSection,
  log: logSection,
};

/** @type {Page} */
export async function adminPage(wanted) {
  const section = wanted || "ladders";
  if (!Object.hasOwn(SECTIONS, section))
    throw new Refusal({ code: "not_found", message: "there is no such page" });
  if (!socket.account?.operator) {
    const command = h("code", null, "duelhall db operator NAME");
    return page(
      "Admin",
      note("Sign in as an operator. On the server's machine, ", command, " makes the first."),
    );
  }
  return page(
    "Admin",
    tabs(
      "Admin",
      Object.keys(SECTIONS).map((name) => [`/admin/${name}`, capitalize(name), name === section]),
    ),
    await SECTIONS[section](),
  );
}
