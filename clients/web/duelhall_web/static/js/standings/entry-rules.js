// Describes a ladder's or a tournament's options and who may enter it.

import { pluralize, idToLabel } from "../format.js";

/** @param {{groups: string[], names: string[], entries_per_owner: number | null, options: Options}} contest */
export function entryRulesText({ groups, names, entries_per_owner, options }) {
  const allowed = [
    ...groups,
    ...(names.length > 5 ? [pluralize(names.length, "named account")] : names),
  ];
  return [
    ...Object.entries(options).map(([name, value]) => `${idToLabel(name)}: ${value}. `),
    allowed.length > 0 && `For ${allowed.join(", ")}. `,
    !!entries_per_owner &&
      `${entries_per_owner === 1 ? "One entry" : `${entries_per_owner} entries`} for each owner. `,
  ];
}
