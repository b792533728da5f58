// The form that imports a roster, with menus for its columns and a report of what was read.

import { api, path } from "../api.js";
import { field, form, select } from "../controls.js";
import { fill, h } from "../dom.js";
import { fields, note, panel } from "../layout.js";
import { navigate } from "../router.js";
import { withErrorToast } from "../toast.js";
import { pluralize } from "../format.js";
import { codePageMenu } from "./code-pages.js";

/** Each field of a roster, with its parameter and its label. @type {[string, string, string][]} */
const COLUMNS = [
  ["name", "name_column", "Name"],
  ["first", "first_name_column", "First name"],
  ["last", "last_name_column", "Last name"],
  ["email", "email_column", "Email"],
  ["id", "id_column", "Id"],
  ["login", "login_column", "Login, if there is no id"],
];

/** The last import's report, kept until the redrawn page shows it. @type {string[]} */
let pendingReport = [];

/**
 * Return a menu for each roster field, preset to the column that the server recognised.
 * @param {{headings: string[], columns: Record<string, string>}} found
 */
function columnMenus({ headings, columns }) {
  /** @type {[string, string][]} */
  const choices = [["", "No column"]];
  for (const heading of headings) choices.push([heading, heading.slice(0, 60)]);
  const menus = COLUMNS.map(([name]) => select(choices, columns[name] ?? ""));
  const [whole, first, last] = menus;
  let isChanged = false;
  for (const menu of menus)
    menu.onchange = () => {
      isChanged = true;
      // First and last name would otherwise overrule the column that was just chosen.
      if (menu === whole && whole.value && first.value && last.value) first.value = last.value = "";
    };
  const advice = Object.keys(columns).length
    ? "These columns will be taken."
    : "None of this file's headings is known. Choose the columns to take.";
  return {
    elements: [note(advice), fields(COLUMNS.map(([, , label], at) => field(label, menus[at])))],
    headings,
    chosen: () =>
      isChanged ? Object.fromEntries(COLUMNS.map(([, key], at) => [key, menus[at].value])) : {},
  };
}

/**
 * Show sample text from the file, so that the operator can correct its code page.
 * @param {{code_page: string | null, samples: string[]}} found @param {HTMLSelectElement} menu
 */
const codePageCheck = ({ code_page, samples }, menu) =>
  code_page && [
    note(`Read as ${code_page}, it has: ${samples.join(" · ")}`),
    field("Code page, if those letters are wrong", menu),
  ];

/** @param {string} shownGroup The group that the page is showing. */
export function rosterImportPanel(shownGroup) {
  const group = h("input", { required: true, autocapitalize: "none", value: shownGroup });
  const file = h("input", { required: true, type: "file", accept: ".csv,.tsv,.txt,.xlsx,.xls" });
  const previewArea = h("div", { class: "stack", hidden: true });
  /** @type {ReturnType<typeof columnMenus> | null} */
  let menus = null;
  const codePage = codePageMenu();
  const query = (columns = {}) =>
    new URLSearchParams({ ...columns, ...(codePage.value && { code_page: codePage.value }) });

  const preview = withErrorToast(async () => {
    const [chosen, requestedCodePage] = [file.files?.[0], codePage.value];
    const found = chosen && (await api("POST", `/admin/roster-headings?${query()}`, chosen));
    if (!found || chosen !== file.files?.[0] || requestedCodePage !== codePage.value) return;
    // Another code page keeps the columns that were chosen, unless it changes the headings.
    if (`${menus?.headings}` !== `${found.headings}`) menus = columnMenus(found);
    const hadFocus = document.activeElement === codePage;
    fill(previewArea, codePageCheck(found, codePage), menus?.elements);
    previewArea.hidden = false;
    if (hadFocus) codePage.focus();
  });
  codePage.onchange = preview;
  file.onchange = () => {
    menus = null;
    codePage.value = "";
    previewArea.hidden = true;
    preview();
  };

  async function send() {
    const address = path`/admin/groups/${group.value.trim()}`;
    const answer = await api("POST", `${address}?${query(menus?.chosen())}`, file.files?.[0]);
    pendingReport = [
      `${pluralize(answer.added, "new invitation")} in ${answer.group}.`,
      ...answer.report,
    ];
    await navigate(path`/admin/rosters?group=${answer.group}`);
  }

  const reportLines = pendingReport.splice(0).map((sentence) => h("p", null, sentence));
  const inputs = fields(field("Group, such as cs101", group), field("Roster", file));
  return panel(
    "Import a roster",
    note(
      "A CSV or .xlsx file with a column for name, email or id. Each person who is new to the group gets an invitation.",
    ),
    form([inputs, previewArea], "Import", send),
    reportLines.length > 0 && h("div", { class: "stack", role: "status" }, reportLines),
  );
}
