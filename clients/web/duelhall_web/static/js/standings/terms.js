// A ladder's or a tournament's terms, in words.

import { counted, labelOf } from "../words.js";

/** @param {{groups: string[], names: string[], entries_per_owner: number | null, options: Options}} contest */
export function admissionText({ groups, names, entries_per_owner, options }) {
  const whom = [
    ...groups,
    ...(names.length > 5 ? [counted(names.length, "named account")] : names),
  ];
  return [
    ...Object.entries(options).map(([name, value]) => `${labelOf(name)}: ${value}. `),
    whom.length > 0 && `For ${whom.join(", ")}. `,
    !!entries_per_owner &&
      `${entries_per_owner === 1 ? "One entry" : `${entries_per_owner} entries`} for each owner. `,
  ];
}
