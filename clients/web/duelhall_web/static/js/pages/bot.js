// The page of one hosted bot, for its owner: its status, versions, contests and match logs.

import { api, path } from "../api.js";
import { contestPanel } from "../bots/contests.js";
import { versionLogs } from "../bots/logs.js";
import { matchLogList } from "../bots/match-logs.js";
import { uploadRefusal } from "../bots/new-bot.js";
import { packageField } from "../bots/package-field.js";
import { redrawOnChange, refresher } from "../bots/refreshing.js";
import { benchNotice, isPending, runnerWarning, statusParagraphs } from "../bots/status.js";
import { stylesLoaded } from "../bots/stylesheet.js";
import { versionList } from "../bots/versions.js";
import { button, form } from "../controls.js";
import { fill, h } from "../dom.js";
import { loadTitleLookup } from "../games.js";
import { note, panel, row } from "../layout.js";
import { poll } from "../polling.js";

const PENDING_REFRESH_MS = 1000;
const REFRESH_MS = 3000;

/**
 * Return the panel that says what the bot is doing, and a function that updates it. The panel holds
 * the logs of the newest version if that was rejected.
 * @param {string} name @param {() => Promise<unknown>} refresh
 */
function statusPanel(name, refresh) {
  const status = h("div", { class: "stack bot-status", role: "status" });
  const drawStatus = redrawOnChange(
    status,
    /** @param {Hosting} hosting @param {OwnBot["benched"]} benched */
    (hosting, benched) => [
      hosting.versions.length ? statusParagraphs(hosting) : h("p", null, "It has no upload yet."),
      benchNotice(benched),
    ],
  );
  let isPaused = false;
  const pause = button("Pause", async () => {
    await api("PATCH", path`/bots/${name}/hosting`, { paused: !isPaused });
    await refresh();
  });
  const drawPauseLabel = redrawOnChange(pause, (paused) => (paused ? "Resume" : "Pause"));
  const progress = h("div", { class: "pulse" });
  const reassurance = note("You can close this page. It goes live by itself if it passes.");
  const logs = h("div", { class: "stack rejection-logs" });
  /** The number of the rejected version whose logs are shown, or 0. */
  let shownLogs = 0;

  /** @param {Hosting} hosting @param {OwnBot["benched"]} benched */
  async function show(hosting, benched) {
    const [newest] = hosting.versions;
    drawStatus(hosting, benched);
    isPaused = hosting.paused;
    drawPauseLabel(isPaused);
    pause.hidden = hosting.live === null && !isPaused;
    progress.hidden = reassurance.hidden = !isPending(newest);
    const rejected = newest?.status === "rejected" ? newest.number : 0;
    if (rejected === shownLogs) return;
    fill(logs, rejected > 0 && (await versionLogs(name, rejected)));
    shownLogs = rejected;
  }
  const head = h("div", { class: "status-head" }, status, pause);
  return { element: panel("Status", head, progress, reassurance, logs), show };
}

/**
 * @param {string} name
 * @param {HostingOverview} overview
 * @param {() => Promise<unknown>} onUpload
 * @param {AbortSignal} signal
 */
function uploadPanel(name, overview, onUpload, signal) {
  if (!overview.may_upload) return panel("A new version", note(uploadRefusal(overview)));
  const file = packageField(overview.limits, signal);
  return panel(
    "A new version",
    note(
      `It goes live once it has built and passed a trial. It has ${overview.move_ms} ms for a move.`,
    ),
    form(file.element, "Upload", () => file.upload(name).then(onUpload)),
  );
}

/** @type {Page} */
export async function botPage(wanted, signal) {
  const address = path`/bots/${wanted}`;
  /** @returns {Promise<[Hosting, HostingOverview, {bots: OwnBot[]}, {logs: any[]}]>} */
  const load = () =>
    Promise.all([
      api("GET", `${address}/hosting`),
      api("GET", "/hosting"),
      api("GET", "/bots"),
      api("GET", `${address}/logs`),
    ]);
  const [first, title] = await Promise.all([load(), loadTitleLookup(), stylesLoaded]);
  const [{ name }, overview] = first;
  const refresh = refresher(load, show);

  const [warning, status] = [runnerWarning(), statusPanel(name, refresh)];
  const contests = contestPanel(refresh);
  const [versions, matches] = [h("div"), h("div")];
  const drawVersions = redrawOnChange(versions, versionList);
  const drawMatches = redrawOnChange(matches, matchLogList);
  let isChanging = false;

  /** @param {typeof first} data */
  async function show([hosting, overview, { bots }, { logs }]) {
    const isWaiting = isPending(hosting.versions[0]) || hosting.status === "waiting";
    isChanging = isWaiting && overview.runners > 0;
    warning.show(overview);
    drawVersions(name, hosting.versions, refresh);
    drawMatches(name, logs, title);
    const benched = bots.find((bot) => bot.name === name)?.benched ?? null;
    await Promise.all([status.show(hosting, benched), contests.show(hosting)]);
  }
  await show(first);
  poll(refresh, () => (isChanging ? PENDING_REFRESH_MS : REFRESH_MS), signal);

  async function onUpload() {
    await refresh();
    status.element.scrollIntoView({ block: "nearest" });
  }
  const links = row(
    h("a", { class: "button", href: path`/players/${name}` }, "Ratings and matches"),
    h("a", { class: "button", href: "/bots" }, "All your bots"),
  );
  const body = h(
    "div",
    { class: "page stack" },
    h("div", { class: "row spread" }, h("h1", null, name), links),
    warning.element,
    status.element,
    h(
      "div",
      { class: "columns" },
      h(
        "div",
        { class: "stack" },
        uploadPanel(name, overview, onUpload, signal),
        panel("Versions", versions),
      ),
      h("div", { class: "stack" }, contests.element, panel("Match logs", matches)),
    ),
  );
  return { title: name, body };
}
