// The menu for choosing the code page of an uploaded text file that is not Unicode.

import { select } from "../controls.js";

const CODE_PAGES = {
  "windows-1252": "Western European",
  "windows-1250": "Central European",
  "windows-1257": "Baltic",
  "windows-1254": "Turkish",
  "windows-1251": "Cyrillic",
  "windows-1253": "Greek",
  macintosh: "Western European on a Mac",
};

/** Return the menu. An empty value lets the server detect the code page. */
export function codePageMenu() {
  /** @type {[string, string][]} */
  const choices = [["", "Automatic"]];
  for (const [name, region] of Object.entries(CODE_PAGES))
    choices.push([name, `${region} (${name})`]);
  return select(choices, "");
}
