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
const MATCHES_REFRESH_MS = 6000;

/**
 * Return the panel that says what the bot is doing, and a function that updates it. The panel holds
 * the logs of the newest version if that was rejected.
 * @param {string} name @param {() => Promise<unknown>} refresh
 */
function statusPanel(name, refresh) {
  const status = h("div", { class: "stack bot-status", role: "status" });
  const drawStatus = redrawOnChange(status, (/** @type {Hosting} */ hosting) =>
    hosting.versions.length
      ? statusParagraphs(hosting)
      : h(
          "p",
          null,
          "It has no upload yet. Once one has passed, the server plays the bot, and you can run it yourself only while it is paused.",
        ),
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

  /** @param {Hosting} hosting */
  async function show(hosting) {
    const [newest] = hosting.versions;
    drawStatus(hosting);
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

/**
 * Return the panel of the bot's match logs, which also says if its matches have got it benched.
 * @param {string} name @param {AbortSignal} signal
 */
async function matchPanel(name, signal) {
  const title = await loadTitleLookup();
  const list = h("div", { class: "stack" });
  const draw = redrawOnChange(list, (/** @type {any} */ benched, /** @type {any} */ logs) => [
    benchNotice(benched),
    matchLogList(name, logs, title),
  ]);
  async function refresh() {
    const [{ bots }, { logs }] = await Promise.all([
      api("GET", "/bots"),
      api("GET", path`/bots/${name}/logs`),
    ]);
    draw(bots.find((/** @type {OwnBot} */ bot) => bot.name === name)?.benched, logs);
  }
  await refresh();
  poll(refresh, () => MATCHES_REFRESH_MS, signal);
  return panel("Match logs", list);
}

/** @param {string} name @returns {Promise<[Hosting, HostingOverview]>} */
async function loadHosting(name) {
  /** @type {HostingOverview} */
  const overview = await api("GET", "/hosting");
  // The overview leaves out a bot that has no upload.
  const listed = overview.bots.find((bot) => bot.name.toLowerCase() === name.toLowerCase());
  return [listed ?? (await api("GET", path`/bots/${name}/hosting`)), overview];
}

/** @type {Page} */
export async function botPage(wanted, signal) {
  const [first] = await Promise.all([loadHosting(wanted), stylesLoaded]);
  const [{ name }, overview] = first;
  const refresh = refresher(() => loadHosting(name), show);
  const [warning, status] = [runnerWarning(), statusPanel(name, refresh)];
  const contests = contestPanel(refresh);
  const versions = h("div");
  const drawVersions = redrawOnChange(versions, versionList);
  let isChanging = false;

  /** @param {typeof first} data */
  async function show([hosting, overview]) {
    const isWaiting = isPending(hosting.versions[0]) || hosting.status === "waiting";
    isChanging = isWaiting && overview.runners > 0;
    warning.show(overview);
    drawVersions(name, hosting.versions, refresh);
    await Promise.all([status.show(hosting), contests.show(hosting)]);
  }
  const [matches] = await Promise.all([matchPanel(name, signal), show(first)]);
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
      h("div", { class: "stack" }, contests.element, matches),
    ),
  );
  return { title: name, body };
}
